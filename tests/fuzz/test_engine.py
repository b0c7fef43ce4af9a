"""Whatever the engine's parsers are fed, only our own errors come out."""

import contextlib
import functools
import io

from hypothesis import example, given
from hypothesis import strategies as st

from i18npath import Entry, Environment, I18nPathError, Kind, Manifest, Worktree, build_manifest
from i18npath.charsets import lookup_charset
from i18npath.charsets._charset import registry
from i18npath.paths import NameConverter
from i18npath.paths._lists import parse_path_list
from tests.manifest.test_formats import FORMATS, SAMPLE
from tests.trees import MemoryStore, commit_tree

CHARSETS = st.sampled_from(sorted(registry()["charsets"]))
PIECES = st.sampled_from(
    [
        *(bytes([b]) for b in b'"\\[]{}:,/.\n\r\0 -+~'),
        b"null",
        b"1e999",
        b"\\ud800",
        b"\x1b$B",
        b"\x1bN",
        b"\x1b.J",
        b"\x0e",
        b"\xff\xfe",
    ]
) | st.binary(max_size=4)
SOUP = st.lists(PIECES).map(b"".join)


@st.composite
def mutated(draw, original):
    data = original
    for _edit in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(PIECES) + data[start + draw(st.integers(0, 50)) :]
    return data


@given(st.sampled_from(FORMATS).flatmap(lambda format: mutated(SAMPLE.dump(format))) | SOUP)
def test_a_manifest_that_is_accepted_is_written_and_read_the_same(data):
    try:
        manifest = Manifest.parse(data)
    except I18nPathError:
        return
    assert Manifest.parse(manifest.dump("json")) == manifest


@given(CHARSETS, SOUP, st.booleans())
def test_a_name_that_is_accepted_comes_back_or_was_warned_of(charset, raw, windows):
    names, warnings = NameConverter(Environment(charset, windows=windows)), []
    try:
        path = names.to_internal(raw, warnings.append)
    except I18nPathError:
        return
    assert warnings or names.to_internal(names.to_external(path)) == path


@given(CHARSETS, st.text(st.characters()) | st.text("a\x1b\x0e\x0f$B~\u3164か\u309a한Ê\u0304"))
@example("UTF-7", "\ud800")
def test_text_that_is_encoded_comes_back(charset, text):
    try:
        data = lookup_charset(charset).encode(text)
    except I18nPathError:
        return
    assert lookup_charset(charset).decode(data) == text


@given(SOUP, st.booleans())
def test_a_path_list_gives_paths_or_our_error(data, nul):
    with contextlib.suppress(I18nPathError):
        paths = parse_path_list(data, nul=nul)
        assert not nul or all(path in data and b"\0" not in path for path in paths)


@given(
    CHARSETS,
    st.lists(
        st.tuples(
            SOUP | st.just(b".mt-attrs") | st.text(st.characters()), SOUP, st.sampled_from(Kind)
        )
    ),
)
def test_any_source_gives_a_valid_manifest_or_problems(charset, rows):
    class Source:
        def entries(self):
            return [
                Entry(name, functools.partial(io.BytesIO, data), kind=kind)
                for name, data, kind in rows
            ]

    with contextlib.suppress(I18nPathError):
        manifest = build_manifest(Source(), Environment(charset)).manifest
        assert Manifest.parse(manifest.dump("basic_io")) == manifest


def test_a_damaged_state_or_cache_never_gives_a_wrong_manifest(tmp_path):
    expected = commit_tree(MemoryStore(), tmp_path / "tree", {"a": "1", "d/b": "2"}, remember=True)
    Worktree(tmp_path / "tree").scan(cache=tmp_path / "cache")
    saved = {
        path: path.read_bytes() for path in (tmp_path / "tree/.i18npath/state", tmp_path / "cache")
    }

    @given(st.sampled_from(list(saved)), st.data())
    def check(victim, data):
        for path, original in saved.items():
            path.write_bytes(data.draw(mutated(original)) if path == victim else original)
        with contextlib.suppress(I18nPathError):
            assert (
                Worktree(tmp_path / "tree", exclude=[]).scan(cache=tmp_path / "cache").manifest
                == expected
            )

    check()
