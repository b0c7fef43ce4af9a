import pytest

from tests.programs import i18npath
from tests.trees import posix_only


def name(*arguments, **options):
    done = i18npath("name", *arguments, check=False, **options)
    return done.returncode, done.stdout, done.stderr.decode(errors="replace")


@pytest.mark.parametrize(
    ("kind", "text", "encoded"),
    [
        ("cert", "てすと", "xn--88jzah"),
        ("key", "jürgen@example.com", "xn--jrgen-kva@example.com"),
        ("host", "bücher.example", "xn--bcher-kva.example"),
        (
            "mail",
            "jürgen.müller@bücher.example",
            "xn--jrgen-kva.xn--mller-kva@xn--bcher-kva.example",
        ),
        ("group", "de.bücher", "de.xn--bcher-kva"),
    ],
)
def test_each_kind_goes_both_ways(kind, text, encoded):
    assert name(kind, text) == (0, f"{encoded}\n".encode(), "")
    assert name(kind, "--decode", encoded) == (0, f"{text}\n".encode(), "")


def test_a_disagreement_warns_and_fails_only_when_strict():
    status, output, problems = name("host", "maß.example")
    assert (status, output) == (0, b"xn--ma-hia.example\n")
    assert "warning[idna-disagreement]" in problems
    assert name("host", "--strict", "maß.example")[0] == 1
    assert name("host", "--idna", "2003", "maß.example")[:2] == (0, b"mass.example\n")


def test_the_hint_for_a_refused_host_works():
    status, output, problems = name("host", "☃.example")
    assert (status, output) == (1, b"")
    assert "--idna 2003" in problems
    assert name("host", "--idna", "2003", "☃.example")[:2] == (0, b"xn--n3h.example\n")


@pytest.mark.parametrize("space", " \u00a0\u3000")
def test_whitespace_in_a_cert_name_is_refused_with_its_position(space):
    status, output, problems = name("cert", f"my{space}name")
    assert (status, output) == (1, b"")
    assert "error[whitespace-in-name]" in problems
    assert "offset 2" in problems


def test_a_query_admits_newer_characters():
    assert name("group", "--query", "💩")[:2] == (0, b"xn--ls8h\n")


@posix_only
def test_the_argument_is_in_the_locales_charset_or_the_one_given():
    latin_1 = {"LC_ALL": "de_DE.ISO-8859-1", "LANGUAGE": "en"}
    assert name("cert", b"b\xfccher", env=latin_1)[1] == b"xn--bcher-kva\n"
    assert name("cert", "--decode", "xn--bcher-kva", env=latin_1)[1] == b"b\xfccher\n"
    assert name("cert", "--charset", "EUC-JP", b"\xa4\xc6\xa4\xb9\xa4\xc8")[1] == b"xn--88jzah\n"
    assert name("cert", b"b\xfccher")[:2] == (1, b"")


def test_a_control_among_the_delimiters_never_reaches_the_terminal():
    assert name("group", "a\x1b[2Jb")[1] == b"a\\x1b[2jb\n"
