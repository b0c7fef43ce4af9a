"""Whatever the input, a parser gives a sound result or raises our own error."""

import gzip

from hypothesis import given
from hypothesis import strategies as st

from i18npath import certs
from i18npath.charsets import Environment
from tests.certs.test_packets import ID, TEXT
from tests.fuzz.test_net import CHARSETS, NAMES, soup
from tests.net.refusals import accepted


@st.composite
def damaged(draw, data):
    start = draw(st.integers(0, len(data)))
    end = draw(st.integers(start, min(len(data), start + 45)))
    patch = draw(st.binary(max_size=4) | st.sampled_from([b"[", b"]", b" ", b"=", b"[end]"]))
    return data[:start] + patch + data[end:]


@given(NAMES)
def test_names(name):
    accepted(certs.decode_name, name)
    if encoded := accepted(certs.encode_name, name):
        assert certs.encode_name(certs.decode_name(encoded)) == encoded
        assert certs.PublicKeyPacket(encoded, b"").name == encoded


@given(st.binary(), CHARSETS)
def test_values(value, charset):
    values = certs.ValueConverter(Environment(charset))
    accepted(values.to_external, "note", value)
    assert "\r" not in (accepted(values.to_internal, "note", value) or b"").decode()


@given(damaged(TEXT.encode()) | st.binary())
def test_packets(data):
    if packets := accepted(certs.read_packets, data):
        assert certs.read_packets(certs.write_packets(packets)) == packets


@given(
    damaged(certs.RenameCert(ID, [("a b", "c")]).to_value())
    | soup(*"ab \n\n\n/.", "a b\n").map(
        lambda body: gzip.compress(f"{ID}\n{body}\n".encode(errors="surrogatepass"), mtime=0)
    ),
    st.sampled_from([None, " ", "\n"]),
)
def test_rename_certs(value, delimiter):
    if cert := accepted(certs.RenameCert.from_value, value, delimiter=delimiter):
        assert certs.RenameCert.from_value(cert.to_value()) == cert
