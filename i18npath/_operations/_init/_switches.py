"""Reword new stanzas to switch conversions on by `text`.

A user exempts a file with `text "false"`, and that cannot undo `charconv` or `lineconv`.
"""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator

from i18npath.attributes import MT_ATTRS, Attributes, Stanza, append_stanzas
from i18npath.charsets import UTF_8, Environment
from i18npath.contents import Conversion
from i18npath.paths import basename, parent

UNWRITABLE = re.compile("[\0-\x1f\x7f\udc80-\udcff]")
_ON = {"text": "true"}


def switched_by_text(stanzas: list[Stanza], before: bytes, paths: Collection[str]) -> list[Stanza]:
    """Reword them if, after the rules `before`, they can still do the same for `paths`."""

    def conversions(added: list[Stanza]) -> dict[str, Conversion]:
        rules = Attributes({MT_ATTRS: append_stanzas(before, added)}.get, Environment())
        found: dict[str, Conversion] = {}
        for directory, group in itertools.groupby(paths, parent):
            siblings = list(group)
            names = list(map(basename, siblings))
            found.update(zip(siblings, rules.conversions(directory, names), strict=True))
        return found

    plain = [*_fallback(stanzas), *_said_once(map(_reworded, stanzas))]
    meant, got = conversions(stanzas), conversions(plain)
    # `text` switches on both conversions, so a file that is to have only one is put right by name.
    mends: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for path in sorted(paths):
        switches = _switches(meant[path]) - _switches(got[path])
        if switches and not UNWRITABLE.search(path):
            mends.setdefault((*sorted(switches),), []).append(path)
    plain += [Stanza("file", listed, dict(switches)) for switches, listed in mends.items()]
    return plain if (conversions(plain) if mends else got) == meant else stanzas


def _reworded(stanza: Stanza) -> Stanza:
    rest = {key: value for key, value in stanza.settings.items() if value != "true"}
    return stanza if rest == stanza.settings else stanza._replace(settings=_ON | rest)


def _said_once(stanzas: Iterable[Stanza]) -> Iterator[Stanza]:
    """A file that is listed for its charset needs no second stanza that says only `text`."""
    listed: set[str] = set()
    for stanza in stanzas:
        strings = stanza.strings
        if stanza.kind == "file" and stanza.settings == _ON:
            strings = [each for each in strings if each not in listed]
        elif stanza.kind == "file" and "text" in stanza.settings:
            listed.update(strings)
        if strings:
            yield stanza._replace(strings=strings)


def _fallback(stanzas: list[Stanza]) -> list[Stanza]:
    """Name a charset where patterns give only a line end, or new files would get the locale's."""
    patterns = [each for each in stanzas if each.kind == "glob"]
    ruled = {string for each in patterns if "charconv" in each.settings for string in each.strings}
    strings = [
        string
        for each in patterns
        if each.settings.get("lineconv") == "true"
        for string in each.strings
        if ruled.isdisjoint((string, string.rpartition("/")[2]))
    ]
    return [Stanza("glob", strings, _ON | {"charset": UTF_8.name})] if strings else []


def _switches(conversion: Conversion) -> set[tuple[str, str]]:
    details = {"charconv": conversion.charset, "lineconv": conversion.lineend}
    return {(key, "false" if value is None else "true") for key, value in details.items()}
