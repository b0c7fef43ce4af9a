"""Whatever the input, a parser gives a sound result or raises our own error."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath import net
from i18npath.paths import internal_path
from tests.net.refusals import accepted


def soup(*pieces):
    """Text made mostly of a syntax's own pieces, which reaches deeper than random text does."""
    piece = st.sampled_from(pieces)
    return st.lists(st.one_of(piece, piece, piece, st.characters()), max_size=12).map("".join)


NAMES = soup(*"aZ9-.@+ üß☃\u05d0\u0301\u00ad\u200d\uff20\u3002\ud800", "xn--", "tda", "bcher-kva")
SCHEMES = st.sampled_from(["", "/", "#", "http://", "http://[", "mailto:", "news:", "#package( /"])
URLS = st.builds(
    str.__add__,
    SCHEMES,
    soup(*"a1:/?#@[].,&=% )üソß", "..", "::", "%2F", "%2e", "%C3%A4", "%83", "%1B", "xn--", "?to="),
)
HEADERS = soup(*'a/()"\\ \t\r\nü_=', "=?utf-8?q?", "=?utf-16?b?", "=?x?Q?", "?=", "=0A", "YQ==")
CHARSETS = st.sampled_from(["UTF-8", "CP932", "ISO-2022-JP", "latin1", "UTF-16", "IBM037"])
IDNA = st.sampled_from(net.Idna)


@given(NAMES, st.booleans())
def test_nameprep_and_punycode(text, query):
    accepted(net.nameprep, text, query=query)
    if (decoded := accepted(net.decode_punycode, text)) is not None:
        assert net.encode_punycode(decoded).lower() == text.lower()


@pytest.mark.parametrize(
    ("encode", "decode"), [(net.encode_host, net.decode_host), (net.encode_mail, net.decode_mail)]
)
@given(text=NAMES, idna=IDNA)
def test_hosts_and_addresses(encode, decode, text, idna):
    accepted(decode, text, idna=idna)
    if encoded := accepted(encode, text, idna=idna, report=[].append):
        assert encoded.isascii()
        assert encode(decode(encoded, idna=idna), idna=idna) == encoded


@given(NAMES)
def test_groups(text):
    accepted(net.decode_group, text)
    if encoded := accepted(net.encode_group, text):
        assert net.encode_group(net.decode_group(encoded)) == encoded


@given(URLS, CHARSETS, st.booleans())
def test_urls(url, charset, prepare):
    accepted(net.decode_url, url, charset=charset)
    if encoded := accepted(net.encode_url, url, charset=charset, nameprep_path=prepare):
        assert re.fullmatch(r"[\w.~:/?#\[\]@!$&'()*+,;=%-]+", encoded, re.ASCII)
        assert net.encode_url(encoded, charset=charset) == encoded


@given(URLS, CHARSETS)
def test_url_paths(url, charset):
    accepted(net.segment_octets, url)
    accepted(net.decode_segment, url, charset)
    if path := accepted(net.decode_path, url, charset):
        assert internal_path(path).count("/") == url.removeprefix("/").count("/")


@given(URLS | st.binary().map(b"/".__add__), CHARSETS, CHARSETS, st.none() | CHARSETS)
def test_path_info(value, charset, server_charset, read_as):
    reader = net.PathInfoReader(charset, server_charset=server_charset, read_as=read_as)
    if path := accepted(reader.path, value):
        assert internal_path(path)


@given(URLS, st.sampled_from(net.PackageStyle), st.sampled_from(net.PackageStyle))
def test_package_links(url, style, other):
    links = net.PackageLinks(style, "d/content.xml")
    member = accepted(links.resolve, url)
    if (converted := accepted(links.convert, url, other)) is not None:
        assert net.PackageLinks(other, links.base).resolve(converted) == member


@pytest.mark.parametrize(
    ("decode", "shape"),
    [
        (net.decode_text, "{}"),
        (net.check_token, "{}"),
        (net.decode_quoted_string, '"{}"'),
        (net.decode_comment, "({})"),
    ],
)
@given(value=HEADERS, octets=st.binary())
def test_header_text(decode, shape, value, octets):
    for text in (accepted(decode, shape.format(value)), accepted(decode, octets)):
        assert not re.search("[\r\n]", text or "")


@given(HEADERS)
def test_generator_ids(value):
    if parts := accepted(net.parse_generator_id, value):
        assert net.parse_generator_id(net.format_generator_id(parts)) == parts


@given(
    st.sampled_from([b"", b"1,2:", b"1,2:ERROR:", b"1,2:USERID:UNIX,", b"1,2:USERID:A,UTF-8:"]),
    st.binary(max_size=20)
    | soup("IBM037", "UTF-16", *":, \r\n").map(lambda t: t.encode(errors="ignore")),
)
def test_ident_replies(start, rest):
    if reply := accepted(net.parse_ident_reply, start + rest):
        assert not re.search("[\r\n]", reply.user)
