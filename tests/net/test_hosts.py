import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import Idna, decode_host, encode_host
from tests.net.refusals import problem_of, refused
from tests.programs import run

LABELS = st.text("abzäöüéж日本", min_size=1, max_size=10)


@pytest.mark.parametrize(
    ("idna", "expected"), [(Idna.V2008, "xn--ma-hia.example"), (Idna.V2003, "mass.example")]
)
def test_sharp_s_depends_on_the_version_and_draws_a_warning(idna, expected):
    warnings = []
    assert encode_host("maß.example", idna=idna, report=warnings.append) == expected
    [warning] = warnings
    assert warning.code == "idna-disagreement"
    assert "xn--ma-hia.example" in warning.message
    assert "mass.example" in warning.message


@pytest.mark.parametrize("idna", Idna)
@pytest.mark.parametrize("host", ["xn--n3h.net", "xn--ma-hia.example"])
def test_the_ascii_form_that_the_warning_advises_passes_under_either_version(host, idna):
    assert encode_host(host.upper(), idna=idna, report=pytest.fail) == host


def test_a_symbol_is_refused_with_a_hint_and_allowed_by_2003():
    assert "--idna 2003" in problem_of(encode_host, "☃.example").hint
    assert "--idna 2003" in problem_of(decode_host, "xn--n3h.example").hint
    assert encode_host("☃.example", idna=Idna.V2003) == "xn--n3h.example"
    assert decode_host("xn--n3h.example", idna=Idna.V2003) == "☃.example"


@pytest.mark.parametrize("idna", Idna)
@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("Bücher.Example.", "xn--bcher-kva.example."),
        ("bu\u0308cher。example", "xn--bcher-kva.example"),
        ("XN--BCHER-KVA.example", "xn--bcher-kva.example"),
        ("_dmarc.r3---sn.example", "_dmarc.r3---sn.example"),
        ("192.0.2.1", "192.0.2.1"),
    ],
)
def test_where_the_versions_agree_there_is_no_warning(host, expected, idna):
    assert encode_host(host, idna=idna, report=pytest.fail) == expected


@pytest.mark.parametrize("idna", Idna)
@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("", ("empty-label", 0)),
        ("a..b", ("empty-label", 2)),
        ("a.\u00ad.b", ("empty-label", 2)),
        ("a b.example", ("prohibited-character", 1)),
        ("a.b/c", ("prohibited-character", 3)),
        ("www." + "a" * 64, ("label-too-long", 4)),
        ("www." + "ü" * 58, ("label-too-long", 4)),
        ("www.xn--bcher-kv", ("invalid-punycode", 14)),
        ("www.xn--abc-", ("invalid-punycode", 4)),
        ("a." * 127 + "a", ("limit-exceeded", 253)),
        pytest.param("ü" * 1_000_000, ("limit-exceeded", 1024), id="huge"),
    ],
)
def test_a_bad_host_is_refused_with_its_position(host, expected, idna):
    assert refused(encode_host, host, idna=idna) == expected
    assert refused(decode_host, host, idna=idna) == expected


@pytest.mark.parametrize("idna", Idna)
@pytest.mark.parametrize("char", "\uff0f\uff20\u2100\u2024\u00a0")
def test_mapping_cannot_produce_a_delimiter(char, idna):
    assert refused(encode_host, f"ü{char}b.example", idna=idna)[1] in (0, 1)


def test_an_ascii_host_does_not_load_the_tables():
    code = "import sys, i18npath.net as n; n.encode_host('a.example'); print('idna' in sys.modules)"
    assert run(sys.executable, "-c", code).stdout.strip() == b"False"


@given(st.lists(LABELS, min_size=1, max_size=4).map(".".join), st.sampled_from(Idna))
def test_round_trip(host, idna):
    encoded = encode_host(host, idna=idna)
    assert encoded.isascii()
    assert decode_host(encoded, idna=idna) == host
    assert encode_host(encoded, idna=idna) == encoded
