"""Read a source's files, clear the plain ones, and have the others examined."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from i18npath import pipeline
from i18npath._evidence import Style, Subject, is_plain
from i18npath._kernel import for_kernel, pool, read_quickly
from i18npath._operations._rules_above import RulesAbove
from i18npath._operations._sources import DirectorySource, ReadableSource
from i18npath.charsets import Charset, LineEnd
from i18npath.contents import ATTRIBUTES_FILE, Conversion
from i18npath.pipeline import CHUNK_SIZE, Meter, OnProgress, SourceFile
from i18npath.problems import InputError, Problem, located, os_problem
from i18npath.worktree import PARCEL_WINDOW, Directory, parcels, run_batches

Earlier = Callable[[SourceFile, Iterable[bytes]], Sequence[Iterable[bytes]]]
"""Gives the stored versions that a file, with this content, replaces."""

_Styled = tuple[SourceFile, Style]

EDITORCONFIG = ".editorconfig"
_IN_MEMORY = 4 * CHUNK_SIZE
_GLANCED_AT_ONCE = 256
_NO_STYLE = Style()
_UNCONVERTED = {("charconv", "false"), ("working-tree-encoding", "unset")}


class Job(NamedTuple):
    """With `only_new`, a fault that an earlier version had is left out.

    `earlier_style` gives the style that a moved file was under, from its path and its present one.
    """

    earlier: Earlier
    candidates: Sequence[Charset] = ()
    only_new: bool = False
    jobs: int | None = None
    progress: OnProgress | None = None
    earlier_style: Callable[[str, Style], Style] = lambda _path, style: style


class _FileCase(NamedTuple):
    subject: Subject
    earlier: list[Subject]

    @property
    def is_in_memory(self) -> bool:
        return all(isinstance(each.chunks, list) for each in (self.subject, *self.earlier))

    @property
    def size(self) -> int:
        return sum(sum(map(len, each.chunks)) for each in (self.subject, *self.earlier))


class ContentCheck:
    """`files` are all that the source has yielded, since any may be an `.editorconfig`."""

    def __init__(
        self,
        source: ReadableSource,
        files: Sequence[SourceFile],
        job: Job,
        above: RulesAbove | None = None,
    ) -> None:
        self._rules = above or source.survey.attributes
        self._source, self._job, self._meter = source, job, Meter(job.progress)
        self._problems: list[Problem] = []
        self._style: Callable[[str], Style] = lambda _path: _NO_STYLE
        named = (file for file in files if file.path.endswith(EDITORCONFIG))
        split = ((*file.path.rpartition("/"), file.chunks) for file in named)
        if configs := {above: chunks for above, _, name, chunks in split if name == EDITORCONFIG}:
            from i18npath._operations._check._editorconfig import EditorConfigs

            self._style = EditorConfigs(configs, self._problems).style

    def problems(self, files: Sequence[SourceFile]) -> list[Problem]:
        styled: Iterable[_Styled] = ((file, self._style(file.path)) for file in files)
        if isinstance(self._source, DirectorySource):
            styled = self._not_plain(list(styled), self._source.tree.directory)
        work = functools.partial(_examine, self._job.candidates, self._job.only_new)
        batches = ((None, cases) for cases in parcels(self._cases(styled), lambda case: case.size))
        with pool(self._job.jobs) as executor:
            for _tag, found in run_batches(work, batches, executor, PARCEL_WINDOW):
                self._problems += found
        return self._problems

    def _not_plain(self, files: list[_Styled], directory: Directory) -> list[_Styled]:
        """Files on disk can be read many at once, and most need no more than a glance."""
        groups = (
            files[at : at + _GLANCED_AT_ONCE] for at in range(0, len(files), _GLANCED_AT_ONCE)
        )
        batches = (
            (
                group,
                [(directory.path(file.location), file.conversion, style) for file, style in group],
            )
            for group in groups
        )
        left: list[_Styled] = []
        with pool(self._job.jobs) as executor:
            for group, sizes in run_batches(_glance, batches, for_kernel(executor), PARCEL_WINDOW):
                left += (each for each, size in zip(group, sizes, strict=True) if size is None)
                self._meter.advance(sum(filter(None, sizes)), group[-1][0].path)
        return left

    def _cases(self, files: Iterable[_Styled]) -> Iterator[_FileCase]:
        """Yield the small files that need a closer look. A large one gets it here."""
        for file, style in files:
            try:
                stored = _held(file.chunks)
                case = self._case(file, stored, style)
                if case and not case.is_in_memory:
                    self._problems += _examine(self._job.candidates, self._job.only_new, [case])
            except OSError as cause:
                self._problems.append(os_problem(cause, file.path))
            except InputError as cause:
                self._problems += located(cause.problems, file.path)
            else:
                yield from [case] if case and case.is_in_memory else ()
                is_held = isinstance(stored, list)
                self._meter.advance(sum(map(len, stored)) if is_held else _IN_MEMORY, file.path)

    def _case(self, file: SourceFile, stored: Iterable[bytes], style: Style) -> _FileCase | None:
        chunks, rule = stored, file.conversion
        if file.is_internal:
            chunks, rule = _as_on_disk(stored, rule)
        data = b"".join(chunks) if isinstance(chunks, list) else None
        looks_plain = data is not None and is_plain(data, rule, style)
        if looks_plain and b"?" not in (data or b""):
            return None
        earlier = [_held(version) for version in self._job.earlier(file, stored)]
        if looks_plain and all(chunk.isascii() for version in earlier for chunk in version):
            return None
        attributes = self._rules.explain(file.path)
        if rule.charset is None and pipeline.is_called_binary(attributes):
            return None
        said = {(each.key, each.value.lower()) for each in attributes}
        is_left_alone = not said.isdisjoint(_UNCONVERTED) or "encoding" in dict(said)
        subject = Subject(file.path, chunks, rule, style, is_left_alone)
        versions = (_as_on_disk(version, file.conversion) for version in earlier)
        before = subject._replace(style=self._job.earlier_style(file.path, style))
        return _FileCase(subject, [before._replace(chunks=old, rule=its) for old, its in versions])


def _glance(files: list[tuple[bytes, Conversion, Style]]) -> list[int | None]:
    """Give the size of each file that is cleared. A `?` may stand for text that was lost."""
    contents = read_quickly([file[0] for file in files])
    return [
        None if data is None or b"?" in data or not is_plain(data, rule, style) else len(data)
        for (_path, rule, style), data in zip(files, contents, strict=True)
    ]


def _examine(
    candidates: Sequence[Charset], only_new: bool, cases: list[_FileCase]
) -> list[Problem]:
    from i18npath._evidence import find_faults

    return [
        problem
        for subject, earlier in cases
        for problem in find_faults(subject, earlier, candidates, only_new=only_new)
    ]


def _as_on_disk(stored: Iterable[bytes], rule: Conversion) -> tuple[Iterable[bytes], Conversion]:
    """A stored text is judged as checkout would write it, and so gets the verdict of its file."""
    if rule == ATTRIBUTES_FILE or (rule.charset is None and rule.lineend in (None, LineEnd.LF)):
        return stored, rule
    import pathlib
    import tempfile

    from i18npath._evidence import as_utf8, written
    from i18npath.vcs import kept

    keep = functools.partial(kept, directory=pathlib.Path(tempfile.gettempdir()))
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
