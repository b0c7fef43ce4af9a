"""The places where Mercurial reads or writes a working file, each sent through our conversion."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from mercurial import (
    archival,
    cmdutil,
    context,
    extensions,
    filemerge,
    merge,
    mergestate,
    patch,
    scmutil,
    simplemerge,
)

from i18npath.contents._conversion import NO_CONVERSION
from i18npath.problems._problem import discard
from i18npath.vcs._hg_state import (
    SWITCH,
    Refusal,
    Repo,
    Revision,
    State,
    Ui,
    aborting,
    content,
    install,
)
from i18npath.vcs._host_rules import convert, is_attribute_file, unwritable

Passed: TypeAlias = Any
"""An argument or a result of Mercurial's that we hand on."""
Original: TypeAlias = Callable[..., Any]


def extend(repo: Repo) -> None:
    class Converting(repo.__class__):  # type: ignore[misc]
        def wread(self, filename: bytes) -> bytes:
            data: bytes = super().wread(filename)
            return data if self.wvfs.islink(filename) else _read(self.i18npath, filename, data)

        def wwrite(
            self, filename: bytes, data: bytes, flags: bytes, *rest: Passed, **named: Passed
        ) -> Passed:
            if b"l" not in flags:
                data = _written(self.i18npath, filename, data)
            if is_attribute_file(filename):
                self.i18npath.forget()
            return super().wwrite(filename, data, flags, *rest, **named)

        def wwritedata(self, filename: bytes, data: bytes) -> Passed:
            with aborting():
                export = self.i18npath.exported or functools.partial(_as_on_disk, self.i18npath)
                return super().wwritedata(filename, export(filename, data))

        def commit(
            self,
            text: bytes = b"",
            user: Passed = None,
            date: Passed = None,
            match: Passed = None,
            *rest: Passed,
            **named: Passed,
        ) -> Passed:
            with _storing(self, match):
                return super().commit(text, user, date, match, *rest, **named)

        def invalidateall(self) -> None:
            self.i18npath.forget(said=True)
            super().invalidateall()

    repo.__class__ = Converting
    repo.i18npath = State(repo)


def wrap_mercurial() -> None:
    merge.MAYBE_USE_RUST_UPDATE = False  # That path writes files without asking the repository.
    for owner, name, wrapper in (
        (merge, "_update", _update),
        (merge, "calculateupdates", _calculate_updates),
        (cmdutil, "revert", _revert),
        (cmdutil, "amend", _amend),
        (cmdutil, "_updatecatformatter", _cat),
        (archival, "archive", _archive),
        (scmutil, "dirstatecopy", _copy),
        (context.basefilectx, "cmp", _differs),
        (simplemerge.MergeInput, "text", _merge_input),
        (filemerge, "filemerge", _merge_file),
        (patch, "patchbackend", _patch),
        (patch.workingbackend, "getfile", _patch_input),
        (patch.workingbackend, "setfile", _patch_output),
    ):
        extensions.wrapfunction(owner, name, wrapper)


def _state(repo: Repo) -> State | None:
    """Wrappers are global, but a server may have the extension on for only some repositories."""
    return getattr(repo, "i18npath", None)


def _read(state: State, path: bytes, data: bytes) -> bytes:
    with aborting():
        return state.files.to_internal(path, data, state.warn if state.is_storing else discard)


def _written(state: State, path: bytes, data: bytes) -> bytes:
    with aborting():
        return state.files.to_external(path, data, state.warn)


def _as_on_disk(state: State, path: bytes, data: bytes) -> bytes:
    return convert(state.files.wanted(path).to_external, path, data, discard)


@contextlib.contextmanager
def _setting(state: State | None, name: str, value: object) -> Iterator[None]:
    if state is None:
        yield
        return
    earlier = getattr(state, name)
    setattr(state, name, value)
    try:
        yield
    finally:
        setattr(state, name, earlier)


def _moving(repo: Repo) -> contextlib.AbstractContextManager[None]:
    state = _state(repo)
    return state.moving() if state else contextlib.nullcontext()


@contextlib.contextmanager
def _storing(repo: Repo, match: Passed) -> Iterator[None]:
    state = _state(repo)
    with repo.wlock(), aborting(), _setting(state, "is_storing", True):
        if state:
            state.require(state.settle(), match)
        yield


