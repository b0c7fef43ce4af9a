"""Each stage's result for one file, and why it differs from the base."""

import collections
import enum
import os
from collections.abc import Iterable
from typing import NamedTuple

from i18npath.attributes import Attribute, Exclusion
from i18npath.charsets import LineEnd
from i18npath.contents import (
    NO_CONVERSION,
    Conversion,
    count_line_ends,
    likely_charset,
    same_external_form,
)
from i18npath.manifest import Manifest
from i18npath.paths import BOOKKEEPING, best_reading
from i18npath.pipeline import (
    CHUNK_SIZE,
    Settings,
    Store,
    content_id,
    head,
    stored,
    stored_attributes,
)
from i18npath.problems import InputError, OperationError, Problem, _, discard, error
from i18npath.worktree._directory import Directory, own_errors
from i18npath.worktree._scan._hashing import Workers
from i18npath.worktree._scan._scanner import Scanner
from i18npath.worktree._state._probe import USUAL
from i18npath.worktree._state._record import TreeState, load_state


class Change(enum.Enum):
    NONE = enum.auto()
    NEW = enum.auto()
    MODE = enum.auto()
    CONVERSION = enum.auto()
    LINE_ENDS = enum.auto()
    CONTENT = enum.auto()


class Explanation(NamedTuple):
    path: str
    problems: tuple[Problem, ...] = ()
    exclusion: Exclusion | None = None
    is_bookkeeping: bool = False
    attributes: tuple[Attribute, ...] = ()
    conversion: Conversion = NO_CONVERSION
    is_link: bool = False
    sample: bytes = b""
    line_ends: "collections.Counter[LineEnd] | None" = None
    id: str | None = None
    change: Change | None = None

    @property
    def likely_charset(self) -> str | None:
        return likely_charset(self.sample)


def explain(
    directory: Directory, location: bytes, settings: Settings, store: Store | None
) -> Explanation:
    target = directory.path(location)
    if not os.path.islink(target) and not os.path.isfile(target):
        message, hint = _("there is no such file"), _("check the path, then run this again")
        raise OperationError(error("no-file", message, hint, os.fsdecode(location)))
    names = [best_reading(settings.names, raw) for raw in location.split(b"/")]
    path = "/".join(names)
    if not BOOKKEEPING.isdisjoint(names):
        return Explanation(path, is_bookkeeping=True)
    state = load_state(directory)
    base, behaviour = (state.base, state.behaviour) if state else (None, USUAL)
    scanner = Scanner(directory, settings._replace(only=[path]), behaviour, base)
    scan = scanner.scan(Workers())
    if exclusion := scanner.survey.ignores.explain(path, is_directory=False):
        return Explanation(path, exclusion=exclusion)
    result = Explanation(path, scan.problems, is_link=path in scanner.builder.link_contents)
    chunks = directory.chunks(location)
    with own_errors():
        if not os.path.islink(target):
            conversion = scanner.survey.attributes.conversion(path)
            result = result._replace(
                attributes=scanner.survey.attributes.explain(path),
                conversion=conversion,
                sample=head(chunks, CHUNK_SIZE),
                line_ends=_line_ends(chunks, conversion),
            )
        if scan.ok and path in scan.manifest.files:
            result = result._replace(id=scan.manifest.files[path])
            if state is not None and base is not None:
                result = result._replace(
                    change=_change(result, scan.manifest, chunks, state, store)
                )
    return result


def _line_ends(
    chunks: Iterable[bytes], conversion: Conversion
) -> collections.Counter[LineEnd] | None:
    try:
        text = Conversion(conversion.charset).to_internal(chunks)
        return count_line_ends(text, nel=conversion.lineend is LineEnd.NEL)
    except InputError:
        return None


def _change(
    file: Explanation, now: Manifest, chunks: Iterable[bytes], state: TreeState, store: Store | None
) -> Change:
    path, base = file.path, state.base or Manifest()
    if path not in base.files:
        return Change.NEW
    if base.files[path] == file.id:
        is_same = not base.has_metadata or base.attributes(path) == now.attributes(path)
        return Change.NONE if is_same else Change.MODE
    if file.is_link or base.is_link(path) or store is None or not store.has(base.files[path]):
        return Change.CONTENT
    before = stored_attributes(base, store, state.settings.environment, discard).conversion(path)
    is_converted_otherwise = not same_external_form(before, file.conversion)
    if is_converted_otherwise and content_id(chunks, before)[0] == base.files[path]:
        return Change.CONVERSION
    ours = content_id(chunks, Conversion(before.charset, LineEnd.LF))[0]
    theirs = content_id(stored(store, base.files[path]), Conversion(lineend=LineEnd.LF))[0]
    return Change.LINE_ENDS if ours is not None and ours == theirs else Change.CONTENT
