"""Our conversions beside iconv, dos2unix and sha1sum."""

import os
import random
import shutil
import sys
import sysconfig

import pytest

from i18npath import InputError, LineEnd
from i18npath.charsets import codec_of, iconv_difference, lookup_charset
from i18npath.charsets._additions import added_characters
from i18npath.charsets._charset import registry
from i18npath.contents import Conversion, LineRule
from tests.programs import i18npath, needs, run

SINGLE_BYTE = [
    name
    for name in registry()["charsets"]
    if name.startswith(("ISO-8859", "ISO646", "KOI8", "CP125", "ARMSCII", "GEORGIAN", "VISCII"))
    and name not in ("CP1255", "CP1258")  # iconv composes these two as it reads.
] + [f"IBM{page}" for page in (437, 850, 852, 866, "037", 500, 1047, 1140, 1141, 1147, 1148)]
TEXTS = {
    "日本語のソース、表示。\nかな\n": "CP932 EUC-JP ISO-2022-JP ISO-2022-JP-2 EUC-JISX0213 SJIS",
    "中文字\n人\n": "BIG5 BIG5-HKSCS GBK GB2312 GB18030 CP950 EUC-TW",
    "한국어\n글\n": "EUC-KR CP949 JOHAB ISO-2022-KR",
    "é 日本 😀\nb\n": "UTF-7 UTF-16 UTF-16LE UTF-16BE UTF-32 UTF-32BE GB18030",
}


def iconv(data, source, target, *options):
    return run("iconv", *options, "-f", source, "-t", target, input=data, check=False).stdout


def readable(charset, codes):
    """Map each code that we can read to its text."""
    found = {}
    for code in codes:
        try:
            found[code] = charset.decode(code)
        except InputError:
            continue
    return found


@needs("iconv")
@pytest.mark.parametrize("name", SINGLE_BYTE)
def test_every_byte_agrees_with_iconv(name):
    charset = lookup_charset(name)
    windows_only = added_characters(name) if codec_of(charset).additions else {}
    codes = (code for byte in range(256) if (code := bytes([byte])) not in windows_only)
    text = "".join(readable(charset, codes).values())
    assert iconv(bytes(range(256)), name, "UTF-8", "-c").decode() == text
    assert iconv(text.encode(), "UTF-8", name) == charset.encode(text)


@needs("iconv")
def test_every_cp932_character_is_written_as_iconv_and_windows_write_it():
    charset = lookup_charset("CP932")
    codes = readable(charset, (bytes([a, b]) for a in range(0x81, 0xFD) for b in range(0x40, 0xFD)))
    codes = {code: text for code, text in codes.items() if len(text) == 1}
    text = "".join(codes.values())
    assert iconv(b"".join(codes), "CP932", "UTF-8").decode() == text
    assert iconv(text.encode(), "UTF-8", "CP932") == charset.encode(text)


@needs("iconv")
@pytest.mark.parametrize(
    ("text", "name"), [(text, name) for text, names in TEXTS.items() for name in names.split()]
)
def test_texts_pass_both_ways_between_iconv_and_us(text, name):
    if name == "EUC-TW":
        pytest.importorskip("icu", reason="PyICU is not installed")
    conversion, theirs = Conversion(name), iconv(text.encode(), "UTF-8", name)
    assert b"".join(conversion.to_internal([theirs])) == text.encode()
    ours = b"".join(conversion.to_external([text.encode()]))
    assert iconv(ours, name, "UTF-8") == text.encode()
    # The place of ISO-2022-KR's opening escape is free; iconv follows the machine's byte order.
    assert ours == theirs or name == "ISO-2022-KR" or sys.byteorder == "big"


@pytest.mark.parametrize("page", [936, 949, 950, 874, 1250, 1251, 1252, 1254, 1258])
def test_every_added_code_is_read_as_icu_reads_windows_page(page):
    icu = pytest.importorskip("icu", reason="PyICU is not installed")
    added = added_characters(lookup_charset(f"cp{page}").name)
    theirs = icu.UnicodeString(b"".join(added), f"windows-{page}", "strict")
    assert str(theirs) == "".join(added.values())


@needs("iconv")
def test_every_character_of_eucjp_ms_passes_as_in_iconv():
    charset, high = lookup_charset("EUC-JP-MS"), range(0xA1, 0xFF)
    pairs = [bytes([lead, trail]) for lead in [0x8E, *high] for trail in high]
    codes = readable(charset, [*pairs, *(b"\x8f" + pair for pair in pairs)])
    text = "".join(codes.values())
    assert len(text) > 15_000
    assert iconv(b"".join(codes), "EUC-JP-MS", "UTF-8").decode() == text
    assert iconv(text.encode(), "UTF-8", "EUC-JP-MS") == charset.encode(text)


@needs("iconv")
@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("BIG5", "A145 A1E3 A244 A440 41"),
        ("CP950", "C6A1 A145"),
        ("SHIFT_JIS", "5C 7E 955C"),
        ("CP1258", "61EC 62EC 61"),
        ("EUC-KR", "A4D4A4A1A4BFA4A2 B0A1"),
        ("CP932", "5C 8160"),
    ],
)
def test_a_warning_comes_exactly_where_iconv_reads_other_text(name, codes):
    charset = lookup_charset(name)
    for code in map(bytes.fromhex, codes.split()):
        text = charset.decode(code)
        differs = iconv(code, name, "UTF-8").decode() != text
        assert (iconv_difference(charset, text) is not None) == differs


@needs("dos2unix", "unix2dos", "mac2unix")
@pytest.mark.parametrize("seed", range(10))
def test_line_ends_agree_with_dos2unix(seed):
    choose = random.Random(seed).choices
    data = b"".join(choose([b"word ", b"\xe9", b"\r\n", b"\n", b"x\ry", b"\f", b"\x85"], k=2000))
    dos_to_unix = run("dos2unix", input=data).stdout
    assert b"".join(Conversion(None, LineEnd.LF, LineRule.GIT).to_internal([data])) == dos_to_unix
    internal = b"".join(Conversion(None, LineEnd.LF).to_internal([data]))
    assert internal == run("mac2unix", input=dos_to_unix).stdout
    for program, lineend in (("unix2dos", LineEnd.CRLF), ("unix2mac", LineEnd.CR)):
        ours = b"".join(Conversion(None, lineend).to_external([internal]))
        assert ours == run(program, input=internal).stdout


@needs("sha1sum")
def test_sha1sum_accepts_the_manifest_of_pythons_library(tmp_path):
    def links_and_packages(directory, names):
        return [
            name
            for name in names
            if name in ("site-packages", "__pycache__")
            or os.path.islink(os.path.join(directory, name))
        ]

    root = shutil.copytree(
        sysconfig.get_path("stdlib"), tmp_path / "lib", ignore=links_and_packages
    )
    manifest = i18npath("manifest", root).stdout
    assert manifest.count(b"\n") == sum(len(files) for _root, _dirs, files in os.walk(root)) > 500
    run("sha1sum", "--check", "--strict", "--quiet", input=manifest, cwd=root)
    shutil.rmtree(root)
