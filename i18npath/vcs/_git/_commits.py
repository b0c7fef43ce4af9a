"""The commits of a range, and what each brings in."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from i18npath.problems import OperationError, _, error, visible
from i18npath.vcs._git._running import Location, listed, run_git

_AT_ONCE = 200
_DIFF_TREE = (
    *("diff-tree", "--stdin", "--always", "--root", "-r", "-c", "--raw", "-z"),
    *("--no-renames", "--no-abbrev", "--ignore-submodules=none"),
)


class Change(NamedTuple):
    """A path whose entry is that of no parent. `before` has the ids of the parents that had it."""

    path: bytes
    mode: bytes
    id: bytes
    before: tuple[bytes, ...]


class Commit(NamedTuple):
    """`changes` are the paths that it adds or alters, and `removed` those that it takes away."""

    id: str
    parents: list[str]
    changes: list[Change]
    removed: list[Change]


def is_range(rev: str) -> bool:
    return ".." in rev.partition(":")[0]


def commits_in(span: str, repository: Location = ".") -> Iterator[Commit]:
    """Yield the commits of `A..B`, parents first. Either end may be the zeros that hooks get.

    A new branch brings the commits that no other ref has. So does any push, as a server sees it:
    the server has accepted the others before.
    """
    old, _dots, new = span.partition("..")
    if new.startswith("."):
        message = _("a range has two dots; three would name the commits of both sides")
        hint = _("for the commits that only the second side has, write {range}")
        hint = hint.format(range=visible(f"{old}..{new[1:]}"))
        raise OperationError(error("unknown-revision", message, hint))
    if _is_null(new):
        return
    tip = _commit(new, repository)
    known = [] if _is_null(old) else [_commit(old, repository)]
    is_push = "GIT_QUARANTINE_PATH" in os.environ
    if is_push or not known:
        refs = run_git("for-each-ref", "--format=%(objectname)", repository=repository).split()
        known += [id for id in refs if is_push or id != tip]
    question = b"\n".join([tip, *(b"^" + id for id in known), b""])
    command = ("rev-list", "--reverse", "--topo-order", "--parents", "--stdin")
    lines = run_git(*command, repository=repository, input=question).splitlines()
    for batch in (lines[at : at + _AT_ONCE] for at in range(0, len(lines), _AT_ONCE)):
        question = b"".join(line.split()[0] + b"\n" for line in batch)
        said = run_git(*_DIFF_TREE, repository=repository, input=question)
        for line, changes in zip(batch, _by_commit(listed(said)), strict=True):
            id, *parents = line.decode().split()
            yield Commit(id, parents, *split_changes(changes))


def split_changes(fields: list[bytes]) -> tuple[list[Change], list[Change]]:
    """Read git's raw format, with `-z`, into the paths that are there now and those removed."""
    present: list[Change] = []
    removed: list[Change] = []
    for record, path in zip(fields[::2], fields[1::2], strict=True):
        words = record.lstrip(b":").split()[:-1]
        modes, ids = words[: len(words) // 2], words[len(words) // 2 :]
        change = Change(path, modes[-1], ids[-1], tuple(id for id in ids[:-1] if id.strip(b"0")))
        (present if modes[-1].strip(b"0") else removed).append(change)
    return present, removed


def _by_commit(fields: list[bytes]) -> list[list[bytes]]:
    commits: list[list[bytes]] = []
    rest = iter(fields)
    for field in rest:
        if field.startswith(b":"):
            commits[-1] += field, next(rest)
        else:
            commits.append([])
    return commits


def _is_null(rev: str) -> bool:
    return len(rev) >= 40 and not rev.strip("0")


def _commit(rev: str, repository: Location) -> bytes:
    if not rev.startswith(("-", ".")) and "\0" not in rev:
        name = f"{rev or 'HEAD'}^{{commit}}"
        said = run_git("rev-parse", "--verify", "--quiet", name, repository=repository, allow=[1])
        if said.strip().isalnum():
            return said.strip()
    message = _("'{rev}' is not a commit of this repository").format(rev=visible(rev))
    hint = _("name a range as A..B, by branches, tags or commits as `git log` shows them")
    raise OperationError(error("unknown-revision", message, hint))
