"""Finishing a merge, a pick, a rebase or `git am` that took in files from before the rules.

Git filters only the files that both sides changed, and fixes a commit's tree before any hook runs.
So the commit hook leaves a note, and when the command ends its new commits are written again with
those blobs converted. A commit that is signed, that another ref has, or that the command did not
make, is never touched.
"""

import itertools
import os
from collections.abc import Mapping
from typing import NamedTuple

from i18npath._evidence import is_internal, text_of, untangled, verdict_on, was_converted, written
from i18npath.vcs._applied import RULES_PATH, TreeRules, WorkingFiles
from i18npath.vcs._disk import chunks_of, regular_file, replace_file
from i18npath.vcs._git._commits import Change, split_changes
from i18npath.vcs._git._merging import Merge
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._running import FILE_MODES, listed, run_git
from i18npath.vcs._git._shortcuts import Unfinished
from i18npath.vcs._git._work_tree import GitWorkTree
from i18npath.vcs._git_revision import tree_entries


class _Mended(NamedTuple):
    mode: bytes
    raw: bytes
    id: bytes


def finish_commits(repository: Repository, noted: Unfinished) -> set[bytes]:
    """Convert what the noted commits took in, and name those files."""
    commits = _own_commits(repository, noted)
    objects = [repository.git("cat-file", "commit", id) for id in commits]
    if any(b"\ngpgsig" in each.partition(b"\n\n")[0] for each in objects):
        return set()
    mended: dict[bytes, _Mended] = {}
    paths: set[bytes] = set()
    new_ids: dict[bytes, bytes] = {}
    with GitWorkTree(repository) as tree:
        files = WorkingFiles(tree, tree.wanted())
        merge = Merge(tree, files)
        origins = _origins(repository, noted.sources)
        for commit, text in zip(commits, objects, strict=True):
            command = ("diff-tree", "-r", "-z", "-m", "--no-commit-id", "--no-renames", commit)
            changes, removed = split_changes(listed(repository.git(*command)))
            before = {each.raw: each.id for each in mended.values()}
            for change in (*changes, *removed):
                mended.pop(change.path, None)
            changes = [
                change._replace(before=tuple(before.get(id, id) for id in change.before))
                for change in changes
            ]
            if any(change.path == RULES_PATH for change in changes):
                changes += _newly_ruled(tree, commit)
            rules = tree.rules_of(commit)
            mended |= _mended(tree, merge, rules, changes, origins)
            paths.update(mended)
            if paths:
                new_ids[commit] = _rewritten(repository, commit, text, mended, new_ids)
        if paths:
            reason = "i18npath: convert files from before the rules"
            repository.git("update-ref", "-m", reason, "HEAD", new_ids[commits[-1]], commits[-1])
            _follow_in_work_tree(tree, files.applied, mended)
            _hand_over(repository, new_ids)
    return paths


def _own_commits(repository: Repository, noted: Unfinished) -> list[bytes]:
    """Go back from HEAD for as long as the commits are the noted ones, and list them in order."""
    refs = repository.git("for-each-ref", "--format=%(HEAD)%(objectname)").splitlines()
    known = [noted.sources[0], *(ref[1:] for ref in refs if not ref.startswith(b"*"))]
    question = b"HEAD\n" + b"".join(b"^" + id + b"\n" for id in known)
    command = ("rev-list", "--first-parent", "--format=%T", "--stdin")
    said = repository.git(*command, input=question, allow=[128]).split()
    pairs = zip(said[1::3], said[2::3], strict=True)  # Each is `commit ID TREE`.
    return [id for id, _tree in itertools.takewhile(lambda p: p[1] in noted.trees, pairs)][::-1]


def _origins(repository: Repository, noted: list[bytes]) -> dict[bytes, list[bytes]]:
    """Find where each blob first was. A merge may move it to a path with another charset."""
    found: dict[bytes, list[bytes]] = {}
    for commit in dict.fromkeys(noted):
        here: dict[bytes, list[bytes]] = {}
        for _mode, id, path in tree_entries(commit.decode(), repository.root):
            here.setdefault(id, []).append(path)
        found = here | found
    return found


def _newly_ruled(tree: GitWorkTree, commit: bytes) -> list[Change]:
    """The adopting commit may itself be replayed, on top of files that it never saw."""
    before = tree.rules_of(commit + b"^")
    entries = tree_entries(commit.decode(), tree.root)
    return [Change(path, mode, id, ()) for mode, id, path in entries if not before.named(path)]


