"""Certs and keys: their names, their values and the packets that carry them."""

from i18npath.certs._packets import (
    CertKind,
    CertPacket,
    PublicKeyPacket,
    read_packets,
    write_packets,
)
from i18npath.certs._renames import RenameCert
from i18npath.certs._text import ValueConverter, decode_name, encode_name

__all__ = [
    "CertKind",
    "CertPacket",
    "PublicKeyPacket",
    "RenameCert",
    "ValueConverter",
    "decode_name",
    "encode_name",
    "read_packets",
    "write_packets",
]
