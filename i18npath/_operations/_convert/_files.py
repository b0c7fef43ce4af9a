"""The files of a tree, and how each of them is to be read."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import attrs

from i18npath._evidence import (
    SHORT,
    ContentKind,
    Detection,
    Finding,
    Sample,
    describe,
    describe_doubt,
    has_plain_lines,
    may_be_noise,
    reads_alike,
    verdict_on,
    verdict_problem,
)
from i18npath._operations._init._syntax import Destination
from i18npath._operations._local_tree import LocalTree
from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attribute, Attributes
from i18npath.charsets import UTF_8, Charset, codec_of
from i18npath.contents import Conversion
from i18npath.manifest import given_attributes
from i18npath.paths import basename, composed, raw_text
from i18npath.pipeline import Origin, Settings, head, is_called_binary, list_tree, origins
from i18npath.portability import Spelling
from i18npath.problems import (
    OperationError,
    Problem,
    Report,
    _,
    error,
    has_errors,
    os_problem,
    warning,
)
from i18npath.worktree import Directory, read_plain_file, require_name_charset

_DISBELIEVED = (Finding.OTHER_MARK, Finding.UTF8, Finding.PLAIN_TEXT)


class RuledFile(NamedTuple):
    """A regular file and its rule. One that is not `is_chosen` has to stay as it is.

    `is_guessed` says that the rule's charset is only what `init` detected.
    """

    location: bytes
    path: str
    size: int
    conversion: Conversion
    attributes: dict[str, Attribute]
    is_chosen: bool
    is_guessed: bool

    def says(self, key: str, *values: str) -> bool:
        return key in self.attributes and self.attributes[key].value.strip().lower() in values

    @property
    def keeps_line_ends(self) -> bool:
        is_off = self.says("text", "false", "unset") or self.says("lineconv", "false")
        return is_off and self.conversion.lineend is None


class RuledTree:
    """Excluded files are listed too, since a rule that they share with others must stay true."""

    def __init__(self, tree: LocalTree, settings: Settings) -> None:
        directory, state = tree.directory, tree.state
        require_name_charset(settings)
        self._directory, self._settings = directory, settings
        base = state.base_with_attributes if state else None
        self._given = given_attributes(base) if base else settings.attributes
        listed, problems = list_tree(directory, settings)
        self.problems = list(problems)
        chosen = set(listed) - set(self._in_other_trees(listed))
        if settings.exclude or settings.only is not None:
            listed = list_tree(directory, settings._replace(exclude=(), only=None)).paths
        spelling = Spelling(settings.environment.name_charset, reencode=False)
        sizes = dict(self._sizes(sorted({*listed, *chosen})))
        paths = {
            at: "/".join(composed(spelling.read(raw)[0]) for raw in at.split(b"/")) for at in sizes
        }
        self.rule_files = {
            path: (at, read_plain_file(directory, at) or b"")
            for at, path in paths.items()
            if _is_rule_file(path)
        }
        rules = self.rules({path: data for path, (_at, data) in self.rule_files.items()}.get)
        written = [
            Destination(path, data)
            for path, (_at, data) in self.rule_files.items()
            if "/" not in path
        ]
        self.files = []
        for at, path in paths.items():
            if path != MT_ATTRS:
                rule, found = rules.conversion(path), rules.explain(path)
                is_guessed = any(each.has_guessed(found, rule) for each in written)
                keyed = {each.key: each for each in found}
                self.files.append(
                    RuledFile(at, path, sizes[at], rule, keyed, at in chosen, is_guessed)
                )
        if has_errors(rules.problems):
            raise OperationError(*rules.problems)

    def rules(self, read: Callable[[str], bytes | None]) -> Attributes:
        environment, outside = self._settings.environment, self._settings.outside
        return Attributes(read, environment, given=self._given, outside=outside)

    def _sizes(self, listed: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
        """Yield the regular files."""
        for at in listed:
            try:
                status = os.lstat(self._directory.path(at))
            except OSError as cause:
                self.problems.append(os_problem(cause, raw_text(at)))
                continue
            if stat.S_ISREG(status.st_mode):
                yield at, status.st_size

    def _in_other_trees(self, listed: Iterable[bytes]) -> Iterator[bytes]:
        """A repository or a tree inside this one has rules of its own."""
        top = None
        for at in sorted(listed):
            if at.endswith(b"/") and not (top and at.startswith(top)):
                markers = (self._directory.path(at + name) for name in (b".git", b".mt-attrs"))
                if any(map(os.path.lexists, markers)):
                    top = at
                    message = _("this is a tree of its own, so it is left alone")
                    hint = _("run `i18npath convert` on it separately")
                    self.problems.append(warning("not-converted", message, hint, os.fsdecode(at)))
            elif top and at.startswith(top):
                yield at


def refuse_rules_above(directory: Directory, *, line_ends: bool) -> None:
    """They would lie afterwards, and are not ours to edit."""
    here = os.path.realpath(os.fsencode(directory.shown))
    words = [b"working-tree-encoding=", *[b"eol="] * line_ends]
    while here != os.path.dirname(here):
        if any(os.path.lexists(os.path.join(here, name)) for name in (b".git", b".mt-attrs")):
            return
        above = Directory(here := os.path.dirname(here))
        try:
            rules = read_plain_file(above, GITATTRIBUTES.encode()) or b""
        except OSError:  # What lies above need not be ours to read.
            rules = b""
        if os.path.isfile(above.path(MT_ATTRS.encode())) or any(word in rules for word in words):
            message = _("the rules for the files are in this directory, above them")
            hint = _("convert that directory, with --exclude for what is to stay as it is")
            raise OperationError(error("rules-above", message, hint, above.shown))


def ways_to_read(
    file: RuledFile,
    chunks: Iterable[bytes],
    sample: Sample,
    detection: Detection,
    is_accepted: bool,
    report: Report,
) -> list[Origin]:
    """List them best first. There are none for a file that is to be left alone."""
    rule = file.conversion
    # A rule that only defers to a UTF-8 locale says nothing about a file that is not UTF-8.
    own = None if rule.from_locale and rule.charset == UTF_8 else rule.charset
    if (
        own
        and "charset" in file.attributes
        and not _is_rule_file(file.attributes["charset"].source)
    ):
        message = _("its charset is named outside the tree, where it cannot be changed")
        hint = _("name the charset in .mt-attrs instead")
        report(warning("not-converted", message, hint, file.path))
        return []
    if own is None and sample.kind is ContentKind.BINARY:
        return []
    if own is None and not is_accepted and is_called_binary(file.attributes.values()):
        if sample.kind is not ContentKind.ASCII and sample.charset != UTF_8:
            reason = _("its rule calls it binary, but {reading}")
            hint = _("if it is text, pass --accept PATH; if not, leave it out with --exclude")
            report(_waiting(file, reason.format(reading=describe(detection)), hint))
        return []
    if own is None and detection.charset is None:
        hint = _("name its charset in .mt-attrs, or give it among --charsets")
        report(error("undecodable-content", describe(detection), hint, file.path))
        return []
    if not is_accepted and (doubt := _doubt(file, own, chunks, sample, detection)):
        report(doubt)
        return []
    ways = _by_rule(file, own, chunks, sample, detection, report) if own else []
    return ways + origins(detection, chunks) if is_accepted or not own else ways


def _doubt(
    file: RuledFile,
    own: Charset | None,
    chunks: Iterable[bytes],
    sample: Sample,
    detection: Detection,
) -> Problem | None:
    """Say why a file has to wait for `--accept`, if it does."""
    reading = describe(detection)
    hint = _("pass --accept PATH to convert it by the first reading, or give it a rule")
    if own is None and may_be_noise(head(chunks, SHORT), detection):
        return _waiting(file, _("it may be binary, or {reading}").format(reading=reading), hint)
    looks_binary = own and sample.kind is ContentKind.BINARY and codec_of(own).extends_ascii
    if looks_binary or not (own or detection.sure):
        return _waiting(file, reading, hint)
    if own and file.is_guessed and (not detection.sure or _contradicts(detection, own, sample)):
        reason = _("its rule says {charset}, but {reading}")
        hint = _("`init` guessed that rule; pass --accept PATH to follow it, or add your own rule")
        return _waiting(file, reason.format(charset=own.name, reading=reading), hint)
    if detection.doubt:
        hint = _("pass --accept PATH if the first reading is right, or else type the line again")
        waiting = _waiting(file, describe_doubt(detection.doubt), hint)
        return attrs.evolve(waiting, line=detection.doubt.number)
    return None


def _by_rule(
    file: RuledFile,
    own: Charset,
    chunks: Iterable[bytes],
    sample: Sample,
    detection: Detection,
    report: Report,
) -> list[Origin]:
    verdict = verdict_on(chunks, file.conversion)
    if sample.charset and verdict.finding in _DISBELIEVED:
        if problem := verdict_problem(verdict, file.conversion):
            hint = _("it is converted from what it is, and its rule is corrected")
            report(attrs.evolve(problem, hint=hint, paths=(file.path,)))
        return [Origin(sample.charset)]
    if sample.charset and sample.charset.name.endswith("-BOM"):
        return [Origin(sample.charset)]
    if not has_plain_lines(own):
        return [Origin(own)]
    found = [each.charset for each in detection.readings if own in detection.others]
    others = (*detection.others, *found) or (UTF_8,)
    by_line = Origin(own, others)
    if _contradicts(detection, own, sample):
        message = _("its rule says {charset}, but {reading}")
        message = message.format(charset=own.name, reading=describe(detection))
        hint = _("the rule is followed; if it is wrong, correct it before you convert")
        report(warning("wrong-charset", message, hint, file.path))
    elif verdict.finding in (Finding.UTF8_LINE, Finding.OTHER_MARK) or detection.others:
        return [by_line]
    return [Origin(own), by_line]


def _contradicts(detection: Detection, own: Charset, sample: Sample) -> bool:
    if detection.kind is not ContentKind.LEGACY or not detection.sure or own in detection.others:
        return False
    is_alike = reads_alike(sample, own, detection.readings[0].charset)
    return not (is_alike or detection._replace(others=()).allows(own))


def _is_rule_file(path: str | None) -> bool:
    return path == MT_ATTRS or basename(path or "") == GITATTRIBUTES


def _waiting(file: RuledFile, reason: str, hint: str) -> Problem:
    message = _("it is left alone: {reason}").format(reason=reason)
    return warning("not-converted", message, hint, file.path)