def _update(original: Original, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    if named.get("wc") is not None and named["wc"].isinmemory():
        return original(repo, *rest, **named)
    with _moving(repo), _setting(_state(repo), "is_updating", True):
        # A clone made with --config must stay on, or its files would be stored unconverted.
        if _state(repo) and repo.ui.configsource(b"extensions", SWITCH) == b"--config":
            install(repo)
        return original(repo, *rest, **named)


def _calculate_updates(
    original: Original, repo: Repo, local: Revision, other: Revision, *rest: Passed, **named: Passed
) -> Passed:
    """Switch to the incoming rules, and refuse now what could not be written under them."""
    plan = original(repo, local, other, *rest, **named)
    state = _state(repo)
    if state and state.is_updating and (before := state.files.before):
        taken = set(plan.files([mergestate.ACTION_GET]))
        removed = set(plan.files([mergestate.ACTION_REMOVE]))

        def read(path: bytes) -> bytes | None:
            if path in taken:
                return content(other, path)
            return None if path in removed else before.read(path)

        rules = state.files.rules = state.rules(read).pinned(taken)
        # A merge of the rules themselves may yet make room for what does not fit now.
        if not any(map(is_attribute_file, plan.files([mergestate.ACTION_MERGE]))):
            state.refuse(unwritable(rules, taken, functools.partial(content, other)))
        for problem in rules.problems:
            state.warn(problem)
    return plan


def _revert(original: Original, ui: Ui, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    with _moving(repo):
        return original(ui, repo, *rest, **named)


def _amend(original: Original, ui: Ui, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    with _storing(repo, None):
        return original(ui, repo, *rest, **named)


def _copy(
    original: Original,
    ui: Ui,
    repo: Repo,
    local: Revision,
    source: bytes,
    target: bytes,
    dryrun: bool = False,
    **named: Passed,
) -> None:
    original(ui, repo, local, source, target, dryrun=dryrun, **named)
    state = _state(repo)
    if state and not (dryrun or state.is_moving or local.isinmemory()):
        with aborting():
            state.files.carry(source, target)


def _differs(original: Original, stored: Passed, other: Passed) -> Passed:
    """Compare internal forms, not sizes. What cannot be read is modified, and can be reverted."""
    if not (isinstance(other, context.workingfilectx) and _state(other.repo())):
        return original(stored, other)
    files = other.repo().i18npath.files
    path = other.path()
    if path not in files.ledger.records and files.wanted(path) == NO_CONVERSION:
        return original(stored, other)
    try:
        return stored.data() != other.data()
    except Refusal:
        return True


def _merge_input(original: Original, side: Passed) -> Passed:
    """Mercurial merges decoded text and then decodes the result again, which would damage it."""
    state = _state(side.fctx.repo()) if hasattr(side.fctx, "repo") else None
    with _setting(state, "exported", lambda _path, data: data):
        return original(side)


def _merge_file(
    original: Original,
    repo: Repo,
    local: Revision,
    node: bytes,
    name: bytes,
    file: Passed,
    *rest: Passed,
    **named: Passed,
) -> Passed:
    """Give a merge tool all three sides in one form, though a rename changed the rule."""
    state = _state(repo)
    export = state and (lambda _path, data: _as_on_disk(state, file.path(), data))
    with _setting(state, "exported", export):
        return original(repo, local, node, name, file, *rest, **named)


def _exporting(repo: Repo, revision: Revision) -> contextlib.AbstractContextManager[None]:
    state = _state(repo)
    if state is None:
        return contextlib.nullcontext()
    with aborting():
        rules = state.rules_of(revision)

    def export(path: bytes, data: bytes) -> bytes:
        if path not in revision or b"l" in revision.flags(path):
            return data
        form = rules.conversion(path)
        state.refuse(rules.problems)
        return convert((form or NO_CONVERSION).to_external, path, data, state.warn)

    return _setting(state, "exported", export)


def _archive(
    original: Original, repo: Repo, target: Passed, node: Passed, *rest: Passed, **named: Passed
) -> Passed:
    with _exporting(repo, repo[node]):
        return original(repo, target, node, *rest, **named)


def _cat(original: Original, output: Passed, revision: Revision, *rest: Passed) -> Passed:
    with _exporting(revision.repo(), revision):
        return original(output, revision, *rest)


def _patch(original: Original, ui: Ui, backend: Passed, *rest: Passed, **named: Passed) -> Passed:
    with _moving(backend.repo if isinstance(backend, patch.workingbackend) else None):
        return original(ui, backend, *rest, **named)


def _patch_input(original: Original, backend: Passed, path: bytes) -> Passed:
    """Patches are made of the internal form, but Mercurial applies them to the bytes on disk."""
    data, mode = original(backend, path)
    state = _state(backend.repo)
    return (_read(state, path, data) if state and data and not mode[0] else data), mode


def _patch_output(
    original: Original, backend: Passed, path: bytes, data: bytes, mode: Passed, source: Passed
) -> None:
    state = _state(backend.repo)
    if state and data is not None and not mode[0]:
        data = _written(state, path, data)
    original(backend, path, data, mode, source)
