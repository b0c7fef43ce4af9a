"""Names and text on the network: hosts, mail, news, URLs, HTTP headers and package links."""

from i18npath.net._escapes import decode_segment, encode_segment, segment_octets
from i18npath.net._generator import Comment, Product, format_generator_id, parse_generator_id
from i18npath.net._hosts import (
    Idna,
    decode_group,
    decode_host,
    decode_mail,
    encode_group,
    encode_host,
    encode_mail,
)
from i18npath.net._http_text import (
    Repertoire,
    check_token,
    decode_comment,
    decode_quoted_string,
    decode_text,
    encode_comment,
    encode_quoted_string,
    encode_text,
)
from i18npath.net._ident import IdentReply, parse_ident_reply
from i18npath.net._labels import NameSyntax, decode_punycode, encode_punycode
from i18npath.net._nameprep import MAX_NAME, nameprep
from i18npath.net._packages import PackageLinks, PackageStyle
from i18npath.net._position import misplaced_character, refusal
from i18npath.net._url_paths import PathInfoReader, decode_path, encode_path
from i18npath.net._urls import decode_url, encode_url

__all__ = [
    "Comment",
    "IdentReply",
    "Idna",
    "PackageLinks",
    "PackageStyle",
    "PathInfoReader",
    "Product",
    "Repertoire",
    "check_token",
    "decode_comment",
    "decode_group",
    "decode_host",
    "decode_mail",
    "decode_path",
    "decode_punycode",
    "decode_quoted_string",
    "decode_segment",
    "decode_text",
    "decode_url",
    "encode_comment",
    "encode_group",
    "encode_host",
    "encode_mail",
    "encode_path",
    "encode_punycode",
    "encode_quoted_string",
    "encode_segment",
    "encode_text",
    "encode_url",
    "format_generator_id",
    "nameprep",
    "parse_generator_id",
    "parse_ident_reply",
    "segment_octets",
]
