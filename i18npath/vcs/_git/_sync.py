"""Applying `.mt-attrs` to a work tree: the one step that changes which rules are in force."""

import contextlib
import functools
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import attrs

from i18npath.charsets import UTF_8, Charset
from i18npath.contents import NO_CONVERSION, Conversion, charset_of, same_external_form
from i18npath.pipeline import Chunks
from i18npath.problems import (
    InputError,
    Problem,
    _,
    as_warning,
    changed_while_read,
    located,
    os_problem,
    warning,
)
from i18npath.vcs._disk import replace_file
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._readings import Readings, Spool
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._routing import refuse_other_filters, write_attribute_lines
from i18npath.vcs._git._rules import Rules
from i18npath.vcs._git._running import records
from i18npath.vcs._git._state import State
from i18npath.vcs._remedies import GIT, already_converted, not_a_file, unsure


class Sync:
    """Rewrites each file that holds its blob's text. Any other is never touched unasked."""

    def __init__(self, repository: Repository, wanted: Rules) -> None:
        self._repository, self._wanted = repository, wanted
        self._state = state = repository.state()
        self._applied = repository.rules(state.rules, state.environment)
        self._charsets = state.charsets | self._applied.charsets | wanted.charsets | {UTF_8}
        self._blobs = Blobs(repository.root)
        self._converted = set(state.converted)
        self.rewritten: list[bytes] = []
        self.problems: list[Problem] = []

    def run(
        self,
        also: Collection[bytes] = (),
        *,
        thorough: bool = False,
        stated: Mapping[bytes, Charset | None] | None = None,
    ) -> None:
        """`stated` gives files' present charsets; None is the one that `.mt-attrs` names.

        The files in `also`, or if `thorough` all that have rules, are examined too.
        """
        is_new = not self._applied.same_as(self._wanted)
        if not (is_new or self._state.doubts or also or thorough or stated):
            return
        doubts = self._affected() if is_new else dict(self._state.doubts)
        if self._wanted.errors:
            raise InputError(*self._wanted.errors)
        self.problems += self._wanted.problems if is_new else []
        if is_new:
            refuse_other_filters(self._repository, self._wanted, self._index)
        # All are in doubt until they are done, so that an interrupted run can be repeated.
        state = State(self._wanted.data, self._wanted.environment, self._charsets, doubts)
        accepted = {
            path: id for path, id in self._state.accepted.items() if not (is_new and path in doubts)
        }
        self._save(attrs.evolve(state, accepted=accepted))
        named = filter(self._wanted.named, self._index) if thorough else ()
        paths = sorted({*doubts, *also, *named, *(stated or ())})
        left: dict[bytes, frozenset[Charset]] = {}
        touched = []
        with contextlib.closing(self._blobs), contextlib.ExitStack() as on_failure:
            # An interrupted `--from` must be remembered, or a repeat would convert twice.
            on_failure.callback(self._save, attrs.evolve(state, accepted=accepted))
            for path in paths:
                try:
                    if stated and path in stated:
                        accepted[path] = self._restate(path, stated[path])
                    elif not self._rewrite(path, path in doubts):
                        if path in doubts and self._is_unsure(path, doubts[path]):
                            left[path] = doubts[path]
                        continue
                    touched.append(path)
                except (InputError, OSError) as cause:
                    found = cause.problems if isinstance(cause, InputError) else [os_problem(cause)]
                    self._note(path, *found)
                    left |= {path: doubts[path]} if path in doubts else {}
            on_failure.pop_all()
        self._forget_sizes(touched)
        self._save(attrs.evolve(state, doubts=left, accepted=accepted))
        if touched:  # This only saves the next command the work; it stops at a refused file.
            self._repository.git("update-index", "-q", "--unmerged", "--refresh", allow=[1, 128])

    def obstacles(self) -> list[str]:
        """List the tracked files that `run` would leave in doubt, and change nothing."""
        with contextlib.closing(self._blobs):
            return [
                self._wanted.name(path)
                for path, doubts in self._affected().items()
                if path in self._index
                and (readings := self._readings(path))
                and not self._is_unchanged(path, readings)
                and readings.rivals(self._wanted.conversion(path), doubts)
            ]

    @functools.cached_property
    def _index(self) -> dict[bytes, list[bytes]]:
        return self._repository.index()

    def _affected(self) -> dict[bytes, frozenset[Charset]]:
        doubts = dict(self._state.doubts)
        for path in (*self._index, *self._repository.paths("--others")):
            old, new = self._applied.conversion(path), self._wanted.conversion(path)
            if not same_external_form(old, new):
                doubts[path] = doubts.get(path, frozenset()) | {charset_of(old)}
        return doubts

    def _save(self, state: State) -> None:
        converted = frozenset(self._converted.intersection(state.accepted.values()))
        self._repository.save(attrs.evolve(state, converted=converted))
        write_attribute_lines(self._repository)

    def _readings(self, path: bytes) -> Readings | None:
        if (place := self._repository.file(path)) is None:
            return None
        content = Chunks(lambda: place.open("rb"))
        return Readings(content, self._repository.git_dir, self._repository.hash_name)

    def _is_unchanged(self, path: bytes, readings: Readings) -> bool:
        if len(ids := self._index.get(path, [])) != 1:
            return False
        likely = (self._applied.conversion(path), self._wanted.conversion(path), NO_CONVERSION)
        return any(readings.under(each).id in ids for each in likely) or any(
            each.id in ids for charset in self._charsets for each in readings.as_charset(charset)
        )

    def _rewrite(self, path: bytes, is_affected: bool) -> bool:
        """Check the file out again if that loses nothing, and say whether it was so."""
        place, readings = self._repository.file(path), self._readings(path)
        if place is None or readings is None or path not in self._index:
            return False
        own, before = self._wanted.conversion(path), _status(place)
        if not is_affected and readings.under(own).id in self._index[path]:
            return False
        if not self._is_unchanged(path, readings):
            return False
        blob = self._blobs.chunks(self._index[path][0])
        try:
            self._write(path, own.to_external(blob), readings, before)
        except InputError as cause:
            is_external = readings.under(NO_CONVERSION).id in self._index[path]
            is_external &= cause.problems[0].code in ("stored-not-utf8", "nul-in-text")
            if not is_external or readings.under(own).id is None:
                raise
            message = _("the file was stored without conversion, and so shows as modified")
            self._note(path, warning("stored-unconverted", message, _("commit the file again")))
        return True

    def _restate(self, path: bytes, charset: Charset | None) -> bytes:
        place, readings = self._repository.file(path), self._readings(path)
        if place is None or readings is None:
            raise InputError(not_a_file(self._wanted.name(path)))
        own, before = self._wanted.conversion(path), _status(place)
        ours = readings.under(own)
        if charset is None:
            if ours.id is None:
                raise InputError(*ours.problems)
            return ours.id
        lineend = own.lineend or self._applied.conversion(path).lineend
        reading = readings.under(Conversion(charset, lineend, own.rule))
        if ours.id and ours.id != reading.id and self._is_converted(path, ours.id):
            self._note(path, already_converted(own))
            self._converted.add(ours.id)
            return ours.id
        if reading.id is None:
            raise InputError(*reading.problems)
        self._write(path, own.to_external(reading.content), readings, before)
        self._converted.add(reading.id)
        return reading.id

    def _is_converted(self, path: bytes, id: bytes) -> bool:
        """To convert twice would garble the text. But a mistaken `--accept` may be corrected."""
        if id in self._converted:
            return True
        is_stored = id in self._index.get(path, []) and self._state.accepted.get(path) != id
        return is_stored and self._wanted.conversion(path).charset is not None

    def _write(self, path: bytes, chunks: Iterable[bytes], now: Readings, before: object) -> None:
        repository = self._repository
        content, place = Spool(chunks, repository.git_dir), repository.file(path)
        if content.blob_id(repository.hash_name) == now.under(NO_CONVERSION).id:
            return
        if place is None or _status(place) != before:
            raise InputError(changed_while_read())
        replace_file(place, content, scratch=repository.state_file.parent)
        self.rewritten.append(path)

    def _is_unsure(self, path: bytes, doubts: frozenset[Charset]) -> bool:
        own, readings = self._wanted.conversion(path), self._readings(path)
        suspects = readings.rivals(own, doubts) if readings else []
        # An ignored file stays in doubt too, in case it is added one day, but is not listed.
        if suspects and path not in self._ignored:
            problem = unsure(suspects, own, GIT)
            self._note(path, as_warning(problem))
        return bool(suspects)

    @functools.cached_property
    def _ignored(self) -> set[bytes]:
        return set(self._repository.paths("--others", "--ignored", "--exclude-standard"))

    def _note(self, path: bytes, *problems: Problem) -> None:
        self.problems += located(problems, self._wanted.name(path))

    def _forget_sizes(self, paths: Collection[bytes]) -> None:
        """Git takes another size for a change, unread. Entering a blob again clears the size."""
        if not paths:
            return
        wanted, entries = set(paths), []
        listing = self._repository.git("ls-files", "-z", "--stage", "-v")
        for (tag, *fields), path in records(listing):
            # Only `H`: any other entry has a flag or a conflict, which would be lost.
            if path in wanted and tag == b"H":
                entries.append(b"%b\t%b\0" % (b" ".join(fields), path))
        self._repository.git("update-index", "-z", "--index-info", input=b"".join(entries))


def _status(place: Path) -> object:
    status = place.lstat()
    return status.st_mtime_ns, status.st_size, status.st_ino
