"""Read a source's files, clear the plain ones, and have the others examined."""

import functools
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from i18npath._evidence import _faults
from i18npath._evidence._faults import Style, Subject, is_plain
from i18npath._evidence._judge import written
from i18npath._evidence._judge._stored import as_utf8
from i18npath._kernel import pool
from i18npath.attributes import Attributes
from i18npath.charsets import Charset, LineEnd
from i18npath.contents import ATTRIBUTES_FILE, Conversion
from i18npath.pipeline import CHUNK_SIZE, OnProgress, Progress, SourceFile
from i18npath.problems import InputError, Problem, located, os_problem
from i18npath.vcs._disk import kept
from i18npath.worktree._batches import PARCEL_WINDOW, parcels, run_batches

Earlier = Callable[[SourceFile, Iterable[bytes]], Sequence[Iterable[bytes]]]
"""Gives the stored versions that a file, with this content, replaces."""

EDITORCONFIG = ".editorconfig"
_IN_MEMORY = 4 * CHUNK_SIZE
_NO_STYLE = Style()
# Git's `-text` is not here: it only keeps the line ends as they are.
_BINARY = {("text", "false"), ("binary", "set")}
_UNCONVERTED = {("charconv", "false"), ("working-tree-encoding", "unset")}


class Job(NamedTuple):
    """With `only_new`, a fault that an earlier version had is left out."""

    earlier: Earlier
    candidates: Sequence[Charset] = ()
    only_new: bool = False
    jobs: int | None = None
    progress: OnProgress | None = None


class _Case(NamedTuple):
    subject: Subject
    earlier: list[Subject]

    @property
    def size(self) -> int:
        return sum(sum(map(len, each.chunks)) for each in (self.subject, *self.earlier))


class ContentCheck:
    """`files` are all the source's, since any of them may be an `.editorconfig`."""

    def __init__(self, files: Sequence[SourceFile], attributes: Attributes, job: Job) -> None:
        self._attributes, self._job, self._done = attributes, job, 0
        self._problems: list[Problem] = []
        self._style: Callable[[str], Style] = lambda _path: _NO_STYLE
        named = (file for file in files if file.path.endswith(EDITORCONFIG))
        split = ((*file.path.rpartition("/"), file.chunks) for file in named)
        if configs := {above: chunks for above, _, name, chunks in split if name == EDITORCONFIG}:
            from i18npath._operations._check._editorconfig import EditorConfigs

            self._style = EditorConfigs(configs, self._problems).style

    def problems(self, files: Iterable[SourceFile]) -> list[Problem]:
        work = functools.partial(_examine, self._job.candidates, self._job.only_new)
        batches = ((None, cases) for cases in parcels(self._cases(files), lambda case: case.size))
        with pool(self._job.jobs) as executor:
            for _tag, found in run_batches(work, batches, executor, PARCEL_WINDOW):
                self._problems += found
        return self._problems

    def _cases(self, files: Iterable[SourceFile]) -> Iterator[_Case]:
        """Yield the small files that need a closer look. A large one gets it here."""
        for file in files:
            try:
                if (case := self._case(file)) is None:
                    continue
                if all(isinstance(each.chunks, list) for each in (case.subject, *case.earlier)):
                    yield case
                else:
                    self._problems += _examine(self._job.candidates, self._job.only_new, [case])
            except OSError as cause:
                self._problems.append(os_problem(cause, file.path))
            except InputError as cause:
                self._problems += located(cause.problems, file.path)

    def _case(self, file: SourceFile) -> _Case | None:
        stored, rule, job = _held(file.chunks), file.conversion, self._job
        data = b"".join(stored) if isinstance(stored, list) else None
        if job.progress:
            self._done += (size := _IN_MEMORY if data is None else len(data))
            job.progress(Progress("scan", file.path, size, self._done))
        chunks, style = stored, self._style(file.path)
        if file.is_internal:
            chunks, rule = _as_on_disk(stored, rule)
            data = b"".join(chunks) if isinstance(chunks, list) else None
        looks_plain = data is not None and is_plain(data, rule, style)
        if looks_plain and b"?" not in (data or b""):
            return None
        earlier = [_held(version) for version in job.earlier(file, stored)]
        if looks_plain and all(chunk.isascii() for version in earlier for chunk in version):
            return None
        said = {(each.key, each.value.lower()) for each in self._attributes.explain(file.path)}
        if rule.charset is None and not said.isdisjoint(_BINARY):
            return None
        is_left_alone = not said.isdisjoint(_UNCONVERTED) or "encoding" in dict(said)
        subject = Subject(file.path, chunks, rule, style, is_left_alone)
        versions = (_as_on_disk(version, file.conversion) for version in earlier)
        return _Case(subject, [subject._replace(chunks=old, rule=its) for old, its in versions])


def _examine(candidates: Sequence[Charset], only_new: bool, cases: list[_Case]) -> list[Problem]:
    return [
        problem
        for subject, earlier in cases
        for problem in _faults.find_faults(subject, earlier, candidates, only_new=only_new)
    ]


def _as_on_disk(stored: Iterable[bytes], rule: Conversion) -> tuple[Iterable[bytes], Conversion]:
    """A stored text is judged as checkout would write it, and so gets the verdict of its file."""
    if rule == ATTRIBUTES_FILE or (rule.charset is None and rule.lineend in (None, LineEnd.LF)):
        return stored, rule
    keep = functools.partial(kept, directory=Path(tempfile.gettempdir()))
    chunks, did_not_fit = written(stored, rule, keep)
    return chunks, as_utf8(rule) if did_not_fit else rule


def _held(chunks: Iterable[bytes]) -> Iterable[bytes]:
    """Read a small content into memory, and leave a large one where it is."""
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        if (size := size + len(chunk)) > _IN_MEMORY:
            return chunks
    return held
