import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.certs import CertKind, CertPacket, PublicKeyPacket, read_packets, write_packets
from i18npath.certs._packets import MAX_PACKET_TEXT
from tests.net.refusals import problem_of, refused

ID = "095e136cd6e47e3519869fb0f07dcce183780b6e"
TEXT = f"""\
[mcert {ID}
       xn--bcher-kva
       Tester@Example.com
       Zm9vYmFy]
Zm9v
[end]
[pubkey xn--jrgen-kva@example.com]
Zm9vYg==
[end]
"""
PACKETS = (
    CertPacket(ID, "xn--bcher-kva", "Tester@Example.com", b"foobar", b"foo"),
    PublicKeyPacket("xn--jrgen-kva@example.com", b"foob"),
)
NAMES = st.text("aZ09-.@_+=", min_size=1, max_size=12)
OCTETS = st.binary(max_size=200)
ANY_PACKET = st.builds(PublicKeyPacket, NAMES, OCTETS) | st.builds(
    CertPacket, st.just(ID), NAMES, NAMES, OCTETS, OCTETS, st.sampled_from(CertKind)
)


def test_monotones_layout_goes_both_ways_with_names_as_they_stand():
    assert read_packets(TEXT.encode()) == PACKETS
    assert write_packets(PACKETS) == TEXT.encode()


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "  \n\n").encode(),
        TEXT.replace("\n", " ").encode(),
        TEXT.replace("Zm9vYmFy", "Zm9vY\nmFy").rstrip().encode(),
        TEXT.replace(ID, ID.upper()).replace("mcert", "MCERT").replace("end", "End").encode(),
    ],
    ids=["CRLF", "BOM", "UTF-16", "blanks", "one line", "wrapped", "capitals"],
)
def test_packets_as_people_save_them(saved):
    assert read_packets(saved) == PACKETS


def test_a_packet_cut_anywhere_is_refused_with_its_first_line():
    second = TEXT.index("[pubkey")
    for cut in range(second + 1, len(TEXT) - 1):
        problem = problem_of(read_packets, TEXT[:cut].encode())
        assert (problem.code, problem.line) == ("truncated-packet", 7)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Zm9v\n[end]\n", "Zm9v\n", ("truncated-packet", 1)),
        ("[pubkey", "hello\n[pubkey", ("malformed-packet", 7)),
        ("[pubkey", "[privkey", ("unknown-packet", 7)),
        ("Zm9vYg==", "Zm9vYg=", ("malformed-packet", 8)),
        ("Zm9vYg==", "Zm9v==", ("malformed-packet", 8)),
        ("Zm9vYmFy", "Zm9v\n*mFy", ("malformed-packet", 5)),
        ("example.com]", "example.com b]", ("malformed-packet", 7)),
        (" xn--jrgen-kva@example.com", "", ("malformed-packet", 7)),
        ("pubkey ", "pubkey-", ("unknown-packet", 7)),
        ("xn--bcher-kva", "bücher", ("unencoded-name", 2)),
        (ID, ID[1:], ("invalid-id", 1)),
    ],
)
def test_a_damaged_packet_is_refused_with_its_line(old, new, expected):
    problem = problem_of(read_packets, TEXT.replace(old, new).encode())
    assert (problem.code, problem.line) == expected


@pytest.mark.parametrize("name", ["", "a b", "a]\n[end]", "ü", "a\n"])
def test_a_name_that_would_break_the_packet_is_never_written(name):
    assert refused(PublicKeyPacket, name, b"")[0] == "unencoded-name"


def test_too_much_is_refused_unread():
    assert refused(read_packets, bytes(MAX_PACKET_TEXT + 1)) == ("limit-exceeded", MAX_PACKET_TEXT)


@given(st.lists(ANY_PACKET, max_size=4))
def test_round_trip(packets):
    assert list(read_packets(write_packets(packets))) == packets
