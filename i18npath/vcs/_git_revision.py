"""What a git revision, or the index, lists."""

import functools
from collections.abc import Iterator
from typing import Self

from i18npath.pipeline import Entry, Kind
from i18npath.problems import OperationError, _, error, visible
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._running import Location, records, run_git

LINK, SUBMODULE = b"120000", b"160000"
_KINDS = {b"040000": Kind.DIRECTORY, SUBMODULE: Kind.DIRECTORY, LINK: Kind.LINK}


def staged_paths(repository: Location = ".") -> list[bytes]:
    """List the whole index from the root. A submodule's path ends with `/`."""
    entries = index_entries(repository)
    paths = (path + b"/" if mode == SUBMODULE else path for mode, _id, _stage, path in entries)
    return list(dict.fromkeys(paths))  # A path with a merge conflict has an entry for each side.


def tree_entries(rev: str, repository: Location, *options: str) -> list[tuple[bytes, bytes, bytes]]:
    """List the mode, object id and path of each entry; `options` are for `git ls-tree`."""
    tree = b""
    if not rev.startswith("-") and "\0" not in rev:
        verify = ("rev-parse", "--verify", "--quiet")
        # In two steps, since a suffix would become part of the path in `HEAD:doc`.
        found = run_git(*verify, rev, repository=repository, allow=[1]).strip()
        if found.isalnum():
            tree = run_git(*verify, found + b"^{tree}", repository=repository, allow=[1]).strip()
    if not tree:
        message = _("'{rev}' is not a commit or a tree of this repository")
        hint = _("name a branch, a tag or a commit, as `git log` shows them")
        raise OperationError(error("unknown-revision", message.format(rev=visible(rev)), hint))
    listing = run_git("ls-tree", "-rz", "--full-tree", *options, tree, repository=repository)
    return [(mode, id, path) for (mode, _kind, id), path in records(listing)]


def index_entries(repository: Location = ".") -> Iterator[tuple[bytes, bytes, bytes, bytes]]:
    """Yield the mode, object id, merge stage and path of each entry."""
    listing = run_git(
        *("ls-files", "-z", "--stage", "--full-name", "--", ":/"),
        repository=repository,
        env={"GIT_LITERAL_PATHSPECS": "0"},
    )
    for (mode, id, stage), path in records(listing):
        yield mode, id, stage, path


class GitRevision:
    """A commit or a tree as a `Source`, for use in a `with` statement.

    Its contents are git's blobs, so pass `internal=True` to `build_manifest`.
    A submodule is an empty directory.
    """

    def __init__(self, rev: str, repository: Location = ".") -> None:
        self._listing = tree_entries(rev, repository, "-t")
        self._blobs = Blobs(repository)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._blobs.close()

    def entries(self) -> Iterator[Entry]:
        for mode, id, path in self._listing:
            kind = _KINDS.get(mode, Kind.FILE)
            if kind is Kind.DIRECTORY:
                yield Entry(path, kind=kind)
            else:
                opener = functools.partial(self._blobs.open, id)
                yield Entry(path, opener, kind=kind, executable=mode == b"100755")
