import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import Idna, decode_url, encode_url
from tests.net.refusals import problem_of, refused

BOTH_WAYS = [
    ("http://bücher.example/Grüße?q=ä", "http://xn--bcher-kva.example/Gr%C3%BC%C3%9Fe?q=%C3%A4"),
    ("ftp://jü:p%40%3A@a.example:21/a b", "ftp://j%C3%BC:p%40%3A@a.example:21/a%20b"),
    ("http://[2001:db8::1]:8080/ä", "http://[2001:db8::1]:8080/%C3%A4"),
    ("http://[fe80::1%25eth0]/", "http://[fe80::1%25eth0]/"),
    ("http://[v7.x:y]/", "http://[v7.x:y]/"),
    ("http://a.example/ä%2Fb;c=d%3B/e:f", "http://a.example/%C3%A4%2Fb;c=d%3B/e:f"),
    ("/ü@2x%40.png", "/%C3%BC@2x%40.png"),
    ("?a=ä%26&b=/?+%2B#ö/?%23", "?a=%C3%A4%26&b=/?+%2B#%C3%B6/?%23"),
    ("http://a.example:/?#", "http://a.example:/?#"),
    ("file:///日本/100%25", "file:///%E6%97%A5%E6%9C%AC/100%25"),
    ("urn:x:ä", "urn:x:%C3%A4"),
    ("mailto:jürgen@bücher.example", "mailto:xn--jrgen-kva@xn--bcher-kva.example"),
    (
        "mailto:ü%25ü@a.example,b@ü.example?cc=ü@a.example&subject=ü x",
        "mailto:xn--tda%25xn--tda@a.example,b@xn--tda.example"
        "?cc=xn--tda@a.example&subject=%C3%BC%20x",
    ),
    ("mailto:%22not%40me%22@example.org", "mailto:%22not%40me%22@example.org"),
    ("mailto:?to=a%26b@a.example", "mailto:?to=a%26b@a.example"),
    ("news:de.bücher.*", "news:de.xn--bcher-kva.*"),
    ("news:AbC.1@Example.com", "news:AbC.1@Example.com"),
    ("nntp://ü.example:119/de.bücher/12", "nntp://xn--tda.example:119/de.xn--bcher-kva/12"),
    ("", ""),
]


@pytest.mark.parametrize(("url", "encoded"), BOTH_WAYS)
def test_each_component_follows_its_own_rules(url, encoded):
    assert encode_url(url) == encoded
    assert decode_url(encoded) == url


@pytest.mark.parametrize(("url", "encoded"), BOTH_WAYS)
def test_nothing_is_converted_twice(url, encoded):
    assert encode_url(encoded) == encoded
    assert decode_url(url) == url


@pytest.mark.parametrize(
    ("url", "encoded"),
    [
        ("HTTP://Bücher.example/A", "http://xn--bcher-kva.example/A"),
        ("http://b%C3%BCcher.example", "http://xn--bcher-kva.example"),
        ("http://a@b\\@c.example/", "http://a%40b%5C@c.example/"),
        ('/[<">]^`{|}\\#a#', "/%5B%3C%22%3E%5D%5E%60%7B%7C%7D%5C#a%23"),
        ("/a\r\nHost: b", "/a%0D%0AHost:%20b"),
        ("/%c3%a4ä", "/%c3%a4%C3%A4"),
        ("MAILTO:j%C3%BCrgen@a.example", "mailto:xn--jrgen-kva@a.example"),
    ],
)
def test_what_a_component_cannot_hold_is_escaped(url, encoded):
    assert encode_url(url) == encoded


@pytest.mark.parametrize(
    "url", ["/a%2Fb", "/%2E%2E/a", "/%5C", "/%25", "/%00%0A%1B", "/%E2%80%AE", "/a%C2%A0b"]
)
def test_delimiters_and_invisible_characters_stay_escaped(url):
    assert decode_url(url) == url


@pytest.mark.parametrize(
    ("charset", "url", "encoded"),
    [("latin1", "/ä?ö", "/%E4?%F6"), ("CP932", "/ソ/a", "/%83%5C/a"), ("EUC-JP", "/て", "/%A4%C6")],
)
def test_the_charset_is_the_servers(charset, url, encoded):
    assert encode_url(url, charset=charset) == encoded
    assert decode_url(encoded, charset=charset) == url


