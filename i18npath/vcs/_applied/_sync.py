"""Applying the wanted rules to a work tree: the one step that changes which are in force."""

import contextlib
from collections.abc import Callable, Collection, Mapping

import attrs

from i18npath.charsets import Charset
from i18npath.contents import charset_of, is_recoded, same_external_form
from i18npath.problems import InputError, located
from i18npath.vcs._applied._files import WorkingFiles
from i18npath.vcs._applied._record import AppliedRules
from i18npath.vcs._applied._rewriting import FileUpdate, Outcome, Reach
from i18npath.vcs._disk import regular_file


@attrs.define
class Sync:
    """One run. `on_save` is told of each new record."""

    files: WorkingFiles
    reach: Reach = Reach.UNCHANGED
    on_save: Callable[[], object] = lambda: None

    def run(
        self,
        also: Collection[bytes] = (),
        *,
        thorough: bool = False,
        stated: Mapping[bytes, Charset | None] | None = None,
        after_commit: bool = False,
    ) -> Outcome:
        """`stated` gives files' present charsets; None is the one that their rule names.

        The files in `also`, or if `thorough` all that have rules, are examined too.
        """
        files, old, outcome = self.files, self.files.record, Outcome()
        wanted, is_new = files.wanted, not files.applied.same_as(files.wanted)
        named = filter(wanted.governs, files.host.tracked()) if thorough else ()
        doubts = self._affected() if is_new else dict(old.doubts)
        paths = sorted({*doubts, *also, *named, *(stated or ()), *files.utf8_files.paths()})
        accepted = {
            path: id
            for path, id in old.accepted.items()
            if not (is_new and path in doubts) and not (after_commit and self._is_stored(path, id))
        }
        if not (is_new or thorough or paths or accepted != old.accepted):
            return outcome
        if wanted.errors:
            raise InputError(*wanted.errors)
        outcome.problems += wanted.problems if is_new else []
        converted, left = set(old.converted), {}

        def save(doubts: Mapping[bytes, frozenset[Charset]]) -> None:
            made = frozenset(converted.intersection(accepted.values()))
            rules = wanted.files, wanted.environment
            AppliedRules(*rules, files.charsets, doubts, accepted, made).save(files.host.directory)
            self.on_save()

        # All are in doubt until they are done, so that an interrupted run can be repeated.
        save(doubts)
        with contextlib.ExitStack() as on_failure:
            # An interrupted `--from` must be remembered, or a repeat would convert twice.
            on_failure.callback(save, doubts)
            for path in paths:
                update = FileUpdate(files, path, doubts.get(path, frozenset()), outcome)
                update.run(self.reach, stated or {}, thorough=thorough)
                outcome.problems += located(update.problems, wanted.name(path))
                if update.vouched:
                    accepted[path] = update.vouched
                    converted.update([update.vouched] if update.is_restated else [])
                if update.doubts:
                    left[path] = update.doubts
            files.host.distrust(outcome.touched)
            on_failure.pop_all()
        save(left)
        return outcome

    def obstacles(self) -> list[bytes]:
        """List the tracked files that `run` would leave in doubt, and change nothing."""
        return [
            path
            for path, doubts in self._affected().items()
            if self.files.host.stored(path)
            and regular_file(self.files.host.root, path)
            and FileUpdate(self.files, path, doubts, Outcome()).is_in_the_way()
        ]

    def _affected(self) -> dict[bytes, frozenset[Charset]]:
        files = self.files
        doubts = dict(files.record.doubts)
        retired = files.record.charsets - files.wanted.charsets
        for path in (*files.host.tracked(), *files.host.untracked()):
            old, new = files.applied.conversion(path), files.wanted.conversion(path)
            if not same_external_form(old, new):
                doubts[path] = doubts.get(path, frozenset()) | {charset_of(old)}
                # A new file from a branch without rules may be in what they were at adoption.
                if old.charset is None and is_recoded(new) and not files.host.stored(path):
                    doubts[path] |= retired
        return doubts

    def _is_stored(self, path: bytes, id: bytes) -> bool:
        return any(text.id == id for text in self.files.host.stored(path))
