"""A sample of what scripts/verify_profiles.py compares in full, and the rules on single names."""

import os

import pytest

from i18npath.portability import Listing, escape_name, unescape_name
from i18npath.problems import InputError
from tests import mounts
from tests.compat import real_verdicts

# The FUSE mount stops at 255 bytes, so a name between that and 255 UTF-16 units cannot be tried.
NAMES = [
    *("Readme", "README", "aux.c", "auxiliary.c", "COM10", "lpt1", "notes.", "assets ", "a:b"),
    *("日" * 85, "a" * 255, "b" * 256, "😀" * 128, "é", "e\u0301", "É"),
]


@pytest.mark.parametrize(
    "profile", ["ext4-casefold", "exfat", "ntfs", "zfs-ci", "zfs-formKC", "zfs-ci-formD"]
)
def test_collision_verdicts_are_the_real_systems(profile):
    try:
        collisions, wrong = real_verdicts.compare(profile, real_verdicts.batches(step=17))
    except mounts.CannotMount as reason:
        pytest.skip(f"cannot mount: {reason}")
    assert collisions > 50
    assert wrong == []


def test_listing_creates_what_ntfs_creates():
    listing, created = Listing("ntfs"), []
    with mounts.mounted(mounts.ntfs()) as root:
        for name in NAMES:
            try:
                (root / name).touch(exist_ok=False)
            except OSError:
                with pytest.raises(InputError):
                    listing.create(name)
            else:
                created.append(listing.create(name))
    assert len(created) == 7


def test_escaped_names_come_back_from_exfat():
    names = ["a:b", "a?b", "a%3Ab", "notes.", "Icon\r", "aux.c", "caf\udce9", "a/b", ".."]
    with mounts.mounted(mounts.exfat()) as root:
        for name in names:
            (root / escape_name(name, "exfat")).touch(exist_ok=False)
        assert sorted(map(unescape_name, os.listdir(root))) == sorted(names)
