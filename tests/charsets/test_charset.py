import codecs
import hashlib
import json
import random
import re
import sys
from pathlib import Path

import pytest

from i18npath.charsets import _codecs, decoder, encoder, lookup_charset
from i18npath.charsets._additions import added_characters, data_file
from i18npath.charsets._charset import codec_of, registry
from tests.trees import codes, refusal

PINNED = Path(__file__).parent.parent / "fixtures/charset-digests.json"
ALL = "".join(map(chr, [*range(32, 0xD800), *range(0xE000, 0x10000), *range(2 << 16, 3 << 16)]))
PAIRS = b"".join(bytes([a, b, 10]) for a in range(128, 256) for b in range(48, 256))
# What the release made of the spellings that have a charset of their own now, or that it lacked.
RELEASED_AS = {"CP51932": "EUC-JP", "CP50220": "ISO-2022-JP"}
LATER_SPELLINGS = (
    r"(?!ms(874|9|13))(win|ms|xcp)\d{3,4}|.*50221|eucjp(ms|open|win)|ucs[24](.ebom)?|utf8withbom"
)


def table_digest(name):
    """Digest how every character of planes 0 and 2 is written, and how all that is read.

    The additions are left out: they are asked only where the base table refuses.
    """
    codec = codec_of(lookup_charset(name))._replace(additions="")
    digest = hashlib.sha256()
    for byte in range(256):
        try:
            digest.update(_codecs.decoder(codec)(bytes([byte]), True).encode())
        except UnicodeError:
            digest.update(b"\xff")
    if codec.kind == "charmap":
        known = set(codec.source) - {"\ufffe"}
        data = _codecs.encoder(codec)("".join(sorted(known - set(map(chr, range(32))))), True)
        text = codecs.charmap_decode(data + PAIRS, "ignore", codec.source)[0]
        digest.update(data + text.encode())
    elif codec.kind in ("python", "cp932"):
        data = ALL.encode(codec.source, "ignore")
        digest.update(data + (data + PAIRS).decode(codec.source, "ignore").encode())
    return digest.hexdigest()[:16]


def test_no_table_has_moved_since_the_release():
    """An id must not depend on the Python version. This pins; the compat tests judge."""
    pinned = json.loads(PINNED.read_text())
    assert {name: table_digest(name) for name in pinned["tables"]} == pinned["tables"]
    aliases = {
        spelling: RELEASED_AS.get(name, name)
        for spelling, name in registry()["aliases"].items()
        if not re.fullmatch(LATER_SPELLINGS, spelling)
    }
    listing = json.dumps(aliases, sort_keys=True).encode()
    assert hashlib.sha256(listing).hexdigest()[:16] == pinned["aliases"]


@pytest.mark.parametrize(("name", "base"), RELEASED_AS.items())
def test_a_charset_that_outgrew_its_base_reads_and_writes_as_before(name, base):
    codec = codec_of(lookup_charset(base)).source
    text = ALL.encode(codec, "ignore").decode(codec, "ignore")
    assert lookup_charset(name).encode(text) == text.encode(codec)
    assert lookup_charset(name).decode(text.encode(codec)) == text


@pytest.mark.parametrize("name", data_file("additions"))
def test_every_added_code_is_read_and_its_character_can_be_written(name):
    charset, added = lookup_charset(name), added_characters(name)
    data, text = b"".join(added), "".join(added.values())
    assert charset.decode(b"\x1b$B" + data if name == "CP50220" else data) == text
    assert charset.decode(charset.encode(text)) == text


@pytest.mark.parametrize("name", ["CP874", "CP932", *(f"CP{n}" for n in range(1250, 1259))])
def test_a_windows_page_reads_every_single_byte(name):
    leads = [*range(0x81, 0xA0), *range(0xE0, 0xFD)] if name == "CP932" else []
    data = bytes(byte for byte in range(256) if byte not in leads)
    assert lookup_charset(name).encode(lookup_charset(name).decode(data)) == data


