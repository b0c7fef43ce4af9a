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
from i18npath.vcs._hg._adapter import (
    SWITCH,
    HgAdapter,
    Passed,
    Refusal,
    Repo,
    Revision,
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


def _adapter(repo: Repo) -> HgAdapter | None:
    """Wrappers are global, but a server may have the extension on for only some repositories."""
    return getattr(repo, "i18npath", None)


@contextlib.contextmanager
def _setting(adapter: HgAdapter | None, name: str, value: object) -> Iterator[None]:
    if adapter is None:
        yield
        return
    earlier = getattr(adapter, name)
    setattr(adapter, name, value)
    try:
        yield
    finally:
        setattr(adapter, name, earlier)


def _moving(repo: Repo) -> contextlib.AbstractContextManager[None]:
    adapter = _adapter(repo)
    return adapter.moving() if adapter else contextlib.nullcontext()


def _update(original: Original, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    if named.get("wc") is not None and named["wc"].isinmemory():
        return original(repo, *rest, **named)
    with _moving(repo), _setting(_adapter(repo), "is_updating", True):
        # A clone made with --config must stay on, or its files would be stored unconverted.
        if _adapter(repo) and repo.ui.configsource(b"extensions", SWITCH) == b"--config":
            install(repo)
        return original(repo, *rest, **named)


def _calculate_updates(
    original: Original, repo: Repo, local: Revision, other: Revision, *rest: Passed, **named: Passed
) -> Passed:
    """Switch to the incoming rules, and refuse now what could not be written under them."""
    plan = original(repo, local, other, *rest, **named)
    adapter = _adapter(repo)
    if adapter and adapter.is_updating and (before := adapter.files.before):
        taken = set(plan.files([mergestate.ACTION_GET]))
        removed = set(plan.files([mergestate.ACTION_REMOVE]))

        def read(path: bytes) -> bytes | None:
            if path in taken:
                return content(other, path)
            return None if path in removed else before.read(path)

        rules = adapter.files.rules = adapter.rules(read).pinned(taken)
        # A merge of the rules themselves may yet make room for what does not fit now.
        if not any(map(is_attribute_file, plan.files([mergestate.ACTION_MERGE]))):
            adapter.refuse(unwritable(rules, taken, functools.partial(content, other)))
        for problem in rules.problems:
            adapter.warn(problem)
    return plan


def _revert(original: Original, ui: Ui, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    with _moving(repo):
        return original(ui, repo, *rest, **named)


def _amend(original: Original, ui: Ui, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    adapter = _adapter(repo)
    with adapter.storing(None) if adapter else contextlib.nullcontext():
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
    adapter = _adapter(repo)
    if adapter and not (dryrun or adapter.is_moving or local.isinmemory()):
        with aborting():
            adapter.files.carry(source, target)


def _differs(original: Original, stored: Passed, other: Passed) -> Passed:
    """Compare internal forms, not sizes. What cannot be read is modified, and can be reverted."""
    if not (isinstance(other, context.workingfilectx) and _adapter(other.repo())):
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
    adapter = _adapter(side.fctx.repo()) if hasattr(side.fctx, "repo") else None
    with _setting(adapter, "exported", lambda _path, data: data):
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
    adapter = _adapter(repo)
    export = adapter and (lambda _path, data: adapter.as_on_disk(file.path(), data))
    with _setting(adapter, "exported", export):
        return original(repo, local, node, name, file, *rest, **named)


def _exporting(repo: Repo, revision: Revision) -> contextlib.AbstractContextManager[None]:
    adapter = _adapter(repo)
    if adapter is None:
        return contextlib.nullcontext()
    with aborting():
        rules = adapter.rules_of(revision)

    def export(path: bytes, data: bytes) -> bytes:
        if path not in revision or b"l" in revision.flags(path):
            return data
        form = rules.conversion(path)
        adapter.refuse(rules.problems)
        return convert((form or NO_CONVERSION).to_external, path, data, adapter.warn)

    return _setting(adapter, "exported", export)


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
    adapter = _adapter(backend.repo)
    return (adapter.to_internal(path, data) if adapter and data and not mode[0] else data), mode


def _patch_output(
    original: Original, backend: Passed, path: bytes, data: bytes, mode: Passed, source: Passed
) -> None:
    adapter = _adapter(backend.repo)
    if adapter and data is not None and not mode[0]:
        data = adapter.to_external(path, data)
    original(backend, path, data, mode, source)
