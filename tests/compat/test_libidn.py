"""Nameprep and hosts beside GNU libidn and libidn2. The scripts cover every code point."""

import itertools
import random
import sys

import pytest

from i18npath.certs import encode_name
from i18npath.net import Idna, decode_host, encode_host, nameprep
from scripts import compare_hosts, compare_nameprep
from tests.net.refusals import accepted
from tests.programs import needs, run

UTF_8 = {"CHARSET": "UTF-8", "LC_ALL": "C.UTF-8"}
HOSTS = [
    *("Bücher.example", "maß.example", "βόλος.example", "☃.example", "日本語。ＪＰ", "a_b.example"),
    *("עברית.example", "aעברית.example", "نامه\u200cای.example", "a\u200db.example", "-ü.example"),
    *("\u0301a.example", "ab--ü.example", "ü" * 57, "ü" * 58, "a" * 64, "xn--bcher-kva.example"),
]


def sample():
    chosen = random.Random(3491)
    dense = [
        *range(1, 0x600),
        *range(0x10A0, 0x1100),
        *range(0x13A0, 0x1400),
        *range(0x2100, 0x2190),
    ]
    sparse = chosen.sample(range(0x600, 0x30000), 4000) + chosen.sample(
        range(1, sys.maxunicode), 500
    )
    return map(chr, dense + sparse)


def program(*command):
    done = run(*command, check=False, env=UTF_8)
    return done.stdout.decode().removesuffix("\n") if done.returncode == 0 else None


@needs("idn")
@pytest.mark.parametrize("query", [False, True])
def test_nameprep_agrees_on_a_sample_of_code_points(query):
    libidn = compare_nameprep.Libidn()
    for char, setting in itertools.product(sample(), compare_nameprep.SETTINGS.values()):
        text = setting.format(char)
        assert compare_nameprep.ours(text, query) == libidn.nameprep(text, query), ascii(text)


@needs("idn")
def test_nameprep_agrees_on_every_short_mixture_of_directions():
    libidn = compare_nameprep.Libidn()
    # L, R, AL, both kinds of digit, a neutral, a mark, one that is dropped, two that expand.
    for letters in itertools.product("a\u05d0\u06271\u0661-\u0301\u00ad\ufb1d\u2122", repeat=4):
        text = "".join(letters)
        assert compare_nameprep.ours(text, False) == libidn.nameprep(text, False), ascii(text)


@needs("idn")
def test_a_mark_blocks_composition_as_unicodes_fifth_corrigendum_says_and_libidn_does_not():
    text = "\u0b47\u0300\u0b3e"
    assert nameprep(text) == text
    assert program("idn", "--quiet", "--stringprep", text) == "\u0b4b\u0300"


@needs("idn")
@pytest.mark.parametrize("host", HOSTS)
def test_idna_2003_agrees_with_idn(host):
    expected = program("idn", "--quiet", "--no-tld", "--", host)
    assert accepted(encode_host, host, idna=Idna.V2003) == expected


@needs("idn")
@pytest.mark.parametrize("name", ["Ⴀ", "Ꭰ", "Straße", "ǅ", "てすと", "한국어", "ü_ü"])
def test_cert_names_agree_with_idn(name):
    assert encode_name(name) == program("idn", "--quiet", "--no-tld", name)


@needs("idn2")
@pytest.mark.parametrize("host", [*HOSTS, "-a.example"])
def test_hosts_agree_with_idn2(host):
    expected = program("idn2", "--quiet", "--", host)
    assert accepted(encode_host, host) == expected
    if expected:
        assert decode_host(expected) == program("idn2", "--quiet", "--decode", "--", expected)


@needs("idn2")
def test_each_difference_from_libidn2_on_a_sample_has_its_reason():
    libidn2 = compare_hosts.Libidn2()
    for char, setting in itertools.product(sample(), compare_hosts.SETTINGS):
        host = setting.format(char)
        reason = compare_hosts.difference(char, compare_hosts.ours(host), libidn2.lookup(host))
        assert reason != compare_hosts.UNEXPLAINED, ascii(host)
