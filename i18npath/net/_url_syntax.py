"""A URL cut into its components, each with its offset.

`urllib.parse.urlsplit` will not do: it drops tabs, line ends and an empty query, and what it
refuses differs between patch releases.
"""

import re
from typing import NamedTuple

import attrs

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


class Part(NamedTuple):
    text: str
    start: int


@attrs.frozen
class Authority:
    """`port` has its colon. A `host` in brackets is an address, already checked."""

    user: Part | None
    host: Part
    port: str


@attrs.frozen
class Reference:
    """`None` is a component that is absent, which is not the same as one that is empty."""

    scheme: str | None
    authority: Part | None
    path: Part
    query: Part | None
    fragment: Part | None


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

    def part(name: str) -> Part | None:
        return None if found[name] is None else Part(found[name], found.start(name))

    path = Part(found["path"], found.start("path"))
    return Reference(scheme, part("authority"), path, part("query"), part("fragment"))


def split_authority(authority: Part) -> Authority:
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
    return Authority(Part(user, authority.start) if at else None, Part(host, start), port)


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
