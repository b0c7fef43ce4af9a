"""Convert each file once without writing it, to see what would come of it."""

import contextlib
from collections.abc import Collection, Iterable, Iterator, Sequence

import attrs

from i18npath._evidence import ContentKind, Detection, Sample, content_hint, detect_tree, proofread
from i18npath._operations._convert._files import RuledFile
from i18npath._operations._convert._ways import ways_to_read
from i18npath.charsets import UTF_8, Charset, LineEnd, lookup_charset
from i18npath.paths import basename
from i18npath.pipeline import (
    Meter,
    OnProgress,
    Origin,
    Recoding,
    Restatement,
    head,
    sample_of_whole,
)
from i18npath.problems import InputError, Problem, _, error, located, os_problem, visible, warning
from i18npath.worktree import Directory, Edit, digest_of

# Their tools read nothing but UTF-8, whatever the rest of the tree is in.
_ONLY_UTF8 = (
    ".gitattributes",
    ".gitignore",
    ".gitmodules",
    ".hgignore",
    ".editorconfig",
    ".i18npath.toml",
)


@attrs.frozen
class ConvertedFile:
    """`charsets` are those that its lines were in. `lineend` is None if its line ends stay."""

    path: str
    charsets: tuple[Charset, ...]
    target: Charset
    lineend: LineEnd | None
    declarations: tuple[Restatement, ...]


class Trial:
    """A file that can be converted. Iterating gives its new bytes."""

    def __init__(
        self,
        file: RuledFile,
        chunks: Iterable[bytes],
        origin: Origin,
        target: Charset,
        lineend: LineEnd | None,
    ) -> None:
        self.file, self._chunks = file, chunks
        self.origin, self.target, self.lineend = origin, target, lineend
        self._recoding = Recoding(file.path, origin, target, lineend)
        self.edit = Edit(digest_of(chunks), digest_of(self._recoding.run(chunks)))
        self.is_declared, self.is_recoded = self._recoding.is_declared, False

    def __iter__(self) -> Iterator[bytes]:
        return Recoding(self.file.path, self.origin, self.target, self.lineend).run(self._chunks)

    @property
    def summary(self) -> ConvertedFile:
        mended = tuple(each for each in self._recoding.restatements if each.new)
        charsets = tuple(self._recoding.charsets)
        return ConvertedFile(self.file.path, charsets, self.target, self.lineend, mended)

    def warnings(self) -> Iterator[Problem]:
        known = dict.fromkeys((self.origin.charset, *self.origin.others))
        if len(legacy := [each.name for each in known if each != UTF_8]) > 1:
            message = _("its lines are in {charsets}, and a short one may be read in the wrong one")
            hint = _("read the file after it is converted")
            yield warning(
                "mixed-charsets", message.format(charsets=", ".join(legacy)), hint, self.file.path
            )
        if self._recoding.has_stray_cr and self.lineend is not LineEnd.CR:
            message = _("a CR stands alone among other line ends, and becomes one too")
            hint = _("if it is data, leave the file out with --exclude")
            yield warning("mixed-line-ends", message, hint, self.file.path)
        for line, name, new in self._recoding.restatements:
            if new is None:
                message = _("the file declares '{name}', which cannot be changed to {charset}")
                message = message.format(name=visible(name), charset=self.target.name)
                hint = _("change or remove the declaration by hand")
                yield warning("untrue-setting", message, hint, self.file.path, line=line)


