"""A tree's files, kept as lines of the classic format.

Most scans end in that text or in its id. A table of the files would cost them several objects for
each file, so it is built only when somebody asks for it.
"""

import bisect
import functools
from collections.abc import Iterator, Sequence


def run_of(directory: str, names: Sequence[str], ids: Sequence[str]) -> bytes | None:
    """Write the sorted lines of one directory's files, unless a bad name would break a line."""
    if names != sorted(names):
        names, ids = zip(*sorted(zip(names, ids, strict=True)), strict=True)
    parts = ["", f"  {directory}/" if directory else "  ", "", "\n"] * len(names)
    parts[0::4], parts[2::4] = ids, names
    run = "".join(parts).encode("utf-8", "surrogatepass")
    return None if "\n" in directory or "\n" in "".join(names) else run


class FileLines:
    """`runs` are one whole text, or results of `run_of` in any order; a link may have its own.

    `newer` has other ids for some of their paths. Only a tree with errors has further paths there.
    """

    def __init__(self, runs: list[bytes], newer: dict[str, str]) -> None:
        self._runs, self._newer = runs, newer

    def __iter__(self) -> Iterator[str]:
        for run in self._runs:
            yield from _parsed(run)
        yield from self._newer

    @functools.cached_property
    def files(self) -> dict[str, str]:
        files: dict[str, str] = {}
        for run in self._runs:
            files |= _parsed(run)
        files |= self._newer
        return files

    def blocks(self) -> Iterator[bytes]:
        text, copied, at = b"".join(_merged(self._runs)), 0, 0
        for path in sorted(self._newer):
            id, rest = self._newer[path].encode(), f"  {path}\n".encode()
            at = text.index(rest, at)
            # A name may hold two spaces, and so end as another's line does.
            while (start := text.rfind(b"\n", 0, at) + 1) + len(id) != at:
                at = text.index(rest, at + 1)
            if text[start:at] != id:
                yield text[copied:start] + id
                copied = at
        yield text[copied:]


def _parsed(run: bytes) -> dict[str, str]:
    lines = (line.decode("utf-8", "surrogatepass") for line in run.split(b"\n")[:-1])
    return {path: id for id, _gap, path in (line.partition("  ") for line in lines)}


def _merged(runs: list[bytes]) -> Iterator[bytes]:
    """Two runs never alternate: all that is beneath a directory falls between two other lines."""
    start = runs[0].index(b" ") + 2

    def path_in(line: bytes) -> bytes:
        return line[start:]

    # The runs that are not written to their end, innermost last, and the last path of each.
    unfinished: list[tuple[bytes, list[bytes]]] = []
    for first, run in sorted([(run[start : run.index(b"\n")], run) for run in runs]):
        while unfinished and unfinished[-1][0] < first:
            yield from unfinished.pop()[1]
        if unfinished:
            lines = unfinished[-1][1]
            if len(lines) == 1:
                lines[:] = lines[0].splitlines(keepends=True)
            yield from lines[: (cut := bisect.bisect(lines, first, key=path_in))]
            del lines[:cut]
        unfinished.append((run[run.rfind(b"\n", 0, -1) + 1 + start : -1], [run]))
    for _last, lines in reversed(unfinished):
        yield from lines
