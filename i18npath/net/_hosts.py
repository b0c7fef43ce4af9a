"""Host names, by IDNA 2008 with the UTS 46 mapping or by IDNA 2003; mail addresses; news groups."""

import enum
import re
from collections.abc import Callable, Iterator

from i18npath.net._labels import (
    PREFIX,
    NameSyntax,
    check_label_length,
    check_name,
    decode_at,
    empty_label,
    invalid_punycode,
    is_encoded,
)
from i18npath.net._nameprep import MAX_NAME
from i18npath.net._position import check_length, check_text, misplaced_character, refusal
from i18npath.problems import InputError, Report, _, error, visible, warning

MAX_HOST = 253
"""Characters in an encoded host name, without its final dot (RFC 1035)."""

_DOTS = ".\u3002\uff0e\uff61"
# All ASCII but letters, digits, "-", "." and "_", which DNS serves though RFC 1123 omits it.
_BANNED = r"\x00-\x2c/\x3a-\x40\x5b-\x5e`\x7b-\x7f"
_SYNTAX_2003 = NameSyntax(_DOTS, _BANNED)
_DELIMITERS_BUT_DOT = r"\x00-\x20@+%=/,;:!()\[\]<>"
NAMES = NameSyntax(_DELIMITERS_BUT_DOT + ".")
# An "@" that another follows is inside a quoted local part, and starts no domain.
_DOMAIN = re.compile(f"(?<=@)[^{_DELIMITERS_BUT_DOT}]++(?!@)")


class Idna(enum.StrEnum):
    """The rules for hosts: those of today's DNS, or the nameprep and punycode of RFC 3490."""

    V2008 = "2008"
    V2003 = "2003"


def encode_host(host: str, *, idna: Idna = Idna.V2008, report: Report | None = None) -> str:
    """Return the name to look up. `report` is warned if the other IDNA would not give it."""
    return encode_host_at(host, 0, idna, report)


def decode_host(host: str, *, idna: Idna = Idna.V2008) -> str:
    """Return the name to show, in lower case."""
    return decode_host_at(host, 0, idna)


def encode_host_at(host: str, start: int, idna: Idna, report: Report | None) -> str:
    encoded = _encoded(host, start, Idna(idna), to_look_up=True)
    if report is not None and not host.isascii():
        _compare(host, encoded, Idna(idna), report)
    return encoded


def decode_host_at(host: str, start: int, idna: Idna) -> str:
    labels = _encoded(host, start, Idna(idna)).split(".")
    return ".".join(
        decode_at(label.removeprefix(PREFIX), start) if is_encoded(label) else label
        for label in labels
    )


def _encoded(host: str, start: int, idna: Idna, *, to_look_up: bool = False) -> str:
    check_text(host, MAX_NAME, start)
    if found := re.search(f"[{_BANNED}]", host):
        raise misplaced_character(found[0], start + found.start())
    encode: Callable[[str, int], str]
    encode = _encoded_2008 if idna is Idna.V2008 else _SYNTAX_2003.encode_label
    labels = re.split(f"[{_DOTS}]", host)
    root = labels.pop() + "." if len(labels) > 1 and not labels[-1] else ""
    encoded = []
    offset = start
    for label in labels:
        # An ASCII form means the same to every program, whichever version it was made by.
        is_ready = to_look_up and label.isascii() and is_encoded(label)
        encoded.append((is_ready and _attempt(label, _other(idna))) or encode(label, offset))
        check_label_length(encoded[-1], offset)
        offset += len(label) + 1
    return check_length(".".join(encoded), MAX_HOST, start) + root


def _encoded_2008(label: str, start: int) -> str:
    mapped = label.lower() if label.isascii() else _mapped_2008(label, start)
    if not mapped:
        raise empty_label(start)
    check_label_length(mapped, start)
    if is_encoded(mapped):
        decoded = decode_at(mapped.removeprefix(PREFIX), start + len(PREFIX))
        if decoded.isascii():
            raise invalid_punycode(start)
        return _a_label(decoded, start)
    if re.search(f"^-|-$|[.{_BANNED}]", mapped):
        raise _not_in_2008(label, start)
    # `idna` would refuse plain labels such as `r3---sn` and `_dmarc`, which are in daily use.
    return mapped if mapped.isascii() else _a_label(mapped, start)


def _mapped_2008(label: str, start: int) -> str:
    import idna

    try:
        return idna.uts46_remap(label, std3_rules=False)
    except ValueError:
        raise _not_in_2008(label, start) from None


def _a_label(label: str, start: int) -> str:
    import idna

    try:
        idna.check_label(label)
    except ValueError:  # Not only IDNAError: some releases let `unicodedata` raise.
        raise _not_in_2008(label, start) from None
    return check_label_length(PREFIX + label.encode("punycode").decode("ascii"), start)


def _not_in_2008(label: str, start: int) -> InputError:
    if _attempt(label, Idna.V2003) is None:
        hint = _("use letters and digits of one writing direction, with hyphens only inside")
    else:
        hint = _("IDNA 2003 allows it: pass --idna 2003 if the host was registered that way")
    message = _("IDNA 2008 does not allow the label '{label}'").format(label=visible(label))
    return refusal(error("invalid-host", message, hint), start)


def _other(idna: Idna) -> Idna:
    return Idna.V2003 if idna is Idna.V2008 else Idna.V2008


def _attempt(host: str, idna: Idna) -> str | None:
    try:
        return _encoded(host, 0, idna)
    except InputError:
        return None


def _compare(host: str, encoded: str, idna: Idna, report: Report) -> None:
    other = _other(idna)
    alternative = _attempt(host, other)
    if alternative == encoded:
        return
    if alternative is None:
        message = _("'{host}' is {encoded} under IDNA {version}, but IDNA {other} refuses it")
    else:
        message = _("'{host}' is {encoded} under IDNA {version}, but {alternative} under {other}")
    fields = {"host": visible(host), "encoded": encoded, "alternative": alternative}
    hint = _("write the host in its ASCII form, which means the same to every program")
    report(warning("idna-disagreement", message.format(version=idna, other=other, **fields), hint))


def encode_mail(
    address: str, *, idna: Idna = Idna.V2008, query: bool = False, report: Report | None = None
) -> str:
    """Encode each label of an address. Its domain is a host, and follows `idna`."""
    return encode_mail_at(address, 0, idna, query, report)


def decode_mail(address: str, *, idna: Idna = Idna.V2008) -> str:
    return decode_mail_at(address, 0, idna)


def encode_group(group: str, *, query: bool = False) -> str:
    """Encode each label of a news group's name."""
    return NAMES.encode(group, query=query)


def decode_group(group: str) -> str:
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
    return check_length("".join(parts), MAX_NAME, start)


def decode_mail_at(address: str, start: int, idna: Idna) -> str:
    return "".join(
        decode_host_at(text, offset, idna) if is_domain else NAMES.decode(text, offset)
        for text, offset, is_domain in _parts(address, start)
    )


def _parts(address: str, start: int) -> Iterator[tuple[str, int, bool]]:
    check_name(address, start)
    done = 0
    for domain in _DOMAIN.finditer(address):
        yield address[done : domain.start()], start + done, False
        yield domain[0], start + domain.start(), True
        done = domain.end()
    if address[done:]:
        yield address[done:], start + done, False
