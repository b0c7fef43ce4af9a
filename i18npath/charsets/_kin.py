"""Tables that are nearly a charset's own: its supersets, and what iconv has under its name."""

import functools
import re

from i18npath.charsets._additions import data_file
from i18npath.charsets._charset import Charset, is_legacy, lookup_charset
from i18npath.problems import Problem, _, code_points, warning

# What text that is labelled with one charset often turns out to be in, the likeliest first.
_SUPERSETS = {
    "US-ASCII": "UTF-8 CP1252",
    "ISO-8859-1": "CP1252",
    "ISO-8859-8": "CP1255",
    "ISO-8859-9": "CP1254",
    "ISO-8859-11": "CP874",
    "TIS-620": "CP874",
    "Shift_JIS": "CP932 Shift_JIS-2004",
    "Shift_JISX0213": "Shift_JIS-2004",
    "EUC-JP": "CP51932 EUC-JP-MS EUC-JIS-2004",
    "EUC-JISX0213": "EUC-JIS-2004",
    "ISO-2022-JP": "CP50220 ISO-2022-JP-2 ISO-2022-JP-2004",
    "EUC-KR": "CP949",
    "GB2312": "GBK GB18030",
    "GBK": "GB18030",
    "Big5": "CP950 Big5-HKSCS",
    "CP950": "Big5-HKSCS",
}


def supersets(charset: Charset) -> tuple[Charset, ...]:
    """Return the charsets that read the same letters from the same bytes, and more besides.

    They may read a few signs otherwise, as CP932 does the wave dash of Shift_JIS.
    """
    return tuple(map(lookup_charset, _SUPERSETS.get(charset.name, "").split()))


def iconv_difference(charset: Charset, text: str) -> Problem | None:
    """Warn of the first thing in a decoded text that git, with glibc's iconv, reads otherwise."""
    pattern = _read_otherwise(charset)
    if pattern is None or (found := pattern.search(text)) is None:
        return None
    if theirs := data_file("iconv")[charset.name][0].get(found[0]):
        message = _("git reads {ours} in {charset} as {theirs}, so its blob will have another id")
    else:
        message = _("git reads {ours} in {charset} as other text, so its blob will have another id")
    message = message.format(
        ours=code_points(found[0]), charset=charset.name, theirs=code_points(theirs or "")
    )
    if charset.name == "Shift_JIS":
        hint = _("write working-tree-encoding=CP932, which git and i18npath read alike")
    else:
        hint = _("name the charset in .mt-attrs instead, and run  i18npath git install")
    return warning("git-stores-other-text", message, hint)


def iconv_doubts(charset: Charset) -> set[str]:
    """Give characters of which a text must have one, for `iconv_difference` to find anything."""
    named, others = data_file("iconv").get(charset.name, ((), ""))
    return {*others, *(text[-1] for text in named)}


@functools.cache
def iconv_differs_in_ascii(charset: Charset) -> bool:
    return iconv_difference(charset, bytes(range(128)).decode()) is not None


@functools.cache
def _read_otherwise(charset: Charset) -> re.Pattern[str] | None:
    if not is_legacy(charset) or charset.name not in data_file("iconv"):
        return None
    named, others = data_file("iconv")[charset.name]
    singles = re.escape("".join(text for text in named if len(text) == 1) + others)
    pairs = [re.escape(text) for text in named if len(text) > 1]
    return re.compile("|".join([f"[{singles}]", *pairs] if singles else pairs))