def test_a_second_byte_may_be_left_unescaped():
    assert decode_url("/%83A%83@", charset="CP932") == "/アァ"


def test_octets_that_would_not_come_back_stay_escaped():
    assert decode_url("/%87%90", charset="CP932") == "/%87%90"


@pytest.mark.parametrize("charset", ["UTF-16", "IBM037"])
def test_a_charset_that_does_not_extend_ascii_is_refused(charset):
    assert refused(encode_url, "/a", charset=charset)[0] == "unsuitable-charset"


def test_the_host_follows_the_chosen_idna_and_warns():
    warnings = []
    assert encode_url("//maß.example/ß", idna=Idna.V2003, report=warnings.append) == (
        "//mass.example/%C3%9F"
    )
    assert [warning.code for warning in warnings] == ["idna-disagreement"]


def test_nameprep_reaches_the_path_only_on_request():
    url = "/Grüße/A%2FB;x/\uff0f/%C3%84?Q"
    assert encode_url(url, nameprep_path=True) == "/gr%C3%BCsse/a%2Fb;x/%2F/%C3%A4?Q"


@pytest.mark.parametrize("segment", ["\u2025", "\u00ad", ".\u00ad."])
def test_nameprep_cannot_change_the_shape_of_a_path(segment):
    assert refused(encode_url, f"/a/{segment}/b", nameprep_path=True)[1] == 3


@pytest.mark.parametrize("function", [encode_url, decode_url])
@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://a.example/100%", ("broken-escape", 20)),
        ("/?a=%G1", ("broken-escape", 4)),
        ("mailto:a%b@c.example", ("broken-escape", 8)),
        (" http://a.example", ("invalid-url", 0)),
        ("http://a.example:8o/", ("invalid-url", 16)),
        ("http://a.example:65536/", ("invalid-url", 16)),
        ("http://[::g]/", ("invalid-url", 7)),
        ("http://[::1/", ("invalid-url", 7)),
        ("http://[::1]x/", ("invalid-url", 12)),
        ("http://a%2Fb/", ("prohibited-character", 8)),
        ("http://u@www.xn--bcher-kv/", ("invalid-punycode", 23)),
        ("/caf\udce9", ("prohibited-character", 4)),
        pytest.param("/" * 2_000_000, ("limit-exceeded", 1 << 17), id="huge"),
    ],
)
def test_a_bad_url_is_refused_with_its_position(function, url, expected):
    assert refused(function, url) == expected


def test_a_charset_error_names_its_place():
    assert refused(decode_url, "/a/%C3%A4b%E9") == ("undecodable-octets", 10)
    assert refused(encode_url, "/a/ä€", charset="latin1") == ("unencodable-character", 4)


def test_a_message_gives_the_offset_and_not_the_password():
    text = str(problem_of(encode_url, "http://u:secret%@a.example/"))
    assert "offset 15" in text
    assert "secret" not in text


@given(st.text(st.characters(codec="utf-8", exclude_characters="%")))
def test_round_trip_of_the_wire_form(text):
    encoded = encode_url(f"http://ü.example/{text}")
    assert encoded.isascii()
    assert encode_url(decode_url(encoded)) == encoded


@given(st.text("aZ ./?&=@ソ表髙ア"), st.sampled_from(["UTF-8", "CP932", "GB18030"]))
def test_round_trip_of_the_readable_form(text, charset):
    url = f"http://ü.example/{text}"
    assert decode_url(encode_url(url, charset=charset), charset=charset) == url


@pytest.mark.parametrize("second", "@[\\]^`{|}")
def test_the_second_byte_of_a_character_may_be_unescaped_punctuation(second):
    character = (b"\x83" + second.encode()).decode("cp932")
    assert decode_url(f"/%83{second}a{second}b", charset="CP932") == f"/{character}a{second}b"
    assert decode_url(f"/%C3%A4{second}%C3%B6") == f"/ä{second}ö"
