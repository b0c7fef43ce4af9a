"""The misreadings that happen in practice, and how much evidence each needs."""

import functools
import unicodedata
from typing import NamedTuple

from i18npath._evidence._mojibake._cost import LOST
from i18npath._evidence._mojibake._legacy import MAYBE_CROWDED, as_legacy
from i18npath._evidence._mojibake._misreading import Mojibake
from i18npath._evidence._mojibake._utf_8 import as_utf_8, suspects

_ASCII = bytes(range(128)).decode()


class _Needs(NamedTuple):
    """For each charset that text is misread as, the bits that undoing it must save."""

    utf_8: dict[str, int]
    legacy: dict[str, int]


_IN_LINES = _Needs(
    {"CP1252": 9, "CP1251": 12, "GBK": 12, "CP932": 12}
    | dict.fromkeys(("CP1250", "ISO-8859-2", "Macintosh", "CP437", "CP850"), 18)
    | dict.fromkeys(("CP866", "KOI8-R", "CP950", "CP949"), 24),
    {"CP1252": 24},
)
# A zip's names are read in an OEM code page, and a name has little room for a drawing or a list.
_IN_NAMES = _Needs(
    _IN_LINES.utf_8 | {"CP437": 9, "CP850": 12}, dict.fromkeys(("CP1252", "CP437", "CP850"), 16)
)


def find_mojibake(line: str) -> Mojibake | None:
    """Find what is garbled in one line, from its first garbled character to its last."""
    return _likeliest(line, _IN_LINES)


def meant_name(name: str) -> str | None:
    """Repair one component of a path, if all of it is garbled and nothing of it was lost."""
    name = unicodedata.normalize("NFC", name)
    found = _likeliest(name, _IN_NAMES) if _is_suspect(name.strip(_ASCII)) else None
    if found is None or not (name[: found.start] + name[found.end :]).isascii():
        return None
    meant = unicodedata.normalize("NFC", name[: found.start] + found.meant + name[found.end :])
    return meant if meant.isprintable() and LOST not in meant and "\\" not in found.meant else None


@functools.lru_cache(maxsize=1 << 12)
def _is_suspect(word: str) -> bool:
    """The ASCII around a word raises no suspicion, and names that differ only there are common."""
    return bool(suspects(word)[0] or MAYBE_CROWDED.search(word))


def _likeliest(line: str, needs: _Needs) -> Mojibake | None:
    if line.isascii():
        return None
    believed = as_utf_8(line, needs.utf_8) + as_legacy(line, needs.legacy)
    if not believed:
        return None
    found = max(believed, key=lambda each: each.saved)
    # Text is often garbled twice over, once by each save.
    if again := _likeliest(found.meant, needs):
        meant = found.meant[: again.start] + again.meant + found.meant[again.end :]
        return found._replace(meant=meant)
    return found
