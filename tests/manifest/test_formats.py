import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import Manifest
from tests.trees import codes, refusal, sha1

A, B = sha1(b"a"), sha1(b"b")
SAMPLE = Manifest(
    {"a/b": A, "a-d": B, "a.c": A, "Z": B, "ä\u2028": A},
    ["empty"],
    {"Z": {"mtn:execute": "true", "note": 'say "\\"\nagain'}},
)
FORMATS = ["classic", "basic_io", "json"]
NAMES = st.text("ab-.é\u0301\x85 😀", min_size=1, max_size=3).filter(lambda n: n not in (".", ".."))


@st.composite
def manifests(draw):
    paths = draw(st.sets(st.lists(NAMES, min_size=1, max_size=3).map("/".join)))
    leaves = sorted(p for p in paths if not any(q.startswith(p + "/") for q in paths))
    files = {path: draw(st.sampled_from([A, B])) for path in leaves if draw(st.booleans())}
    values = st.dictionaries(st.text('k"\\', max_size=3), st.text('v"\\\n é', max_size=3))
    return Manifest(files, paths - files.keys(), {path: draw(values) for path in leaves})


def test_classic_sorts_by_the_bytes_of_the_whole_path():
    paths = [line[42:] for line in SAMPLE.dump().decode().split("\n")[:-1]]
    assert paths == ["Z", "a-d", "a.c", "a/b", "ä\u2028"]


def test_basic_io_sorts_depth_first_and_aligns_its_keys():
    manifest = Manifest(
        {"a/b": A, "a-d": B}, attributes={"a": {"k": 'q"\\'}, "a-d": {"z": "", "y": ""}}
    )
    assert manifest.dump("basic_io").decode() == (
        'format_version "1"\n\ndir ""\n\n dir "a"\nattr "k" "q\\"\\\\"\n\n'
        f'   file "a/b"\ncontent [{A}]\n\n'
        f'   file "a-d"\ncontent [{B}]\n   attr "y" ""\n   attr "z" ""\n'
    )


def test_json_states_both_ids():
    document = json.loads(SAMPLE.dump("json"))
    assert document["id"] == sha1(SAMPLE.dump("classic"))
    assert document["snapshot_id"] == sha1(SAMPLE.dump("basic_io"))


@given(manifests())
def test_every_format_reads_back(manifest):
    assert Manifest.parse(manifest.dump("basic_io")) == manifest
    assert Manifest.parse(manifest.dump("json")) == manifest
    classic = Manifest.parse(manifest.dump())
    assert (classic.files, classic.has_metadata) == (manifest.files, False)
    assert Manifest.parse(classic.dump("json")) == classic


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: f"\n{text}\n  \n".encode(),
        lambda text: text.rstrip("\n").replace(A, A.upper()).encode(),
    ],
)
def test_a_manifest_saved_otherwise_has_the_clean_id(format, save):
    read = Manifest.parse(save(SAMPLE.dump(format).decode()))
    assert read.id == SAMPLE.id
    assert format == "classic" or read.snapshot_id == SAMPLE.snapshot_id


def test_a_trailing_space_is_kept_and_pointed_out():
    warnings = []
    assert list(Manifest.parse(f"{A}  a \n".encode(), warnings.append).files) == ["a "]
    assert codes(warnings) == ["trailing-space"]


def test_parsing_never_normalizes():
    assert list(Manifest.parse(f"{A}  e\u0301\n".encode()).files) == ["e\u0301"]


HEAD = 'format_version "1"\n\ndir ""\n\n'


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{A}  a\n{A} b\n", 2),
        (f"{A}  a\n{A[:-1]}g  b\n", 2),
        (f"{A}  b\n{A}  a\n", 2),
        (f"{A}  a\n{B}  a\n", 2),
        (f"{A}  a\n{A}  a/b\n", 2),
        (f"{A}  ../a\n", 1),
        (f"{A}  /etc/passwd\n", 1),
        (f"{A}  a\n{A}  b:c\n", 2),
        (f"{A}  \n", 1),
        ('format_version "2"\n', 1),
        ('format_version "1"\n', 1),
        (f'{HEAD}file "a"\n', 5),
        (f'{HEAD}file "a/b"\ncontent [{A}]\n', 5),
        (f'{HEAD}file "a"\ncontent [{A}]\nfile "a/b"\ncontent [{A}]\n', 7),
        (f'{HEAD}dir "a"\ndir "a"\n', 6),
        (f'{HEAD}dir "a"\nfile "a"\ncontent [{A}]\n', 6),
        (f'{HEAD}dir "a"\nattr "k" "1"\nattr "k" "2"\n', 7),
        (f'{HEAD}dir "a\n', 5),
        (f'{HEAD}link "a"\n', 5),
        ('{\n"format_version": 1,\n"entries": [,]}', 3),
        (
            '{"format_version": 1, "entries": [\n{"path": "a", "kind": "directory"},\n{}]}',
            3,
        ),
        (f'{{"format_version": 1, "id": "{A}", "entries": []}}', 1),
        ('{"a":' + "[" * 100_000, 1),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_malformed_manifest_is_refused_with_its_line(text, line):
    assert refusal(Manifest.parse, text.encode())[0].line == line


def test_all_bad_lines_are_reported_in_one_run():
    problems = refusal(Manifest.parse, f"{A}  a?\n{A}  b\nnonsense\n".encode())
    assert [problem.line for problem in problems] == [1, 3]


def test_a_manifest_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("i18npath.manifest._manifest.MAX_MANIFEST_SIZE", 10)
    assert codes(refusal(Manifest.parse, SAMPLE.dump())) == ["limit-exceeded"]


@pytest.mark.parametrize(
    "arguments",
    [
        ({"a": A, "a/b": A},),
        ({"a/b": A, "a": A},),
        ({"a": A}, ["a"]),
        ({"a": "nonsense"},),
        ({}, [".."]),
        ({}, [], {"absent": {"k": "v"}}),
        ({"a": A}, [], {"a": {"k": "\r"}}),
    ],
)
def test_no_invalid_manifest_can_be_built(arguments):
    assert refusal(Manifest, *arguments)


def test_a_manifest_is_a_value():
    assert {pickle.loads(pickle.dumps(SAMPLE)), SAMPLE} == {SAMPLE}
    with pytest.raises(TypeError):
        SAMPLE.files["new"] = A
