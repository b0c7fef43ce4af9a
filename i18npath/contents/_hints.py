"""What to try when a conversion fails, from what a glance at the bytes shows."""

import codecs
import re

from i18npath.charsets import AS_SAVED, Charset, Utf8Probe, is_legacy, supersets
from i18npath.problems import I18nPathError, _

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKED = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32BE-BOM",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16BE-BOM",
    codecs.BOM_UTF8: "UTF-8-BOM",
}
# Git refuses these names. It reads either byte order under the plain one.
_IN_GIT = {"UTF-16BE-BOM": "UTF-16", "UTF-32BE-BOM": "UTF-32", "UTF-8-BOM": "UTF-8"}


def marked_charset(head: bytes) -> str | None:
    """Name the charset whose byte order mark starts these bytes."""
    return _MARKED.get(head[:4]) or _MARKED.get(head[:3]) or _MARKED.get(head[:2])


def likely_charset(sample: bytes) -> str | None:
    """Name the Unicode encoding that the first bytes are in, or else CP1252 if it is plausible."""
    if marked := marked_charset(sample):
        return marked
    if b"\0" in sample:
        if re.match(rb"(?:[\t\n\r -~]\0){2}", sample):
            return "UTF-16LE"
        return "UTF-16BE" if re.match(rb"(?:\0[\t\n\r -~]){2}", sample) else None
    probe = Utf8Probe()
    probe.add(sample)
    if probe.is_utf8:
        return "UTF-8"
    # Western text has its accented letters singly or in pairs; other scripts come in runs.
    is_western = not re.search(rb"[\x81\x8d\x8f\x90\x9d]|[\x80-\xff]{3}", sample)
    return "CP1252" if is_western and not sample.isascii() else None


def reading_superset(sample: bytes, charset: Charset) -> Charset | None:
    """Find the larger charset, often called by the same name, that reads the sample."""
    for larger in supersets(charset):
        for end in range(4):  # The sample may end within a character.
            try:
                larger.decode(sample[: len(sample) - end])
            except I18nPathError:
                if sample.endswith(b"\n") or len(sample) < 1024:
                    break
            else:
                return larger
    return None


def suggest_charset(name: str, from_git: bool = False) -> str:
    if from_git:
        hint = _(
            "it reads as {charset}; give it  working-tree-encoding={charset}  in .gitattributes"
        )
        return hint.format(charset=_IN_GIT.get(name, name))
    hint = _('it reads as {charset}; give it  text "true"  and  charset "{charset}"  in .mt-attrs')
    return hint.format(charset=name)


def for_undecodable(sample: bytes, charset: Charset, from_git: bool) -> str:
    if charset == AS_SAVED:
        return _("save the file as UTF-8")
    guess = likely_charset(sample)
    if is_legacy(charset) and guess in (None, "CP1252"):
        # Whoever named a legacy charset knew the script, so only a near relative is likely.
        larger = reading_superset(sample, charset)
        guess = larger.name if larger else None
    if guess and guess != charset.name:
        return suggest_charset(guess, from_git)
    if from_git:
        return _("correct the file's working-tree-encoding in .gitattributes")
    return _('name the file\'s charset in .mt-attrs, or give it  text "false"  if it is binary')


def for_nul(head: bytes, *, from_git: bool = False) -> str:
    if (guess := likely_charset(head) or "").startswith(("UTF-16", "UTF-32")):
        return suggest_charset(guess, from_git)
    if from_git:
        return _("if the file is binary, give it  -text  in .gitattributes")
    return _('if the file is binary, give it  text "false"  in .mt-attrs')


def for_byte_order(from_git: bool) -> str:
    if from_git:
        return _("save the file as little-endian with a mark, and name UTF-16 or UTF-32 for it")
    return _("name the file's byte order and mark exactly, as in UTF-16BE-BOM or UTF-16LE")
