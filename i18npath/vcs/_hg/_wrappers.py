"""Where Mercurial reads and writes working files: its repository object, and ways around that."""

import contextlib

from mercurial import (
    archival,
    cmdutil,
    context,
    extensions,
    filemerge,
    merge,
    patch,
    scmutil,
    simplemerge,
)

from i18npath._evidence import normalized, untangled, was_converted, written
from i18npath.contents import NO_CONVERSION
from i18npath.problems import located, send
from i18npath.vcs._applied import is_attribute_file, left_as_utf8
from i18npath.vcs._hg import _merging
from i18npath.vcs._hg._adapter import (
    HgAdapter,
    Original,
    Passed,
    Refusal,
    Repo,
    Revision,
    Ui,
    aborting,
    adapter_of,
    setting,
)
from i18npath.vcs._plugin import refuse


def wrap_mercurial() -> None:
    merge.MAYBE_USE_RUST_UPDATE = False  # That path writes files without asking the repository.
    for owner, name, wrapper in (
        (merge, "_update", _merging.update),
        (merge, "_resolvetrivial", _merging.revise_plan),
        (cmdutil, "revert", _revert),
        (cmdutil, "amend", _amend),
        (cmdutil, "_updatecatformatter", _cat),
        (archival, "archive", _archive),
        (scmutil, "dirstatecopy", _copy),
        (context.basefilectx, "cmp", _differs),
        (simplemerge.MergeInput, "text", _merging.merge_input),
        (filemerge, "filemerge", _merging.merge_file),
        (patch, "patchbackend", _patch),
        (patch.workingbackend, "getfile", _patch_input),
        (patch.workingbackend, "setfile", _patch_output),
    ):
        extensions.wrapfunction(owner, name, wrapper)


def _moving(repo: Repo) -> contextlib.AbstractContextManager[object]:
    adapter = adapter_of(repo)
    return adapter.moving() if adapter else contextlib.nullcontext()


def _revert(original: Original, ui: Ui, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    with _moving(repo):
        return original(ui, repo, *rest, **named)


def _amend(original: Original, ui: Ui, repo: Repo, *rest: Passed, **named: Passed) -> Passed:
    adapter = adapter_of(repo)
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
    adapter = adapter_of(repo)
    if adapter and not (dryrun or adapter.is_moving or local.isinmemory()):
        with aborting():
            adapter.sync()
            adapter.carry(source, target)


def _differs(original: Original, stored: Passed, other: Passed) -> Passed:
    """Compare internal forms, not sizes. What cannot be read is modified, and can be reverted."""
    if not (isinstance(other, context.workingfilectx) and adapter_of(other.repo())):
        return original(stored, other)
    with aborting():
        files, path = other.repo().i18npath.files, other.path()
    rules = {files.applied.conversion(path), files.wanted.conversion(path)}
    if rules == {NO_CONVERSION} and path not in files.record.doubts:
        return original(stored, other)
    try:
        return stored.data() != other.data()
    except Refusal:
        return True


def _exporting(repo: Repo, revision: Revision) -> contextlib.AbstractContextManager[None]:
    adapter = adapter_of(repo)
    if adapter is None:
        return contextlib.nullcontext()
    with aborting():
        rules = adapter.wanted() if revision.rev() is None else adapter.snapshot(revision).rules

    def export(path: bytes, data: bytes) -> bytes:
        if path not in revision or b"l" in revision.flags(path):
            return data
        chunks, reason = written([data], rules.conversion(path))
        refuse(rules.problems, adapter.warn)
        send(located([left_as_utf8(reason)] if reason else [], rules.name(path)), adapter.warn)
        return b"".join(chunks)

    return setting(adapter, "exported", export)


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
    adapter = adapter_of(backend.repo)
    return (adapter.internal(path, data) if adapter and data and not mode[0] else data), mode


def _patch_output(
    original: Original, backend: Passed, path: bytes, data: bytes, mode: Passed, source: Passed
) -> None:
    adapter = adapter_of(backend.repo)
    if adapter and data is not None and not mode[0]:
        # A patch from before adoption puts lines in the file's own charset into its UTF-8 text.
        rule, old = adapter.files.applied.conversion(path), backend.getfile(source or path)[0]
        data = untangled([data], rule, [[old or b""]]) or data
        if not was_converted([data], rule):
            data = b"".join(normalized([data], rule))
        data = adapter.external(path, data)
    original(backend, path, data, mode, source)


def extend(repo: Repo) -> None:
    class Converting(repo.__class__):  # type: ignore[misc]
        i18npath: HgAdapter

        def wread(self, filename: bytes) -> bytes:
            data: bytes = super().wread(filename)
            return data if self.wvfs.islink(filename) else self.i18npath.internal(filename, data)

        def wwrite(
            self, filename: bytes, data: bytes, flags: bytes, *rest: Passed, **named: Passed
        ) -> Passed:
            adapter = self.i18npath
            if b"l" not in flags:
                # Only an update passes this, for a file that it takes whole from a revision.
                is_whole = bool(named.get("backgroundclose"))
                data = adapter.external(filename, data, is_from_revision=is_whole)
            size = super().wwrite(filename, data, flags, *rest, **named)
            if is_attribute_file(filename):
                adapter.forget()
            return size

        def wwritedata(self, filename: bytes, data: bytes) -> Passed:
            with aborting():
                if export := self.i18npath.exported:
                    data = export(filename, data)
                else:
                    rule = self.i18npath.files.applied.conversion(filename)
                    data = b"".join(written([data], rule)[0])
            return super().wwritedata(filename, data)

        def commit(
            self,
            text: bytes = b"",
            user: Passed = None,
            date: Passed = None,
            match: Passed = None,
            *rest: Passed,
            **named: Passed,
        ) -> Passed:
            with self.i18npath.storing(match):
                return super().commit(text, user, date, match, *rest, **named)

        def invalidateall(self) -> None:
            self.i18npath.forget(said=True)
            super().invalidateall()

    repo.__class__ = Converting
    repo.i18npath = HgAdapter(repo)