@pytest.mark.parametrize(
    ("name", "code", "text"),
    [
        ("CP936", "80 41 80", "€A€"),
        ("CP936", "AA A1 FF", "\ue000\uf8f5"),
        ("Big5", "F9 D8", "裏"),
        ("Big5-HKSCS", "87 7A", "㡵"),
        ("EUC-KR", "A4 D4 41 A4 D4 A4 D4", "\u3164A\u3164\u3164"),
        ("EUC-JP-MS", "AD A1 A1 C1 AD E2 8F F4 AE F5 A1", "①～№炻\ue000"),
        ("CP1252", "81 9D", "\x81\x9d"),
        ("CP1255", "CA", "\u05ba"),
        ("CP950", "FA 40", "\ue000"),
        ("CP51932", "AD A1 FC E2", "①髙"),
        ("CP50220", "61 1B 24 42 2D 21 24 22 7C 62 1B 28 49 31 1B 28 42", "a①あ髙ｱ"),
        ("PalmOS", "9B", "\x9b"),
    ],
)
def test_codes_beyond_pythons_tables_pass_both_ways_however_they_are_cut(name, code, text):
    charset, data = lookup_charset(name), bytes.fromhex(code)
    assert (charset.decode(data), charset.encode(text)) == (text, data)
    read, write = decoder(charset).decode, encoder(charset).encode
    assert "".join(read(bytes([byte])) for byte in data) + read(b"", True) == text
    assert b"".join(map(write, text)) + write("", True) == data


def test_a_refusal_after_an_added_code_has_its_own_place():
    assert refusal(lookup_charset("GBK").decode, b"\x80\n\x81 ")[0].offset == 2
    for name, text in [("CP1252", "\x81\n\x81あ"), ("CP50220", "①\n①é")]:
        [problem] = refusal(lookup_charset(name).encode, text)
        assert (problem.line, f"U+{ord(text[-1]):04X}" in problem.message) == (2, True)


@pytest.mark.parametrize("seed", range(12))
def test_utf7_in_pieces_is_pythons_in_one(seed):
    rng = random.Random(seed)
    runs = ["+", "-", "a", " ", "~", "\\", "/", "é", "😀", "日😀" * 1500, "😀" * 1100]
    text = "".join(rng.choices(runs, k=30))
    data, charset = text.encode("utf-7"), lookup_charset("UTF-7")
    for whole, convert, expected in [
        (text, encoder(charset).encode, data),
        (data, decoder(charset).decode, text),
    ]:
        found, at = expected[:0], 0
        while at < len(whole):
            found += convert(whole[at : (at := at + rng.choice([1, 1, 2, 7, 900]))])
        assert found + convert(whole[:0], True) == expected


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("CP932", "髙ⅰ～", "FB FC FA 40 81 60"),
        ("IBM037", "A[^\x85\n", "C1 BA B0 15 25"),
        ("IBM1047", "A[^\x85\n", "C1 AD 5F 15 25"),
        ("ISO646-DE", "Größe", "47 72 7C 7E 65"),
        ("ISO-2022-JP", "aあ", "61 1B 24 42 24 22 1B 28 42"),
        ("UTF-16", "a", "FF FE 61 00"),
        ("UTF-32", "a", "FF FE 00 00 61 00 00 00"),
        ("UTF-8-BOM", "a", "EF BB BF 61"),
    ],
)
def test_known_codes(name, text, code):
    charset = lookup_charset(name)
    assert charset.encode(text) == bytes.fromhex(code)
    assert charset.decode(bytes.fromhex(code)) == text


@pytest.mark.parametrize(
    ("name", "char"),
    [("Shift_JIS", "¥"), ("EUC-JP", "¥"), ("ISO646-DE", "["), ("CP932", "〜"), ("UTF-8", "\ud800")],
)
def test_a_character_that_would_come_back_as_another_is_refused(name, char):
    [problem] = refusal(lookup_charset(name).encode, f"one\ntwo {char}")
    assert f"U+{ord(char):04X}" in problem.message
    assert problem.line == 2


def test_an_icu_charset_converts_and_never_substitutes():
    pytest.importorskip("icu", reason="PyICU is not installed")
    charset = lookup_charset("EUC-TW")
    assert charset.decode(b"\xc4\xe3\xc5\xc6") == "中文"
    assert charset.encode("中文") == b"\xc4\xe3\xc5\xc6"
    assert "U+D55C" in refusal(charset.encode, "中한文")[0].message
    assert refusal(charset.decode, b"ab\xff")[0].offset == 2


def test_without_icu_its_charsets_say_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu", None)
    [problem] = refusal(lookup_charset("EUC-TW").decode, b"a")
    assert (problem.code, "`icu` extra" in problem.hint) == ("needs-icu", True)


def test_cp932_writes_no_character_that_reads_back_as_another():
    cp932 = lookup_charset("CP932")
    for char in map(chr, range(0x10000)):
        if data := char.encode("cp932", "ignore"):
            if data.decode("cp932") == char:
                assert cp932.encode(char).decode("cp932") == char
            else:
                assert codes(refusal(cp932.encode, char)) == ["unencodable-text"]
