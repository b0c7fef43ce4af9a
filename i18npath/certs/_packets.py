"""Certs and public keys as ASCII packets. Making and checking signatures is the host's job."""

import binascii
import contextlib
import enum
import re
from collections.abc import Callable, Iterable

import attrs

from i18npath._ids import SHA1
from i18npath.charsets import decode_text
from i18npath.net import MAX_NAME
from i18npath.problems import InputError, _, error, visible

MAX_PACKET_TEXT = 64 << 20
"""Bytes that are read or written at once, and so in any one packet."""

_WIDTH = 72
_INDENT = "\n" + " " * len("[mcert ")
_BLANK = " \t\n"
_NAME = re.compile(rf"[!-Z\\^-~]{{1,{MAX_NAME}}}")
_START = re.compile(f"[^{_BLANK}]")
_FIELD = re.compile(rf"[{_BLANK}]*+([^{_BLANK}]*)")
_NOT_BASE64 = re.compile(f"[^A-Za-z0-9+/={_BLANK}]")
_HEADER = re.compile(rf"\[([^\[\]{_BLANK}]*+)([^\[\]]*+)(\]?)")
_END = re.compile(r"\[end\]", re.IGNORECASE)


class CertKind(enum.StrEnum):
    """What a cert is about, by its packet's keyword."""

    MANIFEST = "mcert"
    FILE = "fcert"
    REVISION = "rcert"


def checked_id(text: str) -> str:
    if not SHA1.is_id(text.lower()):
        message = _("'{text}' is not an id").format(text=visible(text[:80]))
        raise InputError(error("invalid-id", message, _("give all 40 hex digits")))
    return text.lower()


def _wire_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        message = _("a packet cannot hold the name '{name}'").format(name=visible(name[:80]))
        hint = _("encode it first; `i18npath name cert` shows how it is written")
        raise InputError(error("unencoded-name", message, hint))
    return name


@attrs.frozen
class CertPacket:
    """A statement about the id `subject`.

    `name` and `key` are in wire form, and are kept exactly as they stand, because the signature
    covers them. `value` is in the internal form.
    """

    subject: str = attrs.field(converter=checked_id)
    name: str = attrs.field(converter=_wire_name)
    key: str = attrs.field(converter=_wire_name)
    value: bytes
    signature: bytes
    kind: CertKind = attrs.field(default=CertKind.MANIFEST, converter=CertKind)


@attrs.frozen
class PublicKeyPacket:
    """A key, as opaque bytes, under its name in wire form."""

    name: str = attrs.field(converter=_wire_name)
    key: bytes


def write_packets(packets: Iterable[CertPacket | PublicKeyPacket]) -> bytes:
    data = "".join(map(_written, packets)).encode("ascii")
    _check_size(data)
    return data


def read_packets(data: bytes) -> tuple[CertPacket | PublicKeyPacket, ...]:
    """Read every packet. Anything else but white space is refused, with its line."""
    _check_size(data)
    reader = _PacketReader(decode_text(data))
    packets = []
    while reader.find_packet():
        packets.append(reader.packet())
    return tuple(packets)


def _written(packet: CertPacket | PublicKeyPacket) -> str:
    if isinstance(packet, PublicKeyPacket):
        return f"[pubkey {packet.name}]\n{_base64(packet.key)}\n[end]\n"
    header = _INDENT.join((packet.subject, packet.name, packet.key, _base64(packet.value)))
    return f"[{packet.kind} {header}]\n{_base64(packet.signature)}\n[end]\n"


def _base64(data: bytes) -> str:
    text = binascii.b2a_base64(data, newline=False).decode()
    return "\n".join(text[at : at + _WIDTH] for at in range(0, len(text), _WIDTH))


def _check_size(data: bytes) -> None:
    if len(data) > MAX_PACKET_TEXT:
        message = _("packets may take at most {limit} bytes at once").format(limit=MAX_PACKET_TEXT)
        hint = _("pass them in smaller batches")
        raise InputError(error("limit-exceeded", message, hint, offset=MAX_PACKET_TEXT))


@attrs.define
class _PacketReader:
    text: str
    at: int = 0

    def find_packet(self) -> bool:
        found = _START.search(self.text, self.at)
        self.at = found.start() if found else len(self.text)
        return found is not None

    def packet(self) -> CertPacket | PublicKeyPacket:
        header = _HEADER.match(self.text, self.at)
        if header is None:
            raise self._malformed(_("a packet should begin here"), self.at)
        body_end = self.text.find("[", header.end())
        end = _END.match(self.text, body_end) if header[3] and body_end >= 0 else None
        if end is None:
            message = _("the packet that begins here breaks off before its [end]")
            hint = _("check that the packet was copied whole")
            raise InputError(error("truncated-packet", message, hint, line=self._line(self.at)))
        keyword = header[1].lower()
        if keyword != "pubkey" and keyword not in list(CertKind):
            message = _("'{keyword}' is not a kind of cert or public key packet")
            hint = _("pass only mcert, fcert, rcert and pubkey packets")
            message = message.format(keyword=visible(keyword[:80]))
            raise InputError(error("unknown-packet", message, hint, line=self._line(self.at)))
        self.at, header_end = header.span(2)
        body = self._decoded(header.end(), body_end)
        packet: CertPacket | PublicKeyPacket
        if keyword == "pubkey":
            packet = PublicKeyPacket(self._field(header_end, _wire_name), body)
            if extra := _START.search(self.text, self.at, header_end):
                raise self._miscounted(extra.start())
        else:
            subject = self._field(header_end, checked_id)
            name, key = self._field(header_end, _wire_name), self._field(header_end, _wire_name)
            value = self._decoded(self.at, header_end)
            packet = CertPacket(subject, name, key, value, body, CertKind(keyword))
        self.at = end.end()
        return packet

    def _field(self, end: int, checked: Callable[[str], str]) -> str:
        found = _FIELD.match(self.text, self.at, end)
        if found is None or not found[1]:
            raise self._miscounted(end)
        self.at = found.end()
        try:
            return checked(found[1])
        except InputError as cause:
            raise InputError(attrs.evolve(cause.problems[0], line=self._line(self.at))) from None

    def _decoded(self, start: int, end: int) -> bytes:
        if stray := _NOT_BASE64.search(self.text, start, end):
            raise self._malformed(_("this is not valid base64"), stray.start())
        written = self.text[start:end]
        digits = written.encode().translate(None, _BLANK.encode())
        with contextlib.suppress(binascii.Error):
            data = binascii.a2b_base64(digits, strict_mode=True)
            if len(digits) == (len(data) + 2) // 3 * 4:  # Some Pythons accept surplus padding.
                return data
        raise self._malformed(_("this is not valid base64"), start + len(written.rstrip(_BLANK)))

    def _miscounted(self, at: int) -> InputError:
        return self._malformed(_("the packet has a field too many or too few"), at)

    def _malformed(self, message: str, at: int) -> InputError:
        hint = _("check that the packet was copied whole")
        return InputError(error("malformed-packet", message, hint, line=self._line(at)))

    def _line(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1
