"""A tree's files, kept as lines of the classic format.

Most scans end in that text or in its id. A table of the files would cost them several objects for
each file, so it is built only when somebody asks for it.
"""

import bisect
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

_RUNS_IN_A_BLOCK = 100


def runs_of(
    directory: str, names: Sequence[str], ids: Sequence[str], others: Iterable[str]
) -> list[bytes] | None:
    """Write the lines of some of a directory's files, unless a bad name would break a line.

    They are sorted, and cut into *runs* where the lines of the directory's `others` belong. Those
    are names too, and a subdirectory's ends with a slash.
    """
    if "\n" in directory or "\n" in "".join(names):
        return None
    if names != sorted(names):
        names, ids = zip(*sorted(zip(names, ids, strict=True)), strict=True)
    parts = ["", f"  {directory}/" if directory else "  ", "", "\n"] * len(names)
    parts[0::4], parts[2::4] = ids, names
    cuts = sorted({0, len(parts), *[4 * bisect.bisect(names, other) for other in others]})
    pieces = (parts[start:end] for start, end in itertools.pairwise(cuts))
    return ["".join(piece).encode("utf-8", "surrogatepass") for piece in pieces]


class FileLines:
    """`runs` hold each file once, and are in any order. A whole text is a run too.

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
        gap = self._runs[0].index(b" ")
        runs = sorted(self._runs, key=lambda run: run[gap : run.index(b"\n")])
        if self._newer:
            yield from _revised(b"".join(runs), self._newer)
        else:
            for start in range(0, len(runs), _RUNS_IN_A_BLOCK):
                yield b"".join(runs[start : start + _RUNS_IN_A_BLOCK])


def _revised(text: bytes, ids: dict[str, str]) -> Iterator[bytes]:
    copied = at = 0
    for path in sorted(ids):
        id, rest = ids[path].encode(), f"  {path}\n".encode()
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
