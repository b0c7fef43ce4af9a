"""Reading blobs a piece at a time."""

import contextlib
import functools
import io
import os
import subprocess
from collections.abc import Iterator
from typing import IO, Any, Self

from i18npath.pipeline import Chunks, head
from i18npath.problems import OperationError, _, error, visible
from i18npath.vcs._git._running import Location, Variables, start_git

# Skipping this much of a blob is cheaper than starting another git.
_WORTH_SKIPPING = 1 << 20


class Blobs:
    """Streams blobs out of `git cat-file`, with one process for each blob that is open."""

    def __init__(self, repository: Location, variables: Variables | None = None) -> None:
        self._repository, self._variables = repository, variables
        self._idle: list[subprocess.Popen[bytes]] = []
        self._started: set[subprocess.Popen[bytes]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop those too whose blob a reader has left half read."""
        self._idle.clear()
        while self._started:
            _stop(self._started.pop())

    def chunks(self, id: bytes) -> Chunks:
        return Chunks(functools.partial(self.open, id))

    def start_of(self, name: bytes, limit: int) -> bytes | None:
        """Read a little over `limit` bytes of `REV:PATH`, if there is such a file."""
        try:
            return None if b"\n" in name else head(self.chunks(name), limit)
        except OperationError:
            return None

    @contextlib.contextmanager
    def open(self, id: bytes) -> Iterator[IO[bytes]]:
        if not self._idle:
            command = ("cat-file", "--batch")
            self._idle.append(
                start_git(command, self._repository, self._variables, subprocess.DEVNULL)
            )
        process, blob = self._idle.pop(), None
        self._started.add(process)
        assert process.stdin
        assert process.stdout
        try:
            with contextlib.suppress(BrokenPipeError):
                os.write(process.stdin.fileno(), id + b"\n")
            header = process.stdout.readline().split()
            if header[1:2] != [b"blob"] or not header[-1].isdigit():
                raise _unreadable(id)
            blob = _Blob(process.stdout, int(header[2]), id)
            yield io.BufferedReader(blob)
        finally:
            left = blob.left if blob and not process.stdout.closed else None
            if left is not None and left <= _WORTH_SKIPPING and process.stdout.read(left + 1):
                self._idle.append(process)
            else:
                self._started.discard(process)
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
    message = _("git could not read the blob {id}").format(id=visible(id))
    hint = _("`git fsck` shows what is missing or damaged; fetch it again")
    return OperationError(error("unreadable-blob", message, hint))


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        # Closing its pipes would not do: workers that were forked meanwhile hold them too.
        process.kill()
