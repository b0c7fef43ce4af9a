"""The plan of a conversion, its applying and its undoing."""

import os
from collections.abc import Iterable, Iterator, Sequence

import attrs

from i18npath._evidence import (
    Recoded,
    holds_escapes,
    holds_settings,
    misled_programs,
    stale_escapes,
    stale_options,
)
from i18npath._operations._convert._files import RuledTree
from i18npath._operations._convert._rules import true_rules
from i18npath._operations._convert._trials import ConvertedFile, Trial, Trials
from i18npath._operations._edit_history import edited_directory, filter_environment, open_history
from i18npath._operations._local_tree import LocalTree
from i18npath._operations._rules_above import refuse_rules_above
from i18npath._operations._settings import Options
from i18npath.attributes import MAX_FILE_BYTES
from i18npath.charsets import UTF_8, Charset, LineEnd, is_utf8, lookup_charset
from i18npath.paths import AnyPath, composed, raw_text
from i18npath.pipeline import Meter, OnProgress, head
from i18npath.problems import OperationError, Problem, Report, _, error, in_order, strings
from i18npath.worktree import Directory, Edit, Journal, digest_of, own_errors, unfinished_fix


@attrs.frozen
class ConvertPlan:
    """`files` will be rewritten, and `rule_files` updated to match.

    An error among the `problems` names a file that is left as it is; the others can be converted.
    `notes` say what stays as it is, and how to change that too.
    """

    files: tuple[ConvertedFile, ...]
    rule_files: tuple[str, ...]
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    _directory: Directory = attrs.field(repr=False)
    _journal: Journal = attrs.field(repr=False)
    _contents: dict[bytes, Iterable[bytes]] = attrs.field(repr=False)

    def apply(self, report: Report | None = None, progress: OnProgress | None = None) -> None:
        """Rewrite the files. If one has changed since the plan was made, none is touched."""
        meter = Meter(progress, "write")
        counted = {at: meter.counted(data, raw_text(at)) for at, data in self._contents.items()}
        if self._contents:
            with open_history(self._directory, report) as history:
                history.apply(self._journal, counted)


def plan_convert(
    root: AnyPath | None = None,
    options: Options | None = None,
    *,
    to: str | Charset | None = None,
    lineend: LineEnd | None = None,
    accept: Sequence[str] = (),
    charsets: Sequence[str | Charset] = (),
    progress: OnProgress | None = None,
) -> ConvertPlan:
    """Work out the conversion of a directory's text files. Nothing is written.

    Without `to` they go to UTF-8, and a UTF-8 byte order mark stays. Without `lineend`, line ends
    stay. `accept` lists files and directories to convert although there is a doubt about them.
    `charsets` narrows the candidates for files that no rule covers.
    """
    local = LocalTree(root, options)
    directory, settings = local.directory, local.settings
    directory.require()
    with own_errors():
        if half_done := unfinished_fix(directory):
            raise OperationError(*half_done)
        hint = _("convert that directory, with --exclude for what is to stay as it is")
        refuse_rules_above(directory, hint, line_ends=lineend is not None)
        if (environment := filter_environment(directory)) and not local.options.charset:
            settings = settings._replace(environment=environment)
        tree = RuledTree(local, settings)
        accepted = _accepted(tree, directory, strings(accept, "accept"))
    trials = Trials(directory, None if to is None else lookup_charset(to), lineend, progress)
    done = trials.run(tree.files, accepted, [lookup_charset(each) for each in charsets])
    problems = tree.problems + trials.problems

    changed = [each for each in done.values() if each.edit.before != each.edit.after]
    edits = {each.file.location: each.edit for each in changed}
    contents: dict[bytes, Iterable[bytes]] = {each.file.location: each for each in changed}
    with own_errors():
        before = {
            path: b"".join(done[path]) if path in done else data
            for path, (_at, data) in tree.rule_files.items()
        }
        after = true_rules(tree, before, done, problems.append)
        problems += _unmended(tree, directory, done)
    updated = [path for path in before if after[path] != before[path]]
    for path in updated:
        location, data = tree.rule_files[path]
        edits[location] = Edit(digest_of([data]), digest_of([after[path]]))
        contents[location] = [after[path]]
    files, journal = tuple(each.summary for each in changed), Journal({}, contents=edits)
    notes = tuple(_notes(tree, done.values() if to is None else ()))
    return ConvertPlan(files, (*updated,), in_order(problems), notes, directory, journal, contents)


def undo_convert(root: AnyPath | None = None, report: Report | None = None) -> tuple[str, ...]:
    """Take back the newest conversion, finished or not, and return the paths that it had.

    If one of those files was edited since, this raises `OperationError` and changes nothing.
    """
    with open_history(edited_directory(root), report) as history:
        return tuple(map(raw_text, history.undo("convert").contents))


def _accepted(tree: RuledTree, directory: Directory, names: Iterable[str]) -> set[str]:
    """A name is a path from the root, as the plan shows it, or else from the current directory."""
    accepted, top = set[str](), os.path.realpath(directory.shown)
    for name in names:
        for spelled in (os.path.join(top, name), os.path.realpath(name)):
            path = os.path.normpath(spelled).removeprefix(top).replace(os.sep, "/") + "/"
            starts = (composed(path), raw_text(os.fsencode(path)))
            if found := {
                file.path
                for file in tree.files
                if any(
                    f"/{each}/".startswith(starts) for each in (file.path, raw_text(file.location))
                )
            }:
                break
        else:
            message = _("there is no such file in the tree")
            hint = _("give --accept a path as the plan shows it")
            raise OperationError(error("not-a-file", message, hint, name))
        accepted |= found
    return accepted


def _notes(tree: RuledTree, trials: Iterable[Trial]) -> Iterator[str]:
    if marked := sum(each.target != UTF_8 for each in trials):
        note = _("files that keep their UTF-8 byte order mark: {count}; --to UTF-8 removes it")
        yield note.format(count=marked)
    names = {raw for file in tree.files if file.is_chosen for raw in file.location.split(b"/")}
    if legacy := sum(not (raw.isascii() or is_utf8(raw)) for raw in names):
        note = _("names that stay in a legacy charset: {count}; `i18npath fix` re-encodes them")
        yield note.format(count=legacy)


def _unmended(tree: RuledTree, directory: Directory, done: dict[str, Trial]) -> list[Problem]:
    recoded = [
        Recoded(path, each.origin.charset, each.target, each.is_declared)
        for path, each in done.items()
        if each.is_recoded
    ]
    problems = list(misled_programs(recoded, (file.path for file in tree.files)))
    for each in filter(holds_escapes, recoded):
        data = head(directory.chunks(done[each.path].file.location), MAX_FILE_BYTES)
        problems += stale_escapes(each, data)
    if left := {each.old for each in recoded}:
        for file in tree.files:
            if file.is_chosen and holds_settings(file.path) and file.path in done:
                problems += stale_options(file.path, head(done[file.path], MAX_FILE_BYTES), left)
    return problems
