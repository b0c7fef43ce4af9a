import stat

import pytest

from i18npath import Policy, check
from i18npath._operations._settings import Options
from i18npath.archives import ZipSource
from i18npath.charsets import Environment
from i18npath.pipeline import Kind, build_manifest
from i18npath.problems import InputError
from tests.archives.zips import UNIX, UTF8, assemble, item, unicode_path

SO = b"\x83\x5c.txt"  # ソ.txt in CP932
REGULAR = {"host": UNIX, "attributes": (stat.S_IFREG | 0o644) << 16}


@pytest.fixture
def names(saved):
    def read(*items, charset=None):
        with ZipSource(saved(assemble(*items)), charset) as source:
            return [entry.name for entry in source.entries()], [p.code for p in source.problems]

    return read


@pytest.fixture
def findings(saved):
    def find(*items, target="portable", charset=None, **settings):
        options = Options(name_charset=charset, **settings)
        found = check(saved(assemble(*items)), options, Policy(target=target)).problems
        return sorted({(problem.code, *problem.paths) for problem in found})

    return find


def test_bit_11_wins_over_the_given_charset(names):
    assert names(item("é".encode(), flags=UTF8), charset="CP932") == (["é"], [])


def test_a_trail_byte_is_no_separator(names):
    assert names(SO, charset="CP932") == (["ソ.txt"], [])


def test_a_legacy_name_is_not_guessed(saved):
    data = assemble(b"caf\x82", SO, b"fine")
    with ZipSource(saved(data)) as source, pytest.raises(InputError) as refusal:
        build_manifest(source, Environment("ISO-8859-1"))
    assert [problem.code for problem in refusal.value.problems] == ["undecodable-name"] * 2
    assert "caf\\x82" in str(refusal.value)
    assert "--name-charset" in str(refusal.value)


def test_unmarked_utf8_is_read_with_a_warning_until_it_is_named(names):
    assert names("é/a".encode(), "é/b".encode()) == (["é/a", "é/b"], ["unmarked-name"])
    assert names("é".encode(), charset="UTF-8") == (["é"], [])


@pytest.mark.parametrize("raw", [SO, b"?.txt", b"#U30bd.txt"])
@pytest.mark.parametrize("charset", [None, "CP866"])
def test_the_unicode_path_field_names_the_entry(names, raw, charset):
    entry = item(raw, extra=b"UT\x01\x00\x00" + unicode_path(raw, "ソ.txt".encode()))
    assert names(entry, charset=charset) == (["ソ.txt"], [])


def test_a_field_for_an_earlier_name_is_passed_over(names):
    assert names(item(b"new", extra=unicode_path(b"old", "é".encode()))) == (["new"], [])


def test_an_empty_field_says_that_the_header_is_utf8(names):
    assert names(item("é".encode(), extra=unicode_path("é".encode(), b""))) == (["é"], [])


def test_a_field_in_the_local_header_alone_is_read(names):
    assert names(item(SO, local_extra=unicode_path(SO, "ソ".encode()))) == (["ソ"], [])


def test_backslashes_separate_with_one_warning_for_a_directory(names):
    assert names(b"a\\b\\c", b"a\\d\\") == (["a/b/c", "a/d/"], ["backslash-separator"])


def test_a_leading_dot_and_the_root_are_dropped(names):
    assert names(b"./", b"./a/", b"./a/b") == (["a/", "a/b"], [])


