"""The stages of `init`: list, sample, detect, prove, and choose the rules."""

import os
from collections.abc import Iterable, Iterator, Sequence

import attrs

from i18npath._disk import write_atomically
from i18npath._evidence import (
    ContentKind,
    Detection,
    Sample,
    describe,
    detect_tree,
    proofread,
    reads_alike,
    sample_of_lines,
    take_sample,
)
from i18npath._kernel import read_quickly
from i18npath._operations._init._files import DetectedFile, prove, try_out
from i18npath._operations._init._listing import LegacyNames, TreeFiles
from i18npath._operations._init._needs import UNRULED, Standing, new_rules
from i18npath._operations._init._syntax import NATIVE, RULE_SYNTAXES, Destination, aspects_of
from i18npath._operations._local_tree import LocalTree
from i18npath._operations._settings import Options
from i18npath.attributes import MAX_FILE_BYTES, MT_ATTRS, Attributes, near_misses
from i18npath.charsets import Charset, LineEnd, lookup_charset
from i18npath.contents import Conversion
from i18npath.paths import AnyPath
from i18npath.pipeline import OnProgress, Progress
from i18npath.problems import (
    InputError,
    OperationError,
    Problem,
    _,
    as_warning,
    error,
    has_errors,
    in_order,
    located,
    os_problem,
    warning,
)
from i18npath.worktree import Directory, own_errors, require_name_charset

_KEPT_BYTES = 48 << 20


@attrs.frozen
class InitPlan:
    """What a tree holds, and the `rules` to add to its `rule_file`; `apply` adds them.

    `ignored` counts the files and directories that were left out because git ignores them.
    """

    root: str
    files: tuple[DetectedFile, ...]
    names: LegacyNames | None
    ignored: int
    rule_file: str
    rules: str
    problems: tuple[Problem, ...]
    _before: bytes = attrs.field(repr=False)
    _after: bytes = attrs.field(repr=False)

    def apply(self) -> None:
        directory = Directory(self.root)
        if _rules_on_disk(directory, self.rule_file) != self._before:
            message = _("the file has changed since the tree was read")
            hint = _("run this again")
            raise OperationError(error("file-changed", message, hint, self.rule_file))
        if self.rules:
            with own_errors():
                write_atomically(
                    directory.path(self.rule_file.encode()), [self._after], durable=True
                )


def plan_init(
    root: AnyPath | None = None,
    options: Options | None = None,
    *,
    charsets: Iterable[str | Charset] = (),
    lineend: LineEnd | str | None = None,
    format: str = "mt-attrs",
    progress: OnProgress | None = None,
) -> InitPlan:
    """Work out the rules for the files that have none. Nothing is written.

    `charsets` replaces the usual legacy candidates. `lineend` is what checkout is to write, or
    "native" for the platform's; by default each file keeps its own.
    """
    wanted = lineend.name if isinstance(lineend, LineEnd) else lineend and lineend.upper()
    if format not in RULE_SYNTAXES or wanted not in (None, "LF", "CRLF", "CR", NATIVE):
        raise ValueError(f"no such format or line end: {format!r}, {lineend!r}")
    if (format, wanted) == ("gitattributes", "CR"):
        message = _("git cannot convert line ends that are CR alone")
        raise OperationError(error("invalid-attribute", message, _("choose LF or CRLF")))
    tree = LocalTree(None if root is None else os.fsdecode(root), options or Options())
    tree.directory.require()
    require_name_charset(tree.settings)
    name = Destination.name_for(format)
    target = Destination(name, _rules_on_disk(tree.directory, name))
    candidates = tuple(map(lookup_charset, charsets))
    census = _Census(tree, target, candidates, progress or (lambda _now: None))
    files = census.take()
    wanted = wanted or target.lineend
    rules, after = target.extended(new_rules(files, wanted, for_git=target.is_git), wanted, files)
    found = sorted((file for file, _standing in files.values()), key=lambda file: file.path)
    ignored, problems = len(census.listing.ignored), in_order(census.problems)
    return InitPlan(
        tree.root, (*found,), census.names, ignored, name, rules, problems, target.data, after
    )


def _rules_on_disk(directory: Directory, name: str) -> bytes:
    if not os.path.lexists(path := directory.path(name.encode())):
        return b""
    if os.path.islink(path) or not os.path.isfile(path):
        message = _("rules are written only to a plain file, and this is not one")
        hint = _("move it away, or replace a link by a copy of its file")
        raise OperationError(error("unwritable-rules", message, hint, name))
    with own_errors():
        return directory.read(name.encode(), MAX_FILE_BYTES)


