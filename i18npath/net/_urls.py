"""Whole URLs, between the form that people read and the form that goes on the wire."""

import functools
import re
import string
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from i18npath.charsets import UTF_8, Charset, lookup_charset
from i18npath.net import _escapes
from i18npath.net._escapes import MAX_URL, encode_segment, escaped, readable, unescaped
from i18npath.net._hosts import (
    NAMES,
    Idna,
    decode_host_at,
    decode_mail_at,
    encode_host_at,
    encode_mail_at,
)
from i18npath.net._labels import disguised_delimiter, empty_label
from i18npath.net._nameprep import prepare
from i18npath.net._position import check_length
from i18npath.net._url_syntax import Span, split_authority, split_url
from i18npath.problems import InputError, Report, _, error

_NEWS_SCHEMES = ("news", "snews", "nntp")
_ADDRESS_FIELDS = ("to", "cc", "bcc")
# RFC 6068 leaves these alone in an address, and RFC 5538 those in a group's name or pattern.
_IN_ADDRESS = "!$'()*+:"
_IN_GROUP = "!$&'()*+,;=:"


def encode_url(
    url: str,
    *,
    charset: str | Charset = "UTF-8",
    idna: Idna = Idna.V2008,
    nameprep_path: bool = False,
    report: Report | None = None,
) -> str:
    """Return the ASCII form of a URL or relative reference. Its escapes are kept as they are.

    `charset` is the one that the server expects behind `%xx`. `nameprep_path` folds the path
    too, which names another resource unless the server folds its own names.
    """
    known, idna = _url_charset(charset), Idna(idna)
    encoder = _Direction(
        known,
        data=escaped,
        host=lambda name, start: encode_host_at(name, start, idna, report),
        address=lambda name, start: encode_mail_at(name, start, idna, False, report),
        group=NAMES.encode,
        nameprep_path=nameprep_path,
    )
    return check_length(encoder.convert(url), MAX_URL)


def decode_url(url: str, *, charset: str | Charset = "UTF-8", idna: Idna = Idna.V2008) -> str:
    """Return the form to show. Delimiters and invisible characters stay escaped."""
    known, idna = _url_charset(charset), Idna(idna)
    return _Direction(
        known,
        data=lambda text, _allowed, charset, start: readable(text, charset, start),
        host=lambda name, start: decode_host_at(name, start, idna),
        address=lambda name, start: decode_mail_at(name, start, idna),
        group=NAMES.decode,
    ).convert(url)


class _Direction(NamedTuple):
    """Which rule applies to which component. Each rule takes a text and its offset in the URL."""

    charset: Charset
    data: Callable[[str, str, Charset, int], str]
    host: Callable[[str, int], str]
    address: Callable[[str, int], str]
    group: Callable[[str, int], str]
    nameprep_path: bool = False

    def convert(self, url: str) -> str:
        parts = split_url(url)
        scheme = (parts.scheme or "").lower()
        result = f"{scheme}:" if scheme else ""
        if parts.authority is not None:
            result += "//" + self._authority(parts.authority)
        if scheme == "mailto":
            result += _each(parts.path, ",", self._address)
        elif scheme in _NEWS_SCHEMES:
            result += _each(parts.path, "/", self._group_or_article)
        elif self.nameprep_path:
            result += _each(parts.path, "/", functools.partial(_prepared_segment, self.charset))
        else:
            result += self._data(parts.path, _escapes.PATH, self.charset)
        if parts.query is not None and scheme == "mailto":
            result += "?" + _each(parts.query, "&", self._mail_field)
        elif parts.query is not None:
            result += "?" + self._data(parts.query, _escapes.QUERY, self.charset)
        if parts.fragment is not None:
            result += "#" + self._data(parts.fragment, _escapes.FRAGMENT, self.charset)
        return result

    def _data(self, part: Span, allowed: str, charset: Charset) -> str:
        return self.data(part.text, allowed, charset, part.start)

    def _authority(self, part: Span) -> str:
        user, (host, start), port = split_authority(part)
        if host and not host.startswith("["):
            host = self.host(unescaped(host, UTF_8, start), start)
        if user is not None:
            host = f"{self._data(user, _escapes.USER_INFO, self.charset)}@{host}"
        return host + port

    def _address(self, part: Span) -> str:
        address = self.address(unescaped(part.text, UTF_8, part.start), part.start)
        pieces = address.rsplit("@", 1)
        return "@".join(self._name(piece, _IN_ADDRESS) for piece in pieces)

    def _mail_field(self, part: Span) -> str:
        name, equals, value = part.text.partition("=")
        if name.lower() in _ADDRESS_FIELDS:
            addresses = Span(value, part.start + len(name) + 1)
            return name + equals + _each(addresses, ",", self._address)
        return self._data(part, _escapes.QUERY, UTF_8)

    def _group_or_article(self, part: Span) -> str:
        name = unescaped(part.text, UTF_8, part.start)
        if "@" in name:  # A message id, which is compared exactly.
            return self._data(part, _escapes.PATH, UTF_8)
        return self._name(self.group(name, part.start), _IN_GROUP)

    def _name(self, name: str, allowed: str) -> str:
        """Put a name back into the URL, with whatever would be a delimiter there escaped."""
        return self._data(Span(quote(name, safe=allowed), 0), allowed, UTF_8)


def _prepared_segment(charset: Charset, part: Span) -> str:
    name = unescaped(part.text, charset, part.start)
    prepared = prepare(name, part.start, query=False)
    if not prepared:
        raise empty_label(part.start)
    if prepared in (".", "..") and prepared != name:
        raise disguised_delimiter(name.strip(".")[0], ".", part.start)
    # A delimiter stays unescaped only if the segment never had it escaped.
    kept = "".join(
        char
        for char in _escapes.PATH
        if char in part.text and encode_segment(char) not in part.text.upper()
    )
    safe = "".join(c if c in kept or not c.isascii() else encode_segment(c) for c in prepared)
    return escaped(safe, kept, charset, part.start)


def _each(part: Span, separator: str, convert: Callable[[Span], str]) -> str:
    return re.sub(
        f"[^{separator}]+",
        lambda item: convert(Span(item[0], part.start + item.start())),
        part.text,
    )


def _url_charset(name: str | Charset) -> Charset:
    """Refuse a charset in which the ASCII that a URL leaves unescaped would mean other text."""
    charset = lookup_charset(name)
    sample = string.ascii_letters + string.digits + "-._ %#" + _escapes.QUERY
    try:
        if charset.encode(sample) == sample.encode():
            return charset
    except InputError:
        pass
    message = _("{charset} does not extend ASCII, so a whole URL cannot be in it")
    hint = _("use UTF-8, or convert the URL's segments one by one")
    raise InputError(error("unsuitable-charset", message.format(charset=charset.name), hint))