class Trials:
    """A file that fails is reported in `problems`, and never stops the others."""

    def __init__(
        self,
        directory: Directory,
        target: Charset | None,
        lineend: LineEnd | None,
        progress: OnProgress | None,
    ) -> None:
        self._directory, self._target, self._lineend = directory, target, lineend
        self._meter = Meter(progress)
        self.problems: list[Problem] = []

    def run(
        self, files: Iterable[RuledFile], accepted: Collection[str], charsets: Sequence[Charset]
    ) -> dict[str, Trial]:
        is_utf8 = self._target in (None, UTF_8)
        chosen = [file for file in files if file.is_chosen and (is_utf8 or not _is_only_utf8(file))]
        samples, trials, self._meter.total = [], {}, 2 * sum(file.size for file in chosen)
        for file in chosen:
            with self._step(file):
                sample = sample_of_whole(self._directory.chunks(file.location), file.path)
                samples.append((file, sample if file.is_guessed else sample.under(file.conversion)))
        detections = detect_tree([(file.path, sample) for file, sample in samples], charsets)
        for (file, sample), detection in zip(samples, detections, strict=True):
            with self._step(file):
                chunks = self._directory.chunks(file.location)
                found = proofread(detection, chunks, charsets, file.conversion.charset)
                if trial := self._trial(file, sample, found, file.path in accepted):
                    trials[file.path] = trial
                    self.problems += trial.warnings()
        return trials

    def _trial(
        self, file: RuledFile, sample: Sample, detection: Detection, is_accepted: bool
    ) -> Trial | None:
        chunks, refusals = self._directory.chunks(file.location), []
        ways = ways_to_read(file, chunks, sample, detection, is_accepted, self.problems.append)
        for origin in ways:
            target = self._target_of(file, chunks, sample)
            try:
                trial = Trial(file, chunks, origin, target, self._lineend_of(file, target))
            except InputError as cause:
                refusals.append(cause.problems[0])
                continue
            is_plain = sample.kind is ContentKind.ASCII or origin == Origin(target)
            trial.is_recoded = not is_plain and trial.edit.before != trial.edit.after
            return trial
        if refusals:
            raise InputError(_explained(refusals[0], file, chunks, ways[0]))
        return None

    def _target_of(self, file: RuledFile, chunks: Iterable[bytes], sample: Sample) -> Charset:
        marked = lookup_charset("UTF-8-BOM")
        if self._target is None:
            return marked if sample.is_marked else UTF_8
        if self._target == marked and sample.charset != marked:
            # A mark would say nothing about plain ASCII, and would break a `#!` line.
            is_plain = sample.kind is ContentKind.ASCII and file.conversion.charset is None
            return UTF_8 if is_plain or head(chunks, 2).startswith(b"#!") else marked
        return self._target

    def _lineend_of(self, file: RuledFile, target: Charset) -> LineEnd | None:
        if file.keeps_line_ends or (self._lineend is LineEnd.CR and _is_only_utf8(file)):
            return None
        if file.conversion.lineend is LineEnd.NEL and not target.is_ebcdic:
            return self._lineend or LineEnd.LF
        return self._lineend

    @contextlib.contextmanager
    def _step(self, file: RuledFile) -> Iterator[None]:
        """Each file is read in two steps, for its sample and for its trial."""
        try:
            yield
        except InputError as cause:
            self.problems += located(cause.problems, file.path)
        except OSError as cause:
            self.problems.append(os_problem(cause, file.path))
        self._meter.advance(file.size, file.path)


def _explained(
    refusal: Problem, file: RuledFile, chunks: Iterable[bytes], origin: Origin
) -> Problem:
    """Say whether it was the reading or the writing that failed, and what would help."""
    try:
        digest_of(Recoding(file.path, origin, UTF_8).run(chunks))
    except InputError:
        hint = _("repair that place in an editor, or name the file's true charset in .mt-attrs")
        if file.conversion.charset:
            hint = content_hint(chunks, origin.charset, gitattributes=file.conversion.from_git)
        return error("undecodable-content", refusal.message, hint, line=refusal.line)
    hint = _("convert to a charset that has it, or leave the file out with --exclude")
    return error("unencodable-content", refusal.message, hint, line=refusal.line)


def _is_only_utf8(file: RuledFile) -> bool:
    return basename(file.path) in _ONLY_UTF8
