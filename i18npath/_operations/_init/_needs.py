"""What each file asks of new rules, given what it holds and the rules that exist."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from i18npath._operations._init._files import WIDE, DetectedFile
from i18npath._operations._init._patterns import Need, choose
from i18npath._operations._init._switches import UNWRITABLE
from i18npath._operations._init._syntax import NATIVE, OFF, Rules
from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attributes, Glob
from i18npath.charsets import UTF_8, Environment, LineEnd, codec_of
from i18npath.contents import Conversion

_UNTOUCHABLE = Need((), is_met=True, is_fixed=True)


class Standing(NamedTuple):
    """What the rules say of a file now. `decided` holds the aspects that the user's rules set.

    `in_git` is what `.gitattributes` says of its line ends, even if `.mt-attrs` hides that.
    `is_exempt` says that the user gave it `text "false"`, whether or not that has its effect.
    """

    conversion: Conversion
    decided: frozenset[str] = frozenset()
    is_by_git: bool = False
    in_git: Conversion | None = None
    is_exempt: bool = False

    def value(self, aspect: str) -> str:
        conversion = self.conversion
        if aspect == "charset":
            return conversion.charset.name if conversion.charset else OFF
        if conversion.lineend is None:
            return OFF
        return conversion.lineend.name if conversion.pinned else NATIVE


UNRULED = Standing(Conversion())
Files = Mapping[str, tuple[DetectedFile, Standing]]


def new_rules(files: Files, lineend: str | None, *, for_git: bool) -> Rules:
    """Choose the rules for charsets, and then those for line ends."""
    # `text "true"` switches both conversions on, so a file that gains one needs both.
    bare = [] if for_git else [path for path, file in files.items() if _is_bare_text(*file)]
    charsets = {file.charset for file, _standing in files.values()}
    charsets |= {standing.conversion.charset for _file, standing in files.values()}
    names = sorted(each.name for each in charsets if each and codec_of(each).extends_ascii)
    ascii = (UTF_8.name, OFF, *names)
    needs = {path: _charset_need(*file, ascii, for_git) for path, file in files.items()}
    needs |= {path: _spelt_out(needs[path], UTF_8.name) for path in bare}
    rules = [("charset", each) for each in choose(_guarded(needs, for_git))]
    needs = {path: _lineend_need(*file, lineend, for_git) for path, file in files.items()}
    needs |= {path: _spelt_out(needs[path], lineend or "LF") for path in bare}
    if not for_git and (by_git := [path for path, file in files.items() if file[1].is_by_git]):
        # One rule in .mt-attrs hides all of git's for a file, so only those that need one get one.
        reached = _reached(rules, by_git)
        needs |= {path: _UNTOUCHABLE for path in by_git if path not in reached}
    return rules + [("lineend", each) for each in choose(_guarded(needs, for_git))]


def _is_bare_text(file: DetectedFile, now: Standing) -> bool:
    """Say whether a file has no rule, and something to convert."""
    has_charset = file.charset is not None and "charset" not in file.unconverted
    has_lines = bool(file.line_ends) and "lineend" not in file.unconverted
    return now is UNRULED and (has_lines or (has_charset and not _is_ascii(file)))


def _is_ascii(file: DetectedFile) -> bool:
    return file.charset is not None and file.charset.name == "US-ASCII"


@functools.cache
def _spelt_out(need: Need, usual: str) -> Need:
    values = sorted((each for each in need.values if each != OFF), key=lambda each: each != usual)
    return Need(tuple(values) or (OFF,), is_met=False)


def _guarded(needs: dict[str, Need], for_git: bool) -> dict[str, Need]:
    """Keep new rules off the names that they cannot spell, and off the rule files."""
    for path in needs:
        unwritable = UNWRITABLE.search(path.encode(errors="ignore").decode() if for_git else path)
        if unwritable or (for_git and path.rpartition("/")[2] in (GITATTRIBUTES, MT_ATTRS)):
            needs[path] = needs[path]._replace(is_met=True, is_fixed=True)
    return needs


def _charset_need(file: DetectedFile, now: Standing, ascii: tuple[str, ...], for_git: bool) -> Need:
    value = now.value("charset")
    if now.is_exempt:
        return Need((OFF,), value == OFF, value == OFF)
    if "charset" in now.decided:
        is_sayable = not now.conversion.from_locale and (for_git or not now.is_by_git)
        return Need((value,), True, True) if is_sayable else _UNTOUCHABLE
    values: tuple[str, ...]
    if "charset" in file.unconverted or file.charset is None:
        values = (OFF,)
    elif _is_ascii(file):
        values = ascii
    else:
        values = (UTF_8.name, OFF) if file.charset == UTF_8 else (file.charset.name,)
    return Need(values, value in values and not now.conversion.from_locale)


def _lineend_need(file: DetectedFile, now: Standing, lineend: str | None, for_git: bool) -> Need:
    value = now.value("lineend")
    if now.is_exempt:
        return Need((OFF,), value == OFF, value == OFF)
    if now.is_by_git and not for_git:
        value = OFF  # As it will be once a rule of ours reaches the file.
    elif "lineend" in now.decided:
        return _UNTOUCHABLE if for_git else Need((value,), True, True)
    values: tuple[str, ...]
    is_wide = file.charset is not None and file.charset.name.startswith(WIDE)
    if is_wide and "charset" in now.decided and now.conversion.charset is None:
        return Need((OFF,), value == OFF)
    if file.is_binary or "lineend" in file.unconverted:
        # With core.autocrlf, git converts a text that has no rule.
        is_exposed = for_git and not file.is_binary and not now.is_by_git
        return Need((OFF,), value == OFF and not is_exposed)
    if not file.line_ends:
        values = (OFF, "LF", "CRLF", "CR", NATIVE)
    elif now.in_git and (said := Standing(now.in_git).value("lineend")) in (OFF, NATIVE):
        values = (said if file.line_ends != (LineEnd.CR,) else "CR",)
    else:
        values = (lineend or file.line_ends[0].name,)
    return Need(values, value in values)


def _reached(rules: Rules, paths: Sequence[str]) -> set[str]:
    given = {
        each.string if each.is_path else Glob(each.string): {"charconv": "false"}
        for _aspect, each in rules
    }
    attributes = Attributes(lambda _path: None, Environment(), given=given)
    return {path for path in paths if attributes.explain(path)}
