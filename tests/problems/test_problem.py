import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import InputError, Problem, Severity
from i18npath.problems._visible import visible

PROBLEM = Problem("some-code", Severity.ERROR, "what", "remedy", ("caf\udce9.txt",), line=12)


def test_a_problem_says_what_where_and_what_to_do():
    assert str(PROBLEM) == "error[some-code]: caf\\xe9.txt:12: what\n  hint: remedy"


def test_json_is_valid_utf8_even_for_an_undecodable_name():
    data = json.loads(json.dumps(PROBLEM.to_json(), ensure_ascii=False).encode())
    assert data == {
        "code": "some-code",
        "severity": "error",
        "paths": ["caf\\xe9.txt"],
        "targets": [],
        "message": "what",
        "hint": "remedy",
        "line": 12,
    }


def test_an_error_crosses_a_process_boundary():
    assert pickle.loads(pickle.dumps(InputError(PROBLEM))).problems == (PROBLEM,)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("café 日本 हिन्दी", "café 日本 हिन्दी"),
        ("cafe\u0301", "cafe\\u0301"),
        ("\u1112\u1161\u11ab", "\u1112\\u1161\\u11ab"),
        ("Icon\r", "Icon\\x0d"),
        ("\x1b[2J\x9b", "\\x1b[2J\\u009b"),
        ("a\u202eb\u200b\u3164\xa0", "a\\u202eb\\u200b\\u3164\\u00a0"),
    ],
)
def test_invisible_differences_are_made_visible(name, shown):
    assert visible(name) == shown


@given(st.text(st.characters()), st.text(st.characters()))
def test_no_part_of_a_problem_can_carry_an_escape_sequence(path, message):
    printed = str(Problem("code", Severity.WARNING, message, message, (path,)))
    assert all(line.isprintable() for line in printed.split("\n"))
    assert printed.count("\n") == 1
