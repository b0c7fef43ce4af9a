"""A URL cut into its components, each with its offset.

`urllib.parse.urlsplit` will not do: it drops tabs, line ends and an empty query, and what it
refuses differs between patch releases.
"""

import re
from typing import NamedTuple

from i18npath.net._escapes import MAX_URL
from i18npath.net._position import check_text, refusal
from i18npath.problems import _, error

_REFERENCE = re.compile(
    r"(?:(?P<scheme>[^:/?#]*+):)?(?://(?P<authority>[^/?#]*))?"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.DOTALL,
)
_SCHEME = re.compile("[A-Za-z][A-Za-z0-9+.-]*")
_HOST = re.compile(r"\[[^\]]*\]?|[^:]*")
_FUTURE_ADDRESS = re.compile(r"[vV][0-9A-Fa-f]+\.[A-Za-z0-9._~!$&'()*+,;=:-]+")
_ZONE = re.compile(r"(?:[A-Za-z0-9._~-]|%[0-9A-Fa-f]{2})++")
_MAX_PORT = 65_535


class Span(NamedTuple):
    text: str
    start: int


class Reference(NamedTuple):
    """`None` is a component that is absent, which is not the same as one that is empty."""

    scheme: str | None
    authority: Span | None
    path: Span
    query: Span | None
    fragment: Span | None


def split_url(url: str) -> Reference:
    check_text(url, MAX_URL)
    found = _REFERENCE.fullmatch(url)
    assert found is not None  # Every part of the pattern is optional.
    scheme = found["scheme"]
    if scheme is not None and not _SCHEME.fullmatch(scheme):
        message = _("the text before the first colon is not a scheme")
        hint = _("begin with a scheme such as https:, or with ./ for a relative path")
        valid = _SCHEME.match(scheme)
        raise refusal(error("invalid-url", message, hint), valid.end() if valid else 0)

    def part(name: str) -> Span | None:
        return None if found[name] is None else Span(found[name], found.start(name))

    path = Span(found["path"], found.start("path"))
    return Reference(scheme, part("authority"), path, part("query"), part("fragment"))


def split_authority(authority: Span) -> tuple[Span | None, Span, str]:
    """Return the user, the host, and the port with its colon. An address in brackets is checked."""
    user, at, rest = authority.text.rpartition("@")
    start = authority.start + len(user + at)
    found = _HOST.match(rest)
    assert found is not None  # The pattern matches the empty text.
    host, port = found[0], rest[found.end() :]
    if host.startswith("[") and not (host.endswith("]") and _is_address(host[1:-1])):
        message = _("the text in brackets is not an IPv6 address")
        hint = _("write it as in [2001:db8::1], or with a zone as in [fe80::1%25eth0]")
        raise refusal(error("invalid-url", message, hint), start)
    if port and not (re.fullmatch(":[0-9]{0,5}", port) and int(port[1:] or 0) <= _MAX_PORT):
        message = _("the port is not a number from 0 to 65535")
        hint = _("correct the port; an IPv6 address needs brackets, and '/' in a password is %2F")
        raise refusal(error("invalid-url", message, hint), start + len(host))
    return Span(user, authority.start) if at else None, Span(host, start), port


def _is_address(text: str) -> bool:
    import ipaddress

    if _FUTURE_ADDRESS.fullmatch(text):
        return True
    address, percent, zone = text.partition("%")
    if percent and not (zone.startswith("25") and _ZONE.fullmatch(zone[2:])):
        return False
    try:
        ipaddress.IPv6Address(address)
    except ValueError:
        return False
    return True
