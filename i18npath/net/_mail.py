"""Mail addresses and news groups, for SMTP and NNTP."""

import re
from collections.abc import Iterator

from i18npath.net._hosts import Idna, decode_host_at, encode_host_at
from i18npath.net._labels import NameSyntax, check_not_empty
from i18npath.net._nameprep import MAX_NAME
from i18npath.net._position import check_length
from i18npath.problems import Report, _, visible, warning

_DELIMITERS_BUT_DOT = r"\x00-\x20@+%=/,;:!()\[\]<>"
NAMES = NameSyntax(_DELIMITERS_BUT_DOT + ".")
# An "@" that another follows is inside a quoted local part, and starts no domain.
_DOMAIN = re.compile(f"(?<=@)[^{_DELIMITERS_BUT_DOT}]++(?!@)")


def encode_mail(
    address: str, *, idna: Idna = Idna.V2008, query: bool = False, report: Report | None = None
) -> str:
    """Encode each label of an address. Its domain is a host, and follows `idna`."""
    return encode_mail_at(address, 0, idna, query, report)


def decode_mail(address: str, *, idna: Idna = Idna.V2008) -> str:
    return decode_mail_at(address, 0, idna)


def encode_group(group: str, *, query: bool = False) -> str:
    """Encode each label of a news group's name."""
    check_not_empty(group)
    return NAMES.encode(group, query=query)


def decode_group(group: str) -> str:
    check_not_empty(group)
    return NAMES.decode(group)


def encode_mail_at(address: str, start: int, idna: Idna, query: bool, report: Report | None) -> str:
    parts = []
    for text, offset, is_domain in _parts(address, start):
        if is_domain:
            parts.append(encode_host_at(text, offset, idna, report))
            continue
        parts.append(NAMES.encode(text, offset, query=query))
        if report is not None and text.isascii() and parts[-1] != text:
            message = _("nameprep changes the mailbox '{name}' to lower case")
            hint = _("a server may tell the two apart; an ASCII address can be used as it stands")
            report(warning("mailbox-folded", message.format(name=visible(text.rstrip("@"))), hint))
    encoded = "".join(parts)
    check_length(encoded, MAX_NAME, start)
    return encoded


def decode_mail_at(address: str, start: int, idna: Idna) -> str:
    return "".join(
        decode_host_at(text, offset, idna) if is_domain else NAMES.decode(text, offset)
        for text, offset, is_domain in _parts(address, start)
    )


def _parts(address: str, start: int) -> Iterator[tuple[str, int, bool]]:
    check_not_empty(address, start)
    check_length(address, MAX_NAME, start)
    done = 0
    for domain in _DOMAIN.finditer(address):
        yield address[done : domain.start()], start + done, False
        yield domain[0], start + domain.start(), True
        done = domain.end()
    yield address[done:], start + done, False
