"""Running git, and reading its revisions and its index."""

import contextlib
import functools
import io
import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, Self

from i18npath.pipeline._source import Entry, Kind
from i18npath.problems._errors import OperationError, os_problem
from i18npath.problems._gettext import _
from i18npath.problems._problem import error
from i18npath.problems._visible import visible

Location = str | bytes | os.PathLike[str]

SUBMODULE = b"160000"
_KINDS = {b"040000": Kind.DIRECTORY, SUBMODULE: Kind.DIRECTORY, b"120000": Kind.LINK}
# Skipping this much of a blob is cheaper than starting another git.
_WORTH_SKIPPING = 1 << 20


def run_git(
    *arguments: str | bytes,
    repository: Location = ".",
    input: bytes = b"",
    env: Mapping[str, str] | None = None,
    allow: Iterable[int] = (),
) -> bytes:
    """Return git's output. A status other than 0 or one in `allow` raises `OperationError`."""
    with _start(arguments, repository, env, subprocess.PIPE) as process:
        output, complaint = process.communicate(input)
    if process.returncode == 0 or process.returncode in allow:
        return output
    said = " ".join(complaint.decode(errors="backslashreplace").split())
    if "not a git repository" in said or "cannot change to" in said:
        message = _("this is not a git repository")
        hint = _("run this inside a git repository")
        raise OperationError(error("not-a-repository", message, hint, os.fsdecode(repository)))
    message = _("git failed: {reason}").format(reason=said or process.returncode)
    raise OperationError(error("git-failed", message, _("remove the cause, then run this again")))


def revision_paths(rev: str, repository: Location = ".") -> list[bytes]:
    """List a revision's paths from the root; a submodule's ends with `/`."""
    return [_marked(mode, path) for mode, _id, path in tree_entries(rev, repository)]


def staged_paths(repository: Location = ".") -> list[bytes]:
    """List the whole index, as `revision_paths` does a revision."""
    entries = index_entries(repository)
    # A path with a merge conflict has an entry for each side.
    return list(dict.fromkeys(_marked(mode, path) for mode, _id, _stage, path in entries))


def index_entries(repository: Location = ".") -> Iterator[tuple[bytes, bytes, bytes, bytes]]:
    """Yield the mode, object id, merge stage and path of each entry."""
    listing = run_git(
        *("ls-files", "-z", "--stage", "--full-name", "--", ":/"),
        repository=repository,
        env={"GIT_LITERAL_PATHSPECS": "0"},
    )
    for (mode, id, stage), path in _records(listing):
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
                yield Entry(path, functools.partial(self._blobs.open, id), kind, mode == b"100755")


class Blobs:
    """Streams blobs out of `git cat-file`, with one process for each blob that is open."""

    def __init__(self, repository: Location) -> None:
        self._repository = repository
        self._idle: list[subprocess.Popen[bytes]] = []

    def close(self) -> None:
        while self._idle:
            _stop(self._idle.pop())

    @contextlib.contextmanager
    def open(self, id: bytes) -> Iterator[IO[bytes]]:
        if not self._idle:
            command = ("cat-file", "--batch")
            self._idle.append(_start(command, self._repository, None, subprocess.DEVNULL))
        process, blob = self._idle.pop(), None
        assert process.stdin
        assert process.stdout
        try:
            with contextlib.suppress(BrokenPipeError):
                os.write(process.stdin.fileno(), id + b"\n")
            header = process.stdout.readline().split()
            if header[1:2] != [b"blob"]:
                raise _unreadable(id)
            blob = _Blob(process.stdout, int(header[2]), id)
            yield io.BufferedReader(blob)
        finally:
            if blob and blob.left <= _WORTH_SKIPPING and process.stdout.read(blob.left + 1):
                self._idle.append(process)
            else:
                _stop(process)


class _Blob(io.RawIOBase):
    def __init__(self, stream: IO[bytes], size: int, id: bytes) -> None:
        self._stream, self.left, self._id = stream, size, id

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        wanted = min(len(buffer), self.left)
        data = self._stream.read(wanted)
        if len(data) < wanted:
            raise _unreadable(self._id)
        buffer[:wanted] = data
        self.left -= wanted
        return wanted


def _unreadable(id: bytes) -> OperationError:
    message = _("git could not read the blob {id}").format(id=id.decode())
    hint = _("`git fsck` shows what is missing or damaged; fetch it again")
    return OperationError(error("unreadable-blob", message, hint))


def tree_entries(rev: str, repository: Location, *options: str) -> list[tuple[bytes, bytes, bytes]]:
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
    return [(mode, id, path) for (mode, _kind, id), path in _records(listing)]


def _records(listing: bytes) -> Iterator[tuple[list[bytes], bytes]]:
    for record in listing.split(b"\0")[:-1]:
        fields, _tab, path = record.partition(b"\t")
        yield fields.split(), path


def _marked(mode: bytes, path: bytes) -> bytes:
    return path + b"/" if mode == SUBMODULE else path


def _start(
    arguments: Iterable[str | bytes],
    repository: Location,
    env: Mapping[str, str] | None,
    stderr: int,
) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            ["git", "-C", os.fspath(repository), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            # Untranslated, so that `run_git` can tell git's complaints apart.
            env={**os.environ, "LANGUAGE": "C", **(env or {})},
        )
    except FileNotFoundError:
        message, hint = _("git was not found"), _("install git, and put it on PATH")
        raise OperationError(error("git-missing", message, hint)) from None
    except OSError as cause:
        raise OperationError(os_problem(cause, "git")) from None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:  # Closing its pipes ends it, even in the middle of a blob.
        pass
