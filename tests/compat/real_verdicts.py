"""Ask a real file system which names are one, and compare its answer with a profile's.

The names come from Python's Unicode data, not from the tables that are being tested.
"""

import contextlib
import functools
import os
import re
import shutil
import subprocess
import unicodedata

from i18npath.portability import lookup_profile
from tests import mounts

_FORMS = ("NFC", "NFD", "NFKC", "NFKD")
# Pairs that no mapping leads to: invisible characters, Georgian, other planes, the order of marks.
_EXTRA = [
    *("", "\xad", "\u200c", "\u200d", "\u2060", "\ufe0f", "\ufeff", "\u034f", "\u3164"),
    *("\U00010400", "\U00010428", "\U0001e900", "\U0001e922", "\U0002f800", "\u4e3d"),
    *("a\u0323\u0301", "a\u0301\u0323", "A\u0301\u0323", "\u1ea1\u0301", "\xe1\u0323"),
    *("α\u0345\u0301", "α\u0301\u0345", "αι\u0301", "α\u0301ι", "a\u0301\u200c\u0323"),
]


def _spellings(char):
    found = {char, char.upper(), char.lower(), char.title(), char.casefold()}
    return found | {unicodedata.normalize(form, each) for form in _FORMS for each in found}


@functools.cache
def characters():
    return [char for char in map(chr, range(1, 0x10000)) if len(_spellings(char)) > 1]


def batches(step=1):
    """Return lists of names, each for one directory; `step` thins the characters out.

    Hangul syllables go apart, because exFAT searches a directory from its start.
    """
    chosen = [*characters()[::step], *"AÉΣςİıßẞ\u212a\u10a0\u10d0\u13a0\u023a\u1fcc"]
    hangul = [char for char in chosen if "가" <= char <= "힣"]
    others = [char for char in chosen if not "가" <= char <= "힣"]
    parts = [hangul[start : start + 500] for start in range(0, len(hangul), 500)]
    return [_names(others, _EXTRA), *(_names(part, []) for part in parts)]


def _names(chars, extra):
    texts = {text for char in chars for text in _spellings(char)}.union(extra)
    return sorted(f"0{text}0" for text in texts if not re.search(r'["*/:<>?\\|]', text))


def compare(profile_name, name_batches):
    """Return how many names the real system found taken, and where the profile disagrees."""
    key = lookup_profile(profile_name).key
    collisions, wrong = 0, []
    with SYSTEMS[profile_name]() as first_holders:
        for names in name_batches:
            ours = {}
            for name, real in zip(names, first_holders(names), strict=True):
                predicted = ours.setdefault(key(name), name)
                collisions += real != name
                if predicted != real:
                    wrong.append(f"{name!a} opens {real!a}, but the profile says {predicted!a}")
    return collisions, wrong


@contextlib.contextmanager
def _on_mount(mount, **settings):
    def first_holders(names):
        directory = root / str(len(os.listdir(root)))
        directory.mkdir()
        for number, name in enumerate(names):
            try:
                with open(directory / name, "x") as file:
                    file.write(str(number))
                yield name
            except FileExistsError:
                yield names[int((directory / name).read_text())]

    with mount(1024, **settings) as root:
        yield first_holders


@contextlib.contextmanager
def _by_ext4_hash():
    """A casefold directory files a name under the hash of its folded form, 64 bits here."""

    def first_holders(names):
        script = "".join(f'dx_hash -h half_md4 -c -e utf8 "{name}"\n' for name in names)
        done = subprocess.run(["debugfs", "-f", "-"], input=script.encode(), capture_output=True)
        first = {}
        hashes = re.findall(rb" is (0x\w+ \(minor 0x\w+\))", done.stdout)
        return [first.setdefault(found, name) for found, name in zip(hashes, names, strict=True)]

    if shutil.which("debugfs") is None:
        raise mounts.CannotMount("not installed: debugfs")
    yield first_holders


SYSTEMS = {
    "ext4-casefold": _by_ext4_hash,
    "exfat": functools.partial(_on_mount, mounts.exfat),
    "ntfs": functools.partial(_on_mount, mounts.ntfs),
    **{
        f"zfs{suffix}-{form}".removesuffix("-none"): functools.partial(
            _on_mount, mounts.zfs, casesensitivity=case, normalization=form
        )
        for suffix, case in (("", "sensitive"), ("-ci", "insensitive"))
        for form in ("none", "formC", "formD", "formKC", "formKD")
    },
}
