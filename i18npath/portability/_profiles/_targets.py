"""The built-in profiles and their groups."""

from collections.abc import Iterable

import attrs

from i18npath.portability._profiles._folding import Folding, NormalForm
from i18npath.portability._profiles._profile import (
    FormBehaviour,
    Limit,
    Profile,
    Unit,
    invalid_setting,
)
from i18npath.problems import InputError, _, error, visible

Targets = str | Profile | Iterable[str | Profile]
"""Profiles, or names of profiles and groups; one string may hold several, with commas."""

_DOS_DEVICES = frozenset(
    ["CON", "PRN", "AUX", "NUL", *(f"{port}{n}" for port in ("COM", "LPT") for n in range(1, 10))]
)
_WINDOWS_DEVICES = _DOS_DEVICES.union(
    ["CONIN$", "CONOUT$"], (port + digit for port in ("COM", "LPT") for digit in "¹²³")
)

# Each system's limit on a path counts a final NUL, which is left out here.
_EXT4 = Profile(name="ext4", max_name=Limit(255, Unit.UTF8), max_path=Limit(4095, Unit.UTF8))
_EXT4_CASEFOLD = attrs.evolve(
    _EXT4,
    name="ext4-casefold",
    form=FormBehaviour.INSENSITIVE,
    normal_form=NormalForm.NFD,
    folding=Folding.EXT4,
    unicode_version="12.1",
)
_NTFS = Profile(
    name="ntfs",
    folding=Folding.NTFS,
    unicode_version="5.1",
    forbidden_last=". ",
    reserved=_WINDOWS_DEVICES,
    max_name=Limit(255, Unit.UTF16),
    max_path=Limit(259, Unit.UTF16),
)
_EXFAT = attrs.evolve(_NTFS, name="exfat", folding=Folding.EXFAT, unicode_version="5.0")
# FAT has no table on the volume, so Windows uses its own, the one that it writes to NTFS.
_VFAT = attrs.evolve(_NTFS, name="vfat")
_APFS = Profile(
    name="apfs",
    form=FormBehaviour.INSENSITIVE,
    normal_form=NormalForm.NFD,
    folding=Folding.FULL,
    refuses_unassigned=True,
    max_name=Limit(255, Unit.UTF16),
    max_path=Limit(1023, Unit.UTF8),
)
_HFS = attrs.evolve(
    _APFS,
    name="hfs+",
    form=FormBehaviour.NORMALIZING,
    normal_form=NormalForm.HFS,
    folding=Folding.HFS,
    unicode_version="3.2",
    refuses_unassigned=False,
)
_WIDGET = Profile(
    name="widget",
    form=FormBehaviour.INSENSITIVE,
    normal_form=NormalForm.NFD,
    folding=Folding.FULL,
    forbidden="{}",
    forbidden_first=" ",
    forbidden_last=". ",
    ends_of_path=True,
    reserved=_DOS_DEVICES,
    max_name=Limit(255, Unit.UTF8),
    max_directory_name=Limit(243, Unit.UTF8),
    advised_path=Limit(255, Unit.CHARACTERS),
)
_ZFS = [
    attrs.evolve(
        _EXT4,
        name=f"zfs{case}-form{form[2:]}" if form else f"zfs{case}",
        form=FormBehaviour.INSENSITIVE if form else FormBehaviour.NONE,
        normal_form=form,
        folding=folding,
        unicode_version="5.0",
    )
    for case, folding in (("", Folding.NONE), ("-ci", Folding.ZFS))
    for form in (None, NormalForm.NFC, NormalForm.NFD, NormalForm.NFKC, NormalForm.NFKD)
]

PROFILES = (_EXT4, _EXT4_CASEFOLD, _NTFS, _EXFAT, _VFAT, _APFS, _HFS, *_ZFS, _WIDGET)
GROUPS = {
    "portable": (_EXT4, _NTFS, _EXFAT, _VFAT, _APFS, _HFS),
    "linux": (_EXT4,),
    "windows": (_NTFS, _EXFAT, _VFAT),
    "macos": (_APFS, _HFS),
}
TARGET_NAMES = (*GROUPS, *(profile.name for profile in PROFILES))


def lookup_profile(name: str) -> Profile:
    """Return the built-in profile of this name, in any letter case."""
    for profile in PROFILES:
        if profile.name.lower() == name.strip().lower():
            return profile
    raise _unknown(name, [profile.name for profile in PROFILES])


def resolve_targets(targets: Targets) -> tuple[Profile, ...]:
    """Return the profiles that the targets stand for, each once, in the order given."""
    found: list[Profile] = []
    for target in [targets] if isinstance(targets, str | Profile) else targets:
        if isinstance(target, Profile):
            found.append(target)
            continue
        for name in target.split(","):
            if name.strip().lower() not in map(str.lower, TARGET_NAMES):
                raise _unknown(name, TARGET_NAMES)
            found.extend(GROUPS.get(name.strip().lower()) or [lookup_profile(name)])
    by_name: dict[str, Profile] = {}
    for profile in found:
        # Findings and baselines tell profiles apart by their names alone.
        if by_name.setdefault(profile.name, profile) != profile:
            raise invalid_setting("name", profile.name, f"my-{profile.name}")
    return tuple(by_name.values())


def _unknown(name: str, known: Iterable[str]) -> InputError:
    message = _("there is no target named '{name}'").format(name=visible(name))
    hint = _("use a value such as {choices}").format(choices=", ".join(known))
    return InputError(error("unknown-target", message, hint))