def test_modes_count_only_from_unix(saved):
    def entry(name, mode, host=UNIX):
        return item(name, host=host, attributes=mode << 16)

    data = assemble(
        entry(b"run", 0o100755),
        entry(b"link", 0o120777),
        entry(b"dir", 0o040755),
        entry(b"dos", 0o120777, host=0),
        item(b"folder", attributes=0x10),
    )
    with ZipSource(saved(data)) as source:
        assert [(e.kind, e.executable) for e in source.entries()] == [
            (Kind.FILE, True),
            (Kind.LINK, False),
            (Kind.DIRECTORY, False),
            (Kind.FILE, False),
            (Kind.DIRECTORY, False),
        ]


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([b"/etc/a", b"/etc/b"], [("absolute-path", "/etc")]),
        ([b"C:/x/a"], [("absolute-path", "C:/x")]),
        ([b"a:b"], [("forbidden-character", "a:b")]),
        ([b"../a", b"../b"], [("bad-component", "..")]),
        ([b"a//b"], [("bad-component", "a/")]),
        ([b""], [("bad-component", "")]),
        ([b"a\\..\\b"], [("backslash-separator", "a"), ("bad-component", "a/..")]),
        ([b"A\\x", b"a/y"], [("backslash-separator", "A"), ("name-collision", "A", "a")]),
        ([item(b"a\\b", **REGULAR)], [("forbidden-character", "a\\b")]),
        ([b"a\0.exe"], [("forbidden-character", "a\0.exe")]),
        ([b"a", b"a", b"d/", b"d/"], [("duplicate-entry", "a")]),
        ([b"a", b"a/b"], [("name-collision", "a")]),
        ([b"\xe9/a", b"\xe9/\xe8"], [("undecodable-name", "\udce9")]),
        ([SO], [("undecodable-name", "\udc83\\.txt")]),
        ([item(b"\xe9", flags=UTF8)], [("undecodable-name", "\udce9")]),
        ([item(b"?", extra=unicode_path(b"?", b"\xe9"))], [("undecodable-name", "\udce9")]),
        ([item(b"d/", b"content")], [("name-mismatch", "d/")]),
    ],
)
def test_each_bad_name_is_one_finding(findings, items, expected):
    assert findings(*items) == expected


@pytest.mark.parametrize(
    "entry",
    [
        item(b"a.txt", local_name=b"a.exe"),
        item(b"a.txt", local_name=b"A.txt"),
        item(b"a.exe", extra=unicode_path(b"a.exe", b"a.txt")),
        item(b"../x", extra=unicode_path(b"../x", "é".encode())),
        item(b"x", flags=UTF8, extra=unicode_path(b"x", "é".encode())),
        item(
            b"?",
            extra=unicode_path(b"?", "é".encode()),
            local_extra=unicode_path(b"?", "è".encode()),
        ),
    ],
)
def test_an_entry_with_two_names_is_an_error(findings, entry):
    assert [code for code, _path in findings(entry)] == ["name-mismatch"]


def test_two_codes_for_one_character_are_one_path_twice(findings):
    assert findings(b"\x87\x90", b"\x81\xe0", charset="CP932") == [("duplicate-entry", "≒")]


def test_what_is_excluded_has_no_findings(findings):
    items = item(b".gitignore", b"out/\n"), b"out/\xe9", b"aux.o", b"aux.c"
    assert findings(*items, gitignore=True, exclude=["*.o"]) == [("reserved-name", "aux.c")]


def test_the_drafts_examples(findings):
    allowed = b"CON-tact.txt", b"LPT11/", b"DCOM1.pdf", b"styles/images/background.png"
    assert findings(*allowed, target="widget") == []
    assert findings(b"com3.txt", b"Lpt1/", b"COM9.gif", target="widget") == [
        ("reserved-name", "COM9.gif"),
        ("reserved-name", "Lpt1"),
        ("reserved-name", "com3.txt"),
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "ソ.txt".encode(),
        item(SO, extra=unicode_path(SO, "ソ.txt".encode())),
        item(b"_.txt", extra=unicode_path(b"_.txt", "ソ.txt".encode())),
        item("ソ.txt".encode(), flags=UTF8, local_flags=0),
    ],
)
def test_a_widget_needs_bit_11_in_the_local_header(findings, entry):
    assert findings(entry, charset="UTF-8") == []
    assert findings(entry, charset="UTF-8", target="widget") == [("unmarked-name", "ソ.txt")]


def test_a_widget_has_no_caseless_duplicates(findings):
    items = [item(name.encode(), flags=UTF8) for name in ("Maß", "MASS", "ソ")]
    assert findings(*items, target="widget") == [("name-collision", "MASS", "Maß")]
