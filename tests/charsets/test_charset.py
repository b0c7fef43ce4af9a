import hashlib
import json
import sys
from pathlib import Path

import pytest

from i18npath.charsets import _codecs, lookup_charset
from i18npath.charsets._charset import codec_of
from i18npath.charsets._lookup import registry
from tests.trees import refusal

PINNED = Path(__file__).parent.parent / "fixtures/charset-digests.json"
WITHOUT_ICU = [name for name, row in registry()["charsets"].items() if row[0] != "icu"]


def table_digest(name):
    """Digest how every character of planes 0 and 2 is written, and how all that is read."""
    codec = codec_of(lookup_charset(name))
    digest = hashlib.sha256()
    for byte in range(256):
        try:
            digest.update(_codecs.decoder(codec)(bytes([byte]), True).encode())
        except UnicodeError:
            digest.update(b"\xff")
    if codec.kind in ("python", "cp932"):
        text = "".join(
            map(chr, [*range(32, 0xD800), *range(0xE000, 0x10000), *range(2 << 16, 3 << 16)])
        )
        data = text.encode(codec.source, "ignore")
        pairs = b"".join(bytes([a, b, 10]) for a in range(128, 256) for b in range(48, 256))
        digest.update(data + (data + pairs).decode(codec.source, "ignore").encode())
    return digest.hexdigest()[:16]


def test_no_table_has_moved_since_the_release():
    """An id must not depend on the Python version. This pins; the compat tests judge."""
    pinned = json.loads(PINNED.read_text())
    assert {name: table_digest(name) for name in WITHOUT_ICU} == pinned["tables"]
    aliases = json.dumps(registry()["aliases"], sort_keys=True).encode()
    assert hashlib.sha256(aliases).hexdigest()[:16] == pinned["aliases"]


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
