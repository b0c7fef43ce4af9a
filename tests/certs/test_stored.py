"""What an earlier release wrote stays readable. Never regenerate these fixtures: add to them."""

import gzip
from pathlib import Path

from i18npath.certs import CertPacket, PublicKeyPacket, RenameCert, read_packets, write_packets

FIXTURES = Path(__file__).parents[1] / "fixtures"
RENAMES = (FIXTURES / "rename-cert-1.gz").read_bytes()
PACKETS = (FIXTURES / "packets-1.txt").read_bytes()
ID = "095e136cd6e47e3519869fb0f07dcce183780b6e"
KEY = "xn--jrgen-kva@example.com"


def test_a_stored_rename_cert_is_read_though_its_text_fits_both_forms():
    cert = RenameCert.from_value(RENAMES)
    assert cert == RenameCert(ID, [("my file", "Grüße 1/日本.txt")])
    assert gzip.decompress(cert.to_value()) == gzip.decompress(RENAMES)


def test_stored_packets_are_read_and_written_alike():
    packets = (
        PublicKeyPacket(KEY, b"key"),
        CertPacket(ID, "rename", KEY, RENAMES, b"signature"),
    )
    assert read_packets(PACKETS) == packets
    assert write_packets(packets) == PACKETS
