import hashlib
import importlib.resources
import runpy
import unicodedata
from pathlib import Path

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.portability import Folding, Profile, Tailoring, _unicode, lookup_profile
from i18npath.portability._profiles._folding import loose_key
from i18npath.portability._profiles._targets import PROFILES

SYSTEMS = {"ntfs", "exfat", "zfs-ci", "zfs-formD", "zfs-ci-formD", "hfs+", "ext4-casefold", "apfs"}
CASELESS = SYSTEMS - {"zfs-formD"}
FULL = {"ext4-casefold", "apfs"}
ZFS_CI = {"zfs-ci", "zfs-ci-formD"}
TABLE = importlib.resources.files("i18npath.portability") / "unicode.json"


@pytest.mark.parametrize(
    ("one", "other", "systems"),
    [
        ("A", "a", CASELESS),
        ("É", "é", CASELESS),
        ("Σ", "σ", CASELESS),
        ("İ", "i", set()),
        ("ı", "i", ZFS_CI),
        ("é", "e\u0301", {"zfs-formD", "zfs-ci-formD", "hfs+", *FULL}),
        ("ß", "ss", FULL),
        ("ß", "ẞ", FULL),
        ("\u212a", "k", {"zfs-ci-formD", *FULL}),
        ("ς", "σ", CASELESS - {"ntfs", "hfs+"}),
        ("\u10a0", "\u2d00", CASELESS - {"hfs+"}),
        ("\u10a0", "\u10d0", {"hfs+"}),
        ("\u10d0", "\u1c90", FULL),
        ("\u13a0", "\uab70", FULL),
        ("\U00010400", "\U00010428", ZFS_CI | FULL),
        ("a\u200cb", "ab", {"hfs+", "ext4-casefold"}),
        ("a\xadb", "ab", {"ext4-casefold"}),
        # Unicode 14 has the first pair, 15 the mark, and only 16 the composite.
        ("\u2c2f", "\u2c5f", {"apfs"}),
        ("a\U0001e08f\u0323", "a\u0323\U0001e08f", {"apfs"}),
        ("\U000105d2\u0307", "\U000105c9", set()),
    ],
)
def test_pair_collides_on_exactly_these_systems(one, other, systems):
    keys = {name: lookup_profile(name).key for name in SYSTEMS}
    assert {name for name, key in keys.items() if key(one) == key(other)} == systems


@pytest.mark.parametrize("system", ["ntfs", "apfs", "hfs+", "ext4-casefold", *sorted(ZFS_CI)])
@pytest.mark.parametrize(
    ("tailoring", "classes"), [("turkic", [{"I", "ı"}, {"İ", "i"}]), ("neutral", [set("IıİIi")])]
)
def test_tailorings_group_the_four_letters(system, tailoring, classes):
    key = attrs.evolve(lookup_profile(system), tailoring=tailoring).key
    for letters in classes:
        assert {c for c in "Iıİi" if key(f"X{c}") == key(f"x{min(letters)}")} == letters


@pytest.mark.parametrize("tailoring", Tailoring)
def test_tailoring_keeps_canonical_equivalents_together(tailoring):
    key = attrs.evolve(lookup_profile("apfs"), tailoring=tailoring).key
    assert key("İ\u0323") == key("I\u0323\u0307") == key("\u1eca\u0307")


def interesting_characters():
    tables = [table for table in _unicode._tables().values() if isinstance(table, dict)]
    return sorted({*"".join("".join(table) for table in tables), *_unicode.mapping("ignorable")})


@pytest.mark.parametrize("tailoring", Tailoring)
def test_no_profile_joins_what_the_loose_key_keeps_apart(tailoring):
    profiles = [*PROFILES, Profile(name="simple", folding="simple")]
    keys = [
        attrs.evolve(each, tailoring=tailoring).key if each.folding != Folding.NONE else each.key
        for each in profiles
    ]
    for char in [*interesting_characters(), "한"]:
        assert {loose_key(key(f"{char}x")) for key in keys} == {loose_key(f"{char}x")}, ascii(char)


def test_loose_key_drops_what_windows_drops():
    assert loose_key("Notes. .") == loose_key("notes") != loose_key("note")
    assert loose_key("É.") == loose_key("é")


OLD_TEXT = st.text(
    st.sampled_from(
        "aeαΑω한하\u1112\u1161\u11ab\u0301\u0323\u0345\u0313\u0308\u0b47\u0b3e\u0f71\u0f72"
    )
    | st.characters(max_codepoint=0x33FF).filter(
        lambda c: unicodedata.ucd_3_2_0.category(c) != "Cn"
    )
)


@given(OLD_TEXT, st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_normal_forms_are_unicodes(text, form):
    profile = Profile(name="test", form="normalizing", normal_form=form)
    assert profile.stored(text) == unicodedata.normalize(form, text)


def test_every_composite_is_put_together_again():
    profile = Profile(name="test", form="normalizing", normal_form="NFC")
    for char in _unicode.mapping("canonical"):
        assert profile.stored(char) == unicodedata.normalize("NFC", char)


def test_a_million_unordered_marks_are_put_in_order():
    name = "a" + "\u0301\u0323" * 500_000
    assert lookup_profile("hfs+").stored(name) == "a" + "\u0323" * 500_000 + "\u0301" * 500_000
    assert loose_key(name) == "a"


def test_tables_are_frozen():
    assert (
        hashlib.sha1(TABLE.read_bytes()).hexdigest() == "c2999c2a5a25deaa86a96760c1000a94c6b9e78b"
    )


def test_tables_are_what_icu_gives():
    icu = pytest.importorskip("icu")
    if float(icu.UNICODE_VERSION[:4]) < 15:
        pytest.skip("this ICU predates Unicode 15.0")
    script = Path(__file__).parents[2] / "scripts" / "make_portability_tables.py"
    assert runpy.run_path(str(script))["text"]().splitlines() == TABLE.read_text().splitlines()
