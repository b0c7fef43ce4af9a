import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import decode_path, decode_segment, encode_path, encode_segment, segment_octets
from i18npath.paths import Form
from tests.net.refusals import refused

NAMES = st.text("aZ %#+;.()ソü日", min_size=1, max_size=6).filter(lambda name: name.strip("."))
PATHS = st.lists(NAMES, min_size=1, max_size=4).map("/".join)


def test_a_segment_is_octets():
    assert segment_octets("this%2f") == bytes.fromhex("746869732f")
    assert encode_segment(b"\xff/a") == "%FF%2Fa"


def test_a_segment_may_be_in_any_charset():
    assert encode_segment("a/", "IBM037") == "%81a"
    assert decode_segment("%81a", "IBM037") == "a/"


def test_a_file_name_is_never_taken_for_an_escape_or_a_fragment():
    assert encode_path("ä b/%41#+.txt") == "%C3%A4%20b/%2541%23%2B.txt"


def test_a_path_is_composed_unless_asked_not_to_be():
    assert decode_path("/cafe%CC%81") == "café"
    assert decode_path("/cafe%CC%81", form=Form.PRESERVE) == "cafe\u0301"


def test_a_second_byte_is_not_a_backslash():
    assert decode_path("%83%5C.txt", "CP932") == "ソ.txt"


@pytest.mark.parametrize(
    ("url_path", "code"),
    [
        ("/a%2Fb", "forbidden-character"),
        ("/a%5Cb", "forbidden-character"),
        ("/a%00", "forbidden-character"),
        ("/a/../b", "bad-component"),
        ("/%2e%2E/b", "bad-component"),
        ("/a//b", "bad-component"),
        ("/a/", "bad-component"),
        ("/", "bad-component"),
        ("//a", "absolute-path"),
        ("/a#b", "prohibited-character"),
        ("/%C0%AF", "undecodable-octets"),
        ("/a%2", "broken-escape"),
    ],
)
def test_only_a_valid_internal_path_comes_out(url_path, code):
    assert refused(decode_path, url_path)[0] == code


@given(st.binary())
def test_octets_round_trip(octets):
    assert segment_octets(encode_segment(octets)) == octets


@given(st.text(), st.sampled_from(["UTF-8", "UTF-16BE", "UTF-32LE"]))
def test_segment_round_trip(text, charset):
    assert decode_segment(encode_segment(text, charset), charset) == text


@given(PATHS, st.sampled_from(["UTF-8", "GB18030", "EUC-JP"]))
def test_path_round_trip(path, charset):
    assert decode_path(encode_path(path, charset), charset) == path
