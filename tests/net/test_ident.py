import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.charsets import lookup_charset
from i18npath.net import IdentReply, parse_ident_reply
from tests.net.refusals import problem_of, refused


def test_the_charset_is_ascii_unless_stated():
    reply = parse_ident_reply(b"6193, 23 : USERID : UNIX : name\r\n")
    assert reply == IdentReply(6193, 23, "UNIX", lookup_charset("US-ASCII"), "name")


@pytest.mark.parametrize(
    ("rest", "user"),
    [
        (b"USERID:OTHER,ISO-8859-1:j\xfc", "jü"),
        (b"userid : UNIX , EUC-JP : \xa4\xc6\n", "て"),
        (b"USERID:OTHER,IBM037:\xc1\xc2", "AB"),
        (b"USERID:UNIX: a:b ", " a:b "),
    ],
)
def test_the_user_id_is_read_in_its_stated_charset(rest, user):
    assert parse_ident_reply(b"1,2:" + rest).user == user


def test_an_error_reply_gives_its_reason():
    problem = problem_of(parse_ident_reply, b"6195, 23 : ERROR : NO-USER\r\n")
    assert problem.code == "ident-refused"
    assert "NO-USER" in problem.message


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (b"1,2:USERID:UNIX:j\xfc", ("undecodable-octets", 17)),
        (b"1,2:USERID:UNIX,nope:j", ("unknown-charset", 16)),
        (b"1,2:USERID:UNIX:a\nb", ("malformed-ident-reply", 17)),
        (b"1,2:USERID:UNIX,IBM037:\xc1\x25", ("control-in-header", 23)),
        (b"1,2:USERID:UNIX:", ("malformed-ident-reply", 4)),
        (b"0,2:USERID:UNIX:a", ("malformed-ident-reply", 0)),
        (b"1,2:USERID:UNIX:" + b"a" * 513, ("limit-exceeded", 528)),
    ],
)
def test_a_bad_reply_is_refused_with_its_position(reply, expected):
    assert refused(parse_ident_reply, reply) == expected


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1, max_size=50))
def test_any_user_id_comes_through(user):
    assert parse_ident_reply(f"1,2:USERID:OTHER,UTF-8:{user}\r\n".encode()).user == user


@pytest.mark.parametrize("ports", [b"0, 0", b"99999, 23"])
def test_the_error_for_a_port_out_of_range_is_still_a_reply(ports):
    assert refused(parse_ident_reply, ports + b" : ERROR : INVALID-PORT\r\n")[0] == "ident-refused"
