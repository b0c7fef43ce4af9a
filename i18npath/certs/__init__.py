"""Certs and keys: their names, their values and the packets that carry them."""

from i18npath.certs._names import decode_name, encode_name
from i18npath.certs._packets import (
    CertKind,
    CertPacket,
    PublicKeyPacket,
    read_packets,
    write_packets,
)
from i18npath.certs._renames import RenameCert
from i18npath.certs._values import ValueConverter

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