class _Census:
    def __init__(
        self,
        tree: LocalTree,
        target: Destination,
        charsets: Sequence[Charset],
        progress: OnProgress,
    ) -> None:
        self._charsets = charsets
        self._directory, self._target, self._progress = tree.directory, target, progress
        self._done = 0
        self._kept: dict[bytes, Iterable[bytes]] = {}
        self.listing = TreeFiles(tree)
        self._rules = self.listing.attributes
        self._has_rules = any((self._rules.files, tree.settings.outside, tree.settings.attributes))
        if has_errors(self._rules.problems):
            raise InputError(*self._rules.problems)
        self._gits = Attributes(self._git_rule_file, tree.settings.environment)
        if target.is_git:  # Plain git knows nothing of .mt-attrs.
            self._rules, self._has_rules = self._gits, True
        self.problems = self.listing.problems
        self.names: LegacyNames | None = None

    def take(self) -> dict[str, tuple[DetectedFile, Standing]]:
        """Return each file and its standing, under the name that its rules must match."""
        paths = self.listing.paths
        samples = dict(self._samples([at for at, path in paths.items() if path != MT_ATTRS]))
        asked = [(paths[location], sample) for location, sample in samples.items()]
        asked.append(("", sample_of_lines(self.listing.unread)))
        *found, names = detect_tree(
            asked, self._charsets, lambda at: self._advance(asked[at][0], 0)
        )
        self.names = self.listing.read_names(names)
        files = {}
        for (location, sample), detection in zip(samples.items(), found, strict=True):
            path = paths[location]
            key = location.decode("utf-8", "surrogateescape") if self._target.is_git else path
            standing = self._standing(key)
            self._advance(path, 0)
            try:
                files[key] = self._proved(location, sample, detection, standing), standing
            except OSError as cause:
                self.problems.append(os_problem(cause, path))
        self.problems += near_misses(self.listing.attributes, list(paths.values()), unused=True)
        return files

    def _git_rule_file(self, path: str) -> bytes | None:
        location = path.encode("utf-8", "surrogateescape")
        if path == MT_ATTRS or location not in self.listing.paths:
            return None
        with own_errors():
            return self._directory.read(location, MAX_FILE_BYTES)

    def _samples(self, locations: list[bytes]) -> Iterator[tuple[bytes, Sample]]:
        """Small texts are kept, since proving a file's charset reads it several times more."""
        room = _KEPT_BYTES
        contents = read_quickly([self._directory.path(at) for at in locations])
        for location, data in zip(locations, contents, strict=True):
            path = self.listing.paths[location]
            chunks = self._directory.chunks(location) if data is None else [data]
            try:
                sample = take_sample(self._counted(path, chunks), path)
            except OSError as cause:
                self.problems.append(os_problem(cause, path))
                continue
            if data is not None and sample.kind is not ContentKind.BINARY and len(data) <= room:
                self._kept[location] = chunks
                room -= len(data)
            if sample.lines and not self._is_guessed(path):
                sample = sample.under(self.listing.attributes.conversion(path))
            yield location, sample

    def _counted(self, path: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._advance(path, len(chunk))
            yield chunk

    def _advance(self, path: str, size: int) -> None:
        self._done += size
        self._progress(Progress("scan", path, size, self._done))

    def _is_guessed(self, path: str) -> bool:
        rules = self.listing.attributes
        return self._has_rules and self._target.has_guessed(
            rules.explain(path), rules.conversion(path)
        )

    def _standing(self, path: str) -> Standing:
        found = list(filter(aspects_of, self._rules.explain(path))) if self._has_rules else []
        if not found:
            return UNRULED
        if self._target.exempts(path):
            return Standing(self._rules.conversion(path), is_exempt=True)
        is_by_git = any(each.source not in (None, MT_ATTRS) for each in found)
        standing = Standing(self._rules.conversion(path), self._target.decided(found), is_by_git)
        if self._target.is_git:
            return standing
        is_said = any("lineend" in aspects_of(each) for each in self._gits.explain(path))
        return standing._replace(in_git=self._gits.conversion(path) if is_said else None)

    def _proved(
        self, location: bytes, sample: Sample, found: Detection, now: Standing
    ) -> DetectedFile:
        path = self.listing.paths[location]
        chunks = self._kept.pop(location, None) or self._directory.chunks(location)
        ruled = now.conversion.charset
        found = proofread(found, chunks, self._charsets, ruled)
        file = prove(path, chunks, found, for_git=self._target.is_git)
        if now.is_exempt:
            return attrs.evolve(file, unconverted={})
        if ruled is None and not now.decided:
            return file
        objections = try_out(chunks, now.conversion).problems if now.decided else ()
        self.problems += map(as_warning, located(objections, path))
        # What the user has ruled on is no longer an open question.
        reasons = {key: text for key, text in file.unconverted.items() if key not in now.decided}
        if not now.is_by_git or self._target.is_git:
            file = attrs.evolve(file, unconverted=reasons)
        if ruled is None or file.is_binary or found.kind is not ContentKind.LEGACY or objections:
            return file
        if (
            found.sure
            and not found.allows(ruled)
            and not reads_alike(sample, ruled, found.readings[0].charset)
        ):
            if "charset" not in now.decided:
                return file
            message = _("its rule says {charset}, but {reading}")
            message = message.format(charset=ruled.name, reading=describe(found))
            hint = _("if the rule is wrong, correct it or remove it")
            self.problems.append(warning("doubtful-rule", message, hint, path))
        elif "charset" in file.unconverted or try_out(chunks, Conversion(ruled)).problems:
            return file
        is_confirmed = "charset" in now.decided and not (found.doubt or self._is_guessed(path))
        return attrs.evolve(file, charset=ruled, sure=file.sure or is_confirmed)
