import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import Environment, Form
from i18npath.paths import NameConverter, internal_path
from i18npath.paths._bookkeeping import bookkeeping_alias
from i18npath.paths._lists import parse_path_list
from tests.trees import codes, refusal

POSIX = NameConverter()
WINDOWS = NameConverter(Environment(windows=True))


def names(charset, **options):
    return NameConverter(Environment(charset, **options))


def test_an_undecodable_name_shows_its_byte_and_the_option():
    [problem] = refusal(POSIX.to_internal, b"caf\xe9")
    assert "caf\\xe9" in str(problem)
    assert "--name-charset" in problem.hint


@pytest.mark.parametrize("char", [*map(chr, range(32)), *'"*:<>?\\|\x7f'])
def test_each_forbidden_character_is_named(char):
    [problem] = refusal(POSIX.to_internal, f"dir/a{char}b")
    assert problem.code == "forbidden-character"
    assert f"U+{ord(char):04X}" in problem.message


def test_every_other_ascii_character_is_allowed():
    name = " !#$%&'()+,-.09;=@AZ[]^_`az{}~"
    assert internal_path(name) == name


def test_windows_paths_go_out_with_backslashes():
    assert WINDOWS.to_external("a/b") == b"a\\b"
    assert names("CP932", windows=True).to_external("表/ソ") == b"\x95\x5c\\\x83\x5c"


def test_a_name_outside_the_charset_is_refused():
    [problem] = refusal(names("latin1").to_external, "日本.txt")
    assert (problem.code, problem.paths) == ("unencodable-name", ("日本.txt",))


def test_cp1258_gets_an_equivalent_spelling():
    assert names("CP1258").to_external("Việt") == b"Vi\xea\xf2t"
    assert names("CP1258").to_internal(b"Vi\xea\xf2t") == "Việt"


@pytest.mark.parametrize(
    ("charset", "raw"), [("TIS-620", b"\xb7\xe8\xd8"), ("CP1258", b"a\xec"), ("Big5", b"\xa2\xcc")]
)
def test_a_name_that_would_not_come_back_draws_a_warning(charset, raw):
    warnings = []
    names(charset).to_internal(raw, warnings.append)
    assert codes(warnings) == ["unrestorable-name"]


@pytest.mark.parametrize(("guessed", "expected"), [(True, ["looks-like-utf8"]), (False, [])])
def test_a_utf8_name_under_a_legacy_locale_draws_a_warning(guessed, expected):
    warnings = []
    names("latin1", names_from_locale=guessed).to_internal("é".encode(), warnings.append)
    assert codes(warnings) == expected


def test_preserve_keeps_the_form():
    assert NameConverter(form=Form.PRESERVE).to_internal("e\u0301") == "e\u0301"


@pytest.mark.parametrize("path", ["a/" * 2048 + "a", "a" * 32_768, "a" + "\u0323\u0301" * 500_000])
def test_a_path_past_the_limits_is_refused(path):
    assert codes(refusal(POSIX.to_internal, path)) == ["limit-exceeded"]


@pytest.mark.parametrize("windows", [False, True])
@pytest.mark.parametrize(
    ("charset", "alphabet"),
    [("UTF-8", "aé日😀 "), ("CP932", "aソ表髙"), ("Big5", "a功許"), ("KOI8-R", "aяЁ")],
)
@given(data=st.data())
def test_paths_come_back(charset, alphabet, windows, data):
    path = "/".join(data.draw(st.lists(st.text(alphabet, min_size=1), min_size=1)))
    converter = names(charset, windows=windows)
    assert converter.to_internal(converter.to_external(path)) == path


@pytest.mark.parametrize(
    "name", [".git", ".GIT", "git~1", "GIT~1", ".git.", ".git ", ".g\u200cit", ".gi\xadt", ".gıt"]
)
def test_other_spellings_of_git_are_recognised(name):
    assert bookkeeping_alias(name) == ".git"


@pytest.mark.parametrize("name", ["git", ".github", ".gitignore", "x.git", "git~", "notes~1"])
def test_ordinary_names_are_not_bookkeeping(name):
    assert bookkeeping_alias(name) is None


@pytest.mark.parametrize(
    "saved",
    [
        "a b\nd/é\n".encode(),
        "./a b\r\n\r\n./d/é".encode(),
        b'a b\n"d/\\303\\251"\n',
        "a b\r\nd/é\r\n".encode("utf-8-sig"),
        "a b\r\nd/é\r\n".encode("utf-16"),
    ],
)
def test_a_path_list_is_read_as_people_and_programs_save_it(saved):
    assert list(map(POSIX.to_internal, parse_path_list(saved, nul=False))) == ["a b", "d/é"]


def test_a_nul_separated_list_needs_its_flag():
    assert parse_path_list(b"a\nb\0c\0", nul=True) == [b"a\nb", b"c"]
    assert "-z" in refusal(parse_path_list, b"a\0c\0", nul=False)[0].hint
