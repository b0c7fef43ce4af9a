"""Whole URLs, between the form that people read and the form that goes on the wire."""

import abc
import re
import string
from collections.abc import Callable
from urllib.parse import quote

import attrs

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
from i18npath.net._url_syntax import Part, split_authority, split_url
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
    encoder = _Encoder(_url_charset(charset), Idna(idna), nameprep_path, report)
    return check_length(encoder.convert(url), MAX_URL)


def decode_url(url: str, *, charset: str | Charset = "UTF-8", idna: Idna = Idna.V2008) -> str:
    """Return the form to show. Delimiters and invisible characters stay escaped."""
    return _Decoder(_url_charset(charset), Idna(idna)).convert(url)


@attrs.frozen
class _Direction(abc.ABC):
    """Which rule applies to which component; a subclass applies them one way."""

    charset: Charset
    idna: Idna

    @abc.abstractmethod
    def data(self, part: Part, allowed: str, charset: Charset) -> str: ...

    @abc.abstractmethod
    def host(self, name: str, start: int) -> str: ...

    @abc.abstractmethod
    def address(self, name: str, start: int) -> str: ...

    @abc.abstractmethod
    def group(self, name: str, start: int) -> str: ...

    def path(self, part: Part) -> str:
        return self.data(part, _escapes.PATH, self.charset)

    def convert(self, url: str) -> str:
        parts = split_url(url)
        scheme = (parts.scheme or "").lower()
        result = f"{scheme}:" if scheme else ""
        if parts.authority is not None:
            result += "//" + self._authority(parts.authority)
        if scheme == "mailto":
            result += self._addresses(parts.path)
        elif scheme in _NEWS_SCHEMES:
            result += _each(parts.path, "/", self._group_or_article)
        else:
            result += self.path(parts.path)
        if parts.query is not None and scheme == "mailto":
            result += "?" + _each(parts.query, "&", self._mail_field)
        elif parts.query is not None:
            result += "?" + self.data(parts.query, _escapes.QUERY, self.charset)
        if parts.fragment is not None:
            result += "#" + self.data(parts.fragment, _escapes.FRAGMENT, self.charset)
        return result

    def _authority(self, part: Part) -> str:
        authority = split_authority(part)
        host, start = authority.host
        if host and not host.startswith("["):
            host = self.host(unescaped(host, UTF_8, start), start)
        if authority.user is not None:
            host = f"{self.data(authority.user, _escapes.USER_INFO, self.charset)}@{host}"
        return host + authority.port

    def _addresses(self, part: Part) -> str:
        return _each(part, ",", self._address)

    def _address(self, part: Part) -> str:
        address = self.address(unescaped(part.text, UTF_8, part.start), part.start)
        pieces = address.rsplit("@", 1)
        return "@".join(self._name(piece, _IN_ADDRESS) for piece in pieces)

    def _mail_field(self, part: Part) -> str:
        name, equals, value = part.text.partition("=")
        if name.lower() in _ADDRESS_FIELDS:
            return name + equals + self._addresses(Part(value, part.start + len(name) + 1))
        return self.data(part, _escapes.QUERY, UTF_8)

    def _group_or_article(self, part: Part) -> str:
        name = unescaped(part.text, UTF_8, part.start)
        if "@" in name:  # A message id, which is compared exactly.
            return self.data(part, _escapes.PATH, UTF_8)
        return self._name(self.group(name, part.start), _IN_GROUP)

    def _name(self, name: str, allowed: str) -> str:
        """Put a name back into the URL, with whatever would be a delimiter there escaped."""
        return self.data(Part(quote(name, safe=allowed), 0), allowed, UTF_8)


@attrs.frozen
class _Encoder(_Direction):
    nameprep_path: bool
    report: Report | None

    def data(self, part: Part, allowed: str, charset: Charset) -> str:
        return escaped(part.text, allowed, charset, part.start)

    def host(self, name: str, start: int) -> str:
        return encode_host_at(name, start, self.idna, self.report)

    def address(self, name: str, start: int) -> str:
        return encode_mail_at(name, start, self.idna, False, self.report)

    def group(self, name: str, start: int) -> str:
        return NAMES.encode(name, start)

    def path(self, part: Part) -> str:
        if self.nameprep_path:
            return _each(part, "/", self._prepared_segment)
        return super().path(part)

    def _prepared_segment(self, part: Part) -> str:
        name = unescaped(part.text, self.charset, part.start)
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
        return escaped(safe, kept, self.charset, part.start)


@attrs.frozen
class _Decoder(_Direction):
    def data(self, part: Part, allowed: str, charset: Charset) -> str:
        return readable(part.text, charset, part.start)

    def host(self, name: str, start: int) -> str:
        return decode_host_at(name, start, self.idna)

    def address(self, name: str, start: int) -> str:
        return decode_mail_at(name, start, self.idna)

    def group(self, name: str, start: int) -> str:
        return NAMES.decode(name, start)


def _each(part: Part, separator: str, convert: Callable[[Part], str]) -> str:
    return re.sub(
        f"[^{separator}]+",
        lambda item: convert(Part(item[0], part.start + item.start())),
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
