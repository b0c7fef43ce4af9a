"""`fix`: plan the renames after which a directory can be checked out everywhere, and make them."""

import os
from collections.abc import Iterable

import attrs

from i18npath import _evidence
from i18npath._operations._edit_history import edited_directory, indexes, open_history
from i18npath._operations._local_tree import LocalTree
from i18npath._operations._settings import Options
from i18npath.charsets import UTF_8, Charset, Environment, is_utf8
from i18npath.paths import AnyPath, basename, misread_by_locale, raw_bytes, raw_text
from i18npath.pipeline import Settings, beneath, list_tree
from i18npath.portability import Rename, Spelling, Targets, moves_of, plan_renames
from i18npath.problems import (
    OperationError,
    Problem,
    Report,
    _,
    encodable,
    has_errors,
    in_order,
    visible,
    warning,
)
from i18npath.worktree import (
    Directory,
    Journal,
    journal_of_renames,
    own_errors,
    require_name_charset,
)


@attrs.frozen
class FixPlan:
    """`renames` has parents first. `side_effects` warn of what they will change besides names,
    and `remaining` is what `check` will still find afterwards.
    """

    renames: tuple[Rename, ...]
    side_effects: tuple[Problem, ...]
    remaining: tuple[Problem, ...]
    _directory: Directory = attrs.field(repr=False)
    _journal: Journal = attrs.field(repr=False)

    def apply(self, report: Report | None = None) -> None:
        """Make the renames. Links, `.mt-attrs` and git's index follow them."""
        if self.renames:
            with open_history(self._directory, report) as history:
                history.apply(self._journal)


def plan_fix(
    root: AnyPath | None = None,
    options: Options | None = None,
    targets: Targets = "portable",
    *,
    reencode: bool = False,
    mojibake: bool = False,
    root_length: int = 0,
    strict: bool = False,
) -> FixPlan:
    """Work out the repair of a directory's names. Nothing is written.

    With `reencode`, names go from the options' name charset to UTF-8. With `mojibake`, garbled
    names get the text that was meant. With `strict`, what `check` only warns of is repaired too.
    """
    local = LocalTree(root, options)
    directory, settings, environment = local.directory, local.settings, local.settings.environment
    directory.require()
    with own_errors():
        paths, problems = _listing(directory, settings, reencode)
        tracked, fixed = _claims_of_git(directory, paths)
        legacy, doubts = _lookalikes(paths, environment.name_charset) if reencode else ({}, [])
        plan = plan_renames(
            paths,
            targets,
            name_charset=environment.name_charset,
            reencode=reencode,
            legacy=legacy,
            meant=_evidence.meant_name if mojibake else lambda name: None,
            root_length=root_length,
            strict=strict,
            fixed=fixed,
            tracked=(beneath(at, name) for at, names in tracked.items() for name in names),
            neighbours=lambda at: [*os.listdir(directory.path(at)), *tracked.get(at, ())],
        )
        journal, side_effects = Journal({}), list[Problem]()
        if plan.renames:
            _refuse_misread(plan.renames, environment)
            spelling = Spelling(environment.name_charset, reencode=reencode, legacy=legacy)
            moves = moves_of(plan.renames)
            journal, side_effects = journal_of_renames(
                directory, paths, moves, spelling, environment
            )
    remaining = (*problems, *doubts, *plan.problems)
    return FixPlan(plan.renames, in_order(side_effects), remaining, directory, journal)


def reencoding_hint(plan: FixPlan) -> str | None:
    """Name the likeliest charset of the names that the plan leaves undecodable."""
    names = {basename(path) for problem in plan.remaining for path in problem.paths}
    raws = sorted(raw_bytes(name) for name in names if encodable(name) != name)
    return _evidence.names_hint(raws) if raws else None


def journal_of(plan: FixPlan) -> Journal:
    return plan._journal


def finish_fix(root: AnyPath | None = None, report: Report | None = None) -> Journal | None:
    """Complete an interrupted fix, conversion or undo, if any, and return what that did."""
    with open_history(edited_directory(root), report) as history:
        return history.finish()


def undo_fix(root: AnyPath | None = None, report: Report | None = None) -> dict[bytes, bytes]:
    """Take back the newest fix, finished or not. Map each path that it gave to the earlier one."""
    moves = reverse_fix(root, report).moves
    return {path: moves.moved(path) for path in moves.names}


def reverse_fix(root: AnyPath | None, report: Report | None) -> Journal:
    with open_history(edited_directory(root), report) as history:
        return history.undo("fix")


def _listing(
    directory: Directory, settings: Settings, reencode: bool
) -> tuple[list[bytes], list[Problem]]:
    require_name_charset(settings)
    paths, problems = list_tree(directory, settings)
    if has_errors(problems):
        # What is unseen might have a claim to a name, or lead to one.
        raise OperationError(*problems)
    if reencode and (settings.exclude or settings.gitignore):
        # Some names are UTF-8 already, and patterns match those only when they are read as such.
        unicode = settings._replace(environment=Environment(settings.environment.charset, UTF_8))
        kept = set(list_tree(directory, unicode).paths)
        paths = [path for path in paths if path in kept]
    return list(paths), problems


def _claims_of_git(
    directory: Directory, paths: Iterable[bytes]
) -> tuple[dict[bytes, set[bytes]], set[bytes]]:
    """Return the tracked names in each directory, and the paths that must stay.

    Git's own files record where a submodule or a linked work tree is.
    """
    directories = [path[:-1] for path in paths if path.endswith(b"/")]
    fixed = {at for at in directories if os.path.isfile(directory.path(at + b"/.git"))}
    names: dict[bytes, set[bytes]] = {}
    for top, index in indexes(directory, directories):
        for path, is_submodule in index.paths():
            location = beneath(top, path)
            if is_submodule:
                fixed.add(location)
            while location:
                location, _slash, name = location.rpartition(b"/")
                if name in names.setdefault(location, set()):
                    break
                names[location].add(name)
    return names, fixed


def _lookalikes(paths: list[bytes], charset: Charset) -> tuple[dict[bytes, str], list[Problem]]:
    """Find the legacy names that pass for UTF-8, and warn of those that may."""
    names = {path: path.removesuffix(b"/").rpartition(b"/")[2] for path in paths}
    foreign = {raw for raw in names.values() if not raw.isascii()}
    is_in_use = not all(map(is_utf8, foreign))
    legacy, doubtful = _evidence.lookalike_names(foreign, charset, is_in_use=is_in_use)
    message = _("the name is left as UTF-8, but in {charset} it reads '{text}'")
    hint, doubts = _("if that is what was meant, rename it by hand"), []
    for path, raw in names.items():
        if raw in doubtful:
            text = message.format(charset=charset.name, text=visible(doubtful[raw]))
            doubts.append(warning("ambiguous-name", text, hint, raw_text(path.removesuffix(b"/"))))
    return legacy, doubts


def _refuse_misread(renames: Iterable[Rename], environment: Environment) -> None:
    """Under the wrong locale, a repair would cut or replace single bytes of a UTF-8 character."""
    names = ((each.old.rpartition(b"/")[2], each.old_text) for each in renames)
    if misread := list(filter(None, (misread_by_locale(environment, *each) for each in names))):
        raise OperationError(*misread)
