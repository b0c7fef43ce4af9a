"""`diff --why`: how each path differs, and the options under which the two trees are equal."""

import contextlib
import io
import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import IO, NamedTuple

import attrs

from i18npath._evidence import CONTENT, LINE_ENDS, Difference, explain_difference, saved_otherwise
from i18npath._operations._compare import Compared, Comparison, compare
from i18npath._operations._settings import Options
from i18npath.attributes import RuleFile, Stanza, format_stanzas
from i18npath.paths import Form, composed
from i18npath.pipeline import head, stored
from i18npath.problems import I18nPathError, discard

MAX_EXPLAINED = 64 << 20
MODE, NAME, NAME_FORM, UNKNOWN = "mode", "name", "name form", "unknown"
# What `--attributes` is given in the advice.
RULES = "FILE"


class Remedy(NamedTuple):
    """The options that give both trees one manifest id. `rules` is the text for `--attributes`."""

    arguments: list[str]
    rules: str
    modes_differ: bool


def explain_changes(comparison: Comparison) -> dict[str, Difference]:
    """Explain each file that both trees have, under its new path."""
    old, new = comparison.old.manifest, comparison.new.manifest
    pairs = _pairs(comparison)
    differing = {a: b for a, b in pairs.items() if old.files[a] != new.files[b]}
    found = {}
    with tempfile.SpooledTemporaryFile(8 << 20) as aside:
        before = _set_aside(comparison.old, differing.keys(), aside)
        after = _set_aside(comparison.new, set(differing.values()), aside)
        for a, b in pairs.items():
            is_same = a not in differing
            reasons, charset = (
                Difference(())
                if is_same
                else _explain(before(a), after(b), old.files[a], new.files[b])
            )
            if old.has_metadata and new.has_metadata and old.attributes(a) != new.attributes(b):
                reasons += (MODE,)
            if a != b:
                reasons += (NAME_FORM if composed(a) == composed(b) else NAME,)
            found[b] = Difference(reasons, charset)
    return found


def find_remedy(
    options: Options,
    comparison: Comparison,
    found: dict[str, Difference],
) -> Remedy | None:
    """Try the options that the differences suggest. Only what has been seen to work is advised."""
    names = [side.source.name if side.source else side for side in (comparison.old, comparison.new)]
    arguments, rules = list[str](), ""
    with contextlib.ExitStack() as stack, contextlib.suppress(I18nPathError):

        def again() -> Comparison | None:
            return stack.enter_context(compare(names, options, discard))

        now: Comparison | None = comparison
        if not options.strip_components and (wrapping := comparison.wrapping):
            options = attrs.evolve(options, strip_components=wrapping[1])
            arguments += ["--strip-components", str(wrapping[1])]
            found = explain_changes(now) if (now := again()) else {}
        reasons = {reason for each in found.values() for reason in each.reasons}
        if now is None or reasons & {CONTENT, NAME} or _has_other_files(now):
            return None
        tried = options
        if NAME_FORM in reasons:
            options = attrs.evolve(options, form=Form.COMPOSED)
            arguments += ["--form", Form.COMPOSED.value]
        if any(LINE_ENDS in each.reasons and not each.charset for each in found.values()):
            options = attrs.evolve(options, text="auto")
            arguments += ["--text", "auto"]
        if not options.attributes and (rules := _rules(found)):
            options = attrs.evolve(options, attributes=RuleFile(RULES, rules.encode()))
            arguments += ["--attributes", RULES]
        now = now if options is tried else again()
        if now is not None and now.old.manifest.id == now.new.manifest.id:
            return Remedy(arguments, rules, modes_differ=bool(now.changes))
    return None


def _pairs(comparison: Comparison) -> dict[str, str]:
    changes = comparison.changes
    pairs = {path: path for path in changes.changed if path in comparison.old.manifest.files}
    added = {composed(path): path for path in changes.added if not path.endswith("/")}
    pairs |= {path: added[composed(path)] for path in changes.removed if composed(path) in added}
    return pairs | dict(changes.renamed)


def _has_other_files(comparison: Comparison) -> bool:
    old, new = (set(map(composed, side.manifest.files)) for side in comparison[:2])
    return old != new


def _set_aside(
    side: Compared, paths: Collection[str], aside: IO[bytes]
) -> Callable[[str], bytes | None]:
    """Copy the contents, since two archives may hold theirs in different orders."""
    places = {}
    for path, chunks in _contents(side, paths) if paths else ():
        if len(data := head(chunks, MAX_EXPLAINED)) <= MAX_EXPLAINED:
            places[path] = aside.seek(0, io.SEEK_END), aside.write(data)

    def read(path: str) -> bytes | None:
        if path not in places:
            return None
        aside.seek(places[path][0])
        return aside.read(places[path][1])

    return read


def _contents(side: Compared, paths: Collection[str]) -> Iterator[tuple[str, Iterable[bytes]]]:
    if side.source is not None:
        yield from (each for each in side.source.contents(side.manifest) if each[0] in paths)
    elif side.tree is not None and os.path.exists(side.tree.known_store or ""):
        with side.tree.open_store() as store:
            ids = ((path, side.manifest.files[path]) for path in paths)
            yield from ((path, stored(store, id)) for path, id in ids if store.has(id))


def _explain(old: bytes | None, new: bytes | None, old_id: str, new_id: str) -> Difference:
    if old is None and new is None:
        return Difference((UNKNOWN,))
    old = saved_otherwise(new or b"", old_id) if old is None else old
    new = saved_otherwise(old or b"", new_id) if new is None else new
    return Difference((UNKNOWN,)) if old is None or new is None else explain_difference(old, new)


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