def _mended(
    tree: GitWorkTree,
    merge: Merge,
    rules: TreeRules,
    changes: list[Change],
    origins: Mapping[bytes, list[bytes]],
) -> dict[bytes, _Mended]:
    found: dict[bytes, _Mended] = {}
    parents: dict[bytes, list[bytes]] = {}  # A merge has a change against each of its parents.
    for change in changes:
        parents.setdefault(change.path, []).extend(change.before)
    for path, (_path, mode, id, _before) in {change.path: change for change in changes}.items():
        blob, rule = tree.blobs.chunks(id), rules.named(path)
        if mode not in FILE_MODES or rule is None:
            continue
        if is_internal(blob, rule) and not merge.has_old_mark(path, blob, rule, []):
            continue
        text = untangled(blob, rule, map(tree.blobs.chunks, parents[path]))
        earlier = origins.get(id, [path])
        origin = path if path in earlier else earlier[0]
        ways = filter(None, (rule, merge.adopting.named(origin)))
        if text is None and (
            was_converted(blob, rule) or any(verdict_on(blob, way).conversion for way in ways)
        ):
            text = b"".join(merge.side(origin, blob, []))
        if text is not None:
            new = tree.repository.git("hash-object", "-w", "--no-filters", "--stdin", input=text)
            found |= {path: _Mended(mode, id, new.strip())} if new.strip() != id else {}
    return found


def _rewritten(
    repository: Repository,
    commit: bytes,
    text: bytes,
    mended: Mapping[bytes, _Mended],
    new_ids: Mapping[bytes, bytes],
) -> bytes:
    """Change the tree and the parents. The author, the dates and the message keep their bytes."""
    index = repository.directory / f"index-{os.getpid()}"
    env = {**(repository.variables or {}), "GIT_INDEX_FILE": os.fspath(index)}
    try:
        for command, input in (
            (("read-tree", commit), b""),
            (("update-index", "-z", "--index-info"), _entries(mended)),
            (("write-tree",), b""),
        ):
            tree = run_git(*command, repository=repository.root, input=input, env=env).strip()
    finally:
        index.unlink(missing_ok=True)
    _old_tree, *lines = text.split(b"\n")
    if lines[0].startswith(b"parent "):
        lines[0] = b"parent " + new_ids.get(lines[0][7:], lines[0][7:])
    text = b"\n".join([b"tree " + tree, *lines])
    return repository.git("hash-object", "-w", "-tcommit", "--stdin", input=text).strip()


def _hand_over(repository: Repository, new_ids: Mapping[bytes, bytes]) -> None:
    """Move the notes, and the branches that `rebase --update-refs` will set after this hook."""
    pairs = b"".join(b"%b %b\n" % pair for pair in new_ids.items())
    repository.git("notes", "copy", "--for-rewrite=rebase", input=pairs, allow=[1])
    if (plan := repository.git_dir / "rebase-merge/update-refs").exists():
        replace_file(plan, [new_ids.get(word, word) + b"\n" for word in plan.read_bytes().split()])


def _follow_in_work_tree(
    tree: GitWorkTree, applied: TreeRules, mended: Mapping[bytes, _Mended]
) -> None:
    staged = {p: m for p, m in mended.items() if [t.id for t in tree.stored(p)] == [m.raw]}
    unedited = b""
    for path, blob in staged.items():
        if place := regular_file(tree.root, path):
            on_disk = text_of(chunks_of(place), tree.hash_name)
            given = written(tree.blobs.chunks(blob.raw), applied.conversion(path))[0]
            is_unedited = on_disk.id in (blob.raw, text_of(given, tree.hash_name).id)
            unedited += path + b"\0" if is_unedited else b""
    hidden = b"".join(path + b"\0" for path in staged.keys() - set(tree.tracked()))
    tree.repository.git("update-index", "-z", "--index-info", input=_entries(staged))
    tree.repository.git("update-index", "--skip-worktree", "-z", "--stdin", input=hidden)
    tree.repository.git("checkout-index", "--force", "-u", "-z", "--stdin", input=unedited)


def _entries(mended: Mapping[bytes, _Mended]) -> bytes:
    return b"".join(b"%b %b\t%b\0" % (each.mode, each.id, path) for path, each in mended.items())
