"""Sample, detect and prove each file of a tree, and hold it against the rules that exist."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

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
from i18npath._operations._init._needs import UNRULED, Standing
from i18npath._operations._init._syntax import Destination, aspects_of
from i18npath._operations._local_tree import LocalTree
from i18npath.attributes import MAX_FILE_BYTES, MT_ATTRS, Attributes, near_misses
from i18npath.charsets import Charset
from i18npath.contents import Conversion
from i18npath.pipeline import Meter, OnProgress
from i18npath.problems import InputError, _, as_warning, has_errors, located, os_problem, warning
from i18npath.worktree import own_errors

_KEPT_BYTES = 48 << 20


class Census:
    def __init__(
        self,
        tree: LocalTree,
        target: Destination,
        charsets: Sequence[Charset],
        progress: OnProgress | None,
    ) -> None:
        self._charsets = charsets
        self._directory, self._target, self._meter = tree.directory, target, Meter(progress)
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
            asked, self._charsets, lambda at: self._meter.advance(0, asked[at][0])
        )
        self.names = self.listing.read_names(names)
        files = {}
        for (location, sample), detection in zip(samples.items(), found, strict=True):
            path = paths[location]
            key = location.decode("utf-8", "surrogateescape") if self._target.is_git else path
            standing = self._standing(key)
            self._meter.advance(0, path)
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
                sample = take_sample(self._meter.counted(chunks, path), path)
            except OSError as cause:
                self.problems.append(os_problem(cause, path))
                continue
            if data is not None and sample.kind is not ContentKind.BINARY and len(data) <= room:
                self._kept[location] = chunks
                room -= len(data)
            if sample.lines and not self._is_guessed(path):
                sample = sample.under(self.listing.attributes.conversion(path))
            yield location, sample

    def _is_guessed(self, path: str) -> bool:
        rules, target = self.listing.attributes, self._target
        return bool(target.data) and target.has_guessed(rules.explain(path), rules.conversion(path))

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
