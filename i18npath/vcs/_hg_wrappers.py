"""The functions by which Mercurial goes around the repository object, each wrapped to convert."""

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

from i18npath.contents import NO_CONVERSION
from i18npath.vcs._hg_state import (
    SWITCH,
    Passed,
    Refusal,
    Repo,
    Revision,
    State,
    Ui,
    aborting,
    content,
    install,
)
from i18npath.vcs._host_checks import unwritable
from i18npath.vcs._host_rules import convert, is_attribute_file

Original: TypeAlias = Callable[..., Any]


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
    state = _state(repo)
    with state.storing(None) if state else contextlib.nullcontext():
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
    export = state and (lambda _path, data: state.as_on_disk(file.path(), data))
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
    return (state.to_internal(path, data) if state and data and not mode[0] else data), mode


def _patch_output(
    original: Original, backend: Passed, path: bytes, data: bytes, mode: Passed, source: Passed
) -> None:
    state = _state(backend.repo)
    if state and data is not None and not mode[0]:
        data = state.to_external(path, data)
    original(backend, path, data, mode, source)
