import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.certs import ValueConverter
from i18npath.charsets import Environment, LineEnd
from i18npath.contents import Conversion
from tests.net.refusals import problem_of

WINDOWS = Environment("CP1252", lineend=LineEnd.CRLF)
BINARY = b"\x1f\x8b\r\n\0\x81\r"


@pytest.mark.parametrize(
    ("environment", "external"),
    [(WINDOWS, b"\xfc\r\n"), (Environment("IBM037"), b"\xdc\x15"), (Environment(), b"\xc3\xbc\n")],
)
def test_a_value_is_text_in_the_environment(environment, external):
    values = ValueConverter(environment)
    assert values.to_internal("changelog", external) == "ü\n".encode()
    assert values.to_external("changelog", "ü\n".encode()) == external


@pytest.mark.parametrize("name", ["bücher", "BÜCHER", "xn--bcher-kva"])
def test_the_hook_overrides_by_name_however_it_is_spelled(name):
    values = ValueConverter(WINDOWS, {"bücher": Conversion()}.get)
    assert values.to_internal(name, BINARY) == values.to_external(name, BINARY) == BINARY
    assert values.to_internal("other", b"a\r\n") == b"a\n"


def test_the_hook_may_choose_another_charset():
    values = ValueConverter(WINDOWS, lambda name: Conversion("EUC-JP"))
    assert values.to_internal("note", b"\xa4\xc6\r\n") == "て\r\n".encode()


def test_a_rename_cert_is_binary_without_a_hook():
    assert ValueConverter(WINDOWS).to_external("rename", BINARY) == BINARY


def test_a_value_that_is_not_text_names_the_cert_and_the_hook():
    problem = problem_of(ValueConverter().to_internal, "logo", b"a\n\xff")
    assert (problem.paths, problem.line, problem.offset) == (("logo",), 2, 2)
    assert "hook" in problem.hint


def test_mixed_line_ends_draw_a_warning():
    warnings = []
    assert ValueConverter().to_internal("note", b"a\r\nb\n", warnings.append) == b"a\nb\n"
    assert [warning.paths for warning in warnings] == [("note",)]


@given(
    st.text("a \nü€"),
    st.sampled_from(["UTF-8", "CP1252", "UTF-16"]),
    st.sampled_from([LineEnd.LF, LineEnd.CRLF, LineEnd.CR]),
)
def test_round_trip(text, charset, lineend):
    values = ValueConverter(Environment(charset, lineend=lineend))
    assert values.to_internal("a", values.to_external("a", text.encode())) == text.encode()
