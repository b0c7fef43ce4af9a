"""Mercurial's updates and merges, in which a side from before adoption counts as adopted."""

import copy
import functools
from collections.abc import Iterator

from mercurial import mergestate

from i18npath._evidence import was_converted, written
from i18npath.charsets import Charset
from i18npath.contents import NO_CONVERSION
from i18npath.vcs._hg._adapter import (
    SWITCH,
    HgAdapter,
    Original,
    Passed,
    Repo,
    Revision,
    aborting,
    adapter_of,
    content,
    install,
    setting,
)


def update(
    original: Original, repo: Repo, node: Passed, branchmerge: bool, *rest: Passed, **named: Passed
) -> Passed:
    adapter = adapter_of(repo)
    if adapter is None or (named.get("wc") is not None and named["wc"].isinmemory()):
        return original(repo, node, branchmerge, *rest, **named)
    with adapter.moving() as stated:
        # A clone made with --config must stay on, or its files would be stored unconverted.
        if repo.ui.configsource(b"extensions", SWITCH) == b"--config":
            install(repo)
        other = repo[node]
        with setting(adapter, "is_merging", branchmerge), setting(adapter, "incoming", None):
            result = original(repo, node, branchmerge, *rest, **named)
        stated.update(_left_behind(adapter, other))
        return result


def _left_behind(adapter: HgAdapter, other: Revision) -> Iterator[tuple[bytes, Charset]]:
    """Find our legacy files whose first rule has just arrived, but names a later charset."""
    adapter.forget()
    applied, wanted = adapter.files.applied, adapter.files.wanted
    adoption = adapter.adoption(other)
    for path in () if applied.same_as(wanted) or wanted.errors else adapter.tracked():
        rule = wanted.conversion(path)
        if rule.charset and not applied.conversion(path).charset and path not in other:
            data = adapter.read(path) or b""
            first = adoption.rule(path, data)
            if first.charset not in (None, rule.charset) and not was_converted([data], first):
                yield path, first.charset


def revise_plan(
    original: Original, repo: Repo, local: Revision, other: Revision, base: Revision, plan: Passed
) -> None:
    """Refuse now what cannot be read. Adoption is no change, and so no bar to a removal."""
    original(repo, local, other, base, plan)
    if not (adapter := adapter_of(repo)):
        return
    for _path, (name, *_rest), _why in plan.getactions([mergestate.ACTION_MERGE]):
        content(local, name)
    adoption = adapter.adoption(local, other, base)
    theirs, earlier = adapter.snapshot(other).rules, adapter.snapshot(base).rules

    def incoming(path: bytes, data: bytes) -> bytes:
        """The other side may have dropped a rule, and then it means its bytes as they are."""
        return data if earlier.governs(path) else adoption.internal(theirs, path, data)

    if adapter.is_merging:
        adapter.incoming = incoming

    def is_unchanged(side: Revision, path: bytes) -> bool:
        texts = [
            data and adoption.internal(adapter.snapshot(each).rules, path, data)
            for each in (side, base)
            for data in [content(each, path)]
        ]
        return texts[0] is not None and texts[0] == texts[1]

    for path in list(plan.files([mergestate.ACTION_CHANGED_DELETED])):
        if is_unchanged(local, path):
            plan.addfile(path, mergestate.ACTION_REMOVE, None, b"prompt same")
    for path in list(plan.files([mergestate.ACTION_DELETED_CHANGED])):
        if is_unchanged(other, path):
            plan.removefile(path)


def merge_file(
    original: Original,
    repo: Repo,
    working: Revision,
    node: bytes,
    name: bytes,
    *rest: Passed,
    **named: Passed,
) -> Passed:
    """Merge the three sides' texts. A merge tool gets them all in the charset of the result."""
    adapter, files = adapter_of(repo), rest[:3]
    if adapter is None or any(each.isabsent() or each.islink() for each in files):
        return original(repo, working, node, name, *rest, **named)
    revisions = [repo[node], *(each.changectx() for each in files[1:])]
    # The local side may have been renamed, and so is known by its earlier `name`.
    sides, names = list(map(copy.copy, files)), [name, *(each.path() for each in files[1:])]
    legacy = []
    with aborting():
        adoption, local = adapter.adoption(*revisions), files[0]
        for side, revision, path in zip(sides, revisions, names, strict=True):
            text = adoption.internal(adapter.snapshot(revision).rules, path, data := side.data())
            legacy += [adoption.rule(path, data)] if text != data and side is not sides[2] else []
            side.data = functools.partial(bytes, text)
        rule = adapter.files.applied.conversion(local.path())
        stays_legacy = legacy and not adapter.wanted().governs(local.path())
        rule = legacy[0] if stays_legacy or (legacy and rule == NO_CONVERSION) else rule

    def external(_path: bytes, data: bytes) -> bytes:
        return b"".join(written([data], rule)[0])

    if stays_legacy:
        sides[0].write = lambda data, flags: local.write(external(name, data), flags)
    with setting(adapter, "exported", external):
        return original(repo, working, node, name, *sides, *rest[3:], **named)


def merge_input(original: Original, side: Passed) -> Passed:
    """Mercurial merges decoded text and then decodes the result again, which would damage it."""
    adapter = adapter_of(side.fctx.repo()) if hasattr(side.fctx, "repo") else None
    with setting(adapter, "exported", lambda _path, data: data):
        return original(side)
