"""Whether a file's bytes are in the form that the applied rules give it."""

import functools
import itertools
from collections.abc import Collection, Iterable

from i18npath.charsets._charset import UTF_8, Charset
from i18npath.contents._conversion import Conversion, same_external_form
from i18npath.contents._evidence import likeness, looks_internal, telling, words
from i18npath.pipeline._content import Chunks
from i18npath.problems._errors import InputError
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, Report, error, send, warning
from i18npath.vcs._git._readings import Readings
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._rules import Rules
from i18npath.vcs._git_revision import Blobs
from i18npath.vcs._remedies import Remedies, unsure

REMEDIES = Remedies("i18npath git sync --from {charset} FILE", "i18npath git sync --accept FILE")
MOST_SAMPLED = 200
# Among the words of many files, only a long one is no accident.
_AMONG_MANY = 8


class Tracked:
    """What the index says about the texts that the work tree should hold."""

    def __init__(self, repository: Repository, applied: Rules, blobs: Blobs) -> None:
        self._repository, self.applied, self._blobs = repository, applied, blobs
        self._index = repository.index()
        self._sources: dict[Charset, set[bytes]] = {}

    def ids(self, path: bytes) -> list[bytes]:
        return self._index.get(path, [])

    def holds(self, id: bytes | None, charset: Charset) -> bool:
        """Say whether some file has this blob, and is written in this charset."""
        return any(self._charset(path) == charset for path in self._paths.get(id, ()))

    def words(self, path: bytes) -> set[bytes]:
        blobs = (Chunks(functools.partial(self._blobs.open, id)) for id in self.ids(path))
        return set().union(*map(words, blobs))

    def source_words(self, charset: Charset) -> set[bytes]:
        """Sample the files in this charset from which a new one may have been moved or copied."""
        if charset not in self._sources:
            found = telling(self._sample(self._deleted, charset))
            if charset != UTF_8:  # UTF-8 shows by itself.
                found |= telling(self._sample(self._index, charset), shortest=_AMONG_MANY)
            self._sources[charset] = found
        return self._sources[charset]

    def _sample(self, paths: Iterable[bytes], charset: Charset) -> set[bytes]:
        found = (path for path in paths if self._charset(path) == charset)
        return set[bytes]().union(*map(self.words, itertools.islice(found, MOST_SAMPLED)))

    def _charset(self, path: bytes) -> Charset:
        return self.applied.conversion(path).charset or UTF_8

    @functools.cached_property
    def _deleted(self) -> list[bytes]:
        return self._repository.git("ls-files", "-z", "--deleted").split(b"\0")[:-1]

    @functools.cached_property
    def _paths(self) -> dict[bytes | None, list[bytes]]:
        found: dict[bytes | None, list[bytes]] = {}
        for path, ids in self._index.items():
            found.setdefault(ids[0], []).append(path)
        return found


def judge(
    path: bytes,
    readings: Readings,
    known: Collection[bytes | None],
    tracked: Tracked,
    wanted: Rules,
    charsets: Iterable[Charset],
    doubts: Iterable[Charset],
    report: Report,
) -> Iterable[bytes]:
    """Return the internal form, or raise `InputError`. To store a `known` blob is always safe."""
    own, coming = tracked.applied.conversion(path), wanted.conversion(path)
    ours = readings.under(own)
    if ours.id in known:
        return ours.content
    is_stale = not same_external_form(own, coming)
    if is_stale and readings.under(coming).id in known:
        return readings.under(coming).content
    rivals = readings.rivals(own, charsets)
    may_be_moved = not known and own.charset is not None
    for charset in rivals:
        for reading in readings.as_charset(charset):
            if reading.id in known or (may_be_moved and tracked.holds(reading.id, charset)):
                report(_still_in(charset))
                return reading.content
    if wanted.errors:
        raise InputError(*wanted.errors)
    if is_stale and readings.under(coming).id != ours.id:
        message = _(".mt-attrs has changed for this file, and the change has not been applied")
        raise InputError(error("rules-not-applied", message, _("run `i18npath git sync`")))
    if suspects := readings.rivals(own, doubts) or _likelier(path, readings, own, rivals, tracked):
        raise InputError(unsure(suspects, own, REMEDIES))
    if ours.id is None:
        raise InputError(*ours.problems)
    send(ours.problems, report)
    return ours.content


def _likelier(
    path: bytes, readings: Readings, own: Conversion, rivals: list[Charset], tracked: Tracked
) -> list[Charset]:
    """Catch what no record can: a file that was moved, copied, or written without the filter."""
    if own.charset is None or not rivals:
        return []
    ours, before = readings.under(Conversion(own.charset)), tracked.words(path)
    found = []
    for charset in rivals:
        evidence = before if tracked.ids(path) else tracked.source_words(charset)
        theirs = readings.under(Conversion(charset))
        scores = [
            likeness(each.content, evidence) if evidence else (0, False) for each in (theirs, ours)
        ]
        # Legacy text is seldom valid UTF-8 by chance, so there a draw is enough.
        is_draw = charset == UTF_8 and scores[0] == scores[1] and ours.id is not None
        if scores[0] > scores[1] or (is_draw and looks_internal(readings.content, own)):
            found.append(charset)
    return found


def _still_in(charset: Charset) -> Problem:
    message = _("the file is still in {charset}, and was read as that").format(charset=charset.name)
    return warning("not-reconverted", message, _("run `i18npath git sync`"))
