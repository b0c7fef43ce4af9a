"""`diff --why`: the options under which two trees are equal. Each advice has been seen to work."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from i18npath._evidence import CONTENT, LINE_ENDS, Difference, detect_names
from i18npath._operations._compare import Compared, Comparison, compare
from i18npath._operations._settings import Options
from i18npath._operations._sources import open_readable
from i18npath._operations._why import NAME, NAME_FORM, explain_changes
from i18npath.attributes import RuleFile, Stanza, format_stanzas
from i18npath.charsets import is_utf8
from i18npath.paths import Form, composed, raw_bytes
from i18npath.problems import I18nPathError, discard

# What `--attributes` is given in the advice.
RULES = "FILE"


class Remedy(NamedTuple):
    """The options that give both trees one manifest id. `rules` is the text for `--attributes`.

    `alone` has the name of a tree that needs more options than the other, and those options.
    """

    arguments: list[str]
    rules: str
    modes_differ: bool
    alone: dict[str, list[str]]


class _Retry(NamedTuple):
    """`shared` are changes to the options of both sides, and `own` to those of `legacy` alone."""

    sides: Sequence[Compared | str]
    options: Options
    shared: dict[str, Any]
    own: dict[str, Any]
    legacy: str = ""

    def sharing(self, **changes: object) -> "_Retry":
        return self._replace(shared=self.shared | changes)

    def run(self, opened: contextlib.ExitStack) -> Comparison | None:
        options, sides = attrs.evolve(self.options, **self.shared), list(self.sides)
        if self.own:
            own = attrs.evolve(options, **self.own)
            source = opened.enter_context(open_readable(self.legacy, own))
            if not (scan := source.scan()).ok:
                return None
            sides[sides.index(self.legacy)] = Compared(scan.manifest, source)
        return opened.enter_context(compare(sides, options, discard))


def find_remedy(
    sides: Sequence[Compared | str],
    options: Options,
    comparison: Comparison | None,
    found: dict[str, Difference],
) -> Remedy | None:
    """There is no `comparison` if a tree has errors, which may lie in its names' charset."""
    with contextlib.ExitStack() as opened, contextlib.suppress(I18nPathError):
        retry = _Retry(sides, options, {}, {})
        if comparison and (remedy := _completed(retry, comparison, found, opened)):
            return remedy
        for each in _legacy_names(retry) if not comparison or _has_other_files(comparison) else ():
            now = each.run(opened)
            if now and (remedy := _completed(each, now, explain_changes(now), opened)):
                return remedy
    return None


def _legacy_names(retry: _Retry) -> Iterator[_Retry]:
    """Read the names of one side in the charset that was given, or that they seem to be in."""
    plain = attrs.evolve(retry.options, name_charset=None)
    for name in (side for side in retry.sides if isinstance(side, str)):
        if (charset := retry.options.name_charset) is None:
            with open_readable(name, plain) as source:
                listed = source.paths()
            paths = [*listed.paths, *(path for each in listed.problems for path in each.paths)]
            odd = {
                raw for path in paths for raw in raw_bytes(path).split(b"/") if not raw.isascii()
            }
            charset = None if all(map(is_utf8, odd)) else detect_names(sorted(odd)).charset
        if charset:
            yield retry._replace(options=plain, own={"name_charset": charset.name}, legacy=name)


def _completed(
    retry: _Retry,
    now: Comparison | None,
    found: dict[str, Difference],
    opened: contextlib.ExitStack,
) -> Remedy | None:
    """Add the options that the differences suggest."""
    if now and not retry.options.strip_components and (wrapping := now.wrapping):
        retry = retry.sharing(strip_components=wrapping[1])
        found = explain_changes(now) if (now := retry.run(opened)) else {}
    reasons = {reason for each in found.values() for reason in each.reasons}
    if now is None or reasons & {CONTENT, NAME} or _has_other_files(now):
        return None
    known = retry
    if NAME_FORM in reasons:
        retry = retry.sharing(form=Form.COMPOSED.value)
    if any(LINE_ENDS in each.reasons and not each.charset for each in found.values()):
        retry = retry.sharing(text="auto")
    rules = "" if retry.options.attributes else _rules(found)
    for each in _under_rules(retry, rules, LINE_ENDS in reasons) if rules else [retry]:
        result = now if each is known else each.run(opened)
        if result and result.old.manifest.id == result.new.manifest.id:
            alone = {each.legacy: _arguments(each.own)} if each.own else {}
            return Remedy(_arguments(each.shared), rules, bool(result.changes), alone)
    return None


def _under_rules(retry: _Retry, rules: str, line_ends_differ: bool) -> Iterator[_Retry]:
    """Rules that suit a legacy directory would misread its UTF-8 twin."""
    attributes = RuleFile(RULES, rules.encode())
    yield retry.sharing(attributes=attributes)
    names = [retry.legacy] if retry.own else [each for each in retry.sides if isinstance(each, str)]
    for start in (retry, retry.sharing(text="auto")) if line_ends_differ else (retry,):
        for name in names:
            yield start._replace(own=retry.own | {"attributes": attributes}, legacy=name)


def _arguments(changes: dict[str, Any]) -> list[str]:
    words = []
    for option, value in changes.items():
        words += [f"--{option.replace('_', '-')}", RULES if option == "attributes" else str(value)]
    return words


def _has_other_files(comparison: Comparison) -> bool:
    old, new = (set(map(composed, side.manifest.files)) for side in comparison[:2])
    return old != new


def _rules(found: dict[str, Difference]) -> str:
    groups: dict[tuple[str, str], list[str]] = {}
    for path, (reasons, charset) in sorted(found.items()):
        if charset is not None:
            switch = "text" if LINE_ENDS in reasons else "charconv"
            groups.setdefault((switch, charset.name), []).append(composed(path))
    return format_stanzas(
        Stanza("file", paths, {switch: "true", "charset": name})
        for (switch, name), paths in groups.items()
    )
