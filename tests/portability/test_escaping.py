import urllib.parse

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.portability import Profile, check_paths, escape_name, unescape_name
from i18npath.portability._profiles._targets import TARGET_NAMES
from i18npath.problems import InputError, Severity

PIECES = [*"%:/. 3Aa{é\udcc3\udca9\ud83d\ude00\u0378", "aux", ".git", "git~1", "%25"]
NAMES = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=10).map("".join)


@pytest.mark.parametrize(
    ("name", "escaped"),
    [
        ("a:b", "a%3Ab"),
        ("a%3Ab", "a%253Ab"),
        ("100% 日本.txt", "100% 日本.txt"),
        ("aux.c", "%61ux.c"),
        ("notes..", "notes.%2E"),
        (".GIT", "%2EGIT"),
        ("..", "%2E%2E"),
    ],
)
def test_only_what_is_forbidden_is_percent_encoded(name, escaped):
    assert escape_name(name) == escaped
    assert urllib.parse.unquote(escaped) == name


def test_what_is_escaped_depends_on_the_target():
    assert escape_name("aux.{c}.", "linux") == "aux.{c}."
    assert escape_name(" {c}", "widget") == "%20%7Bc%7D"


@given(NAMES, st.sampled_from(TARGET_NAMES))
def test_every_name_is_allowed_once_escaped_and_comes_back(name, target):
    escaped = escape_name(name, target)
    assert unescape_name(escaped) == name
    errors = [p for p in check_paths([escaped], target) if p.severity is Severity.ERROR]
    assert not errors or name == ""


def test_foreign_escapes_are_refused_not_replaced():
    with pytest.raises(InputError, match="not UTF-8"):
        unescape_name("caf%E9")


def test_target_that_forbids_the_escapes_is_refused():
    with pytest.raises(InputError, match="unescapable-name"):
        escape_name("a:b", Profile(name="strict", forbidden="%"))
