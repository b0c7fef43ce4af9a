"""What the commands of `i18npath git` do, in the repository around the current directory."""

import collections
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

from i18npath import vcs
from i18npath.charsets import Charset, Environment, LineEnd
from i18npath.problems import InputError, OperationError, Problem, _, error, ngettext, warning

_SHOWN_OF_A_KIND = 3
_SHOWN_WHOLE = 10


class Synced(NamedTuple):
    """How many files were rewritten, and the problems, with a long run of one kind cut short."""

    rewritten: int = 0
    problems: Sequence[Problem] = ()


def install_in_git(
    charset: Charset | None, name_charset: Charset | None, lineend: LineEnd | None
) -> Synced:
    repository = _work_tree()
    environment = _environment(repository, charset, name_charset, lineend)
    return _summary(vcs.install(repository, environment))


def uninstall_from_git() -> Synced:
    return _summary(vcs.uninstall(_work_tree()))


def sync_git(names: Sequence[str] = (), source: Charset | None = None) -> Synced:
    """The named files are in the charset `source`, or else in that of their rule."""
    repository = _work_tree()
    stated = dict.fromkeys(vcs.paths_of(repository, names), source)
    moved = vcs.moved(repository, "--cached")
    outcome = vcs.sync_work_tree(repository, also=moved, thorough=not stated, stated=stated)
    return _summary([outcome], whole=True)


def verify_git(rev: str, charset: Charset | None, name_charset: Charset | None) -> list[Problem]:
    repository = vcs.Repository()
    environment = _environment(repository, charset, name_charset, None)
    return vcs.revision_problems(repository, rev, environment)


def hook_check_options(name: str) -> list[str] | None:
    """Return the options for `check --staged`, if this hook is one that checks names."""
    if name not in vcs.NAME_HOOKS:
        return None
    repository = vcs.Repository()
    charset = repository.environment().name_charset
    return [f"--name-charset={charset.name}", *repository.check_options()]


def run_git_hook(name: str, argument: str) -> Synced:
    repository = vcs.Repository()
    if name in vcs.CONTENT_HOOKS:
        return Synced(0, _shortened(vcs.staged_problems(repository)))
    if not repository.has_work_tree:
        return Synced()
    return _summary([vcs.after_command(repository, name, argument)])


def _work_tree() -> "vcs.Repository":
    repository = vcs.Repository()
    if not repository.has_work_tree:
        message = _("there is no work tree here")
        hint = _("run this inside a work tree; a server needs only a pre-receive hook")
        raise OperationError(error("no-work-tree", message, hint))
    return repository


def _environment(
    repository: "vcs.Repository",
    charset: Charset | None,
    name_charset: Charset | None,
    lineend: LineEnd | None,
) -> Environment:
    """An option wins over what the repository remembers, and that over the locale."""
    config = repository.config
    try:
        current = Environment.current(
            charset=charset or config.get("i18npath.charset"),
            name_charset=name_charset or config.get("i18npath.namecharset"),
            lineend=lineend or LineEnd.__members__.get(config.get("i18npath.lineend", "").upper()),
        )
    except InputError as cause:
        raise OperationError(*cause.problems) from None
    return attrs.evolve(current, windows=False, from_locale=False, names_from_locale=False)


def _summary(outcomes: Iterable["vcs.Outcome"], *, whole: bool = False) -> Synced:
    rewritten, problems = 0, []
    for outcome in outcomes:
        rewritten += len(outcome.rewritten)
        problems += outcome.problems if whole else _shortened(outcome.problems)
        if count := len(outcome.adopted):
            message = ngettext(
                "{count} file was stored without conversion, and so shows as modified",
                "{count} files were stored without conversion, and so show as modified",
                count,
            )
            hint = _("nothing on disk has changed; commit now, with .mt-attrs")
            named = sorted(outcome.adopted) if count <= _SHOWN_OF_A_KIND else ()
            names = (path.decode(errors="surrogateescape") for path in named)
            problems.append(
                warning("stored-unconverted", message.format(count=count), hint, *names)
            )
    return Synced(rewritten, problems)


def _shortened(problems: Sequence[Problem]) -> list[Problem]:
    totals = collections.Counter(problem.code for problem in problems)
    seen, shown = collections.Counter[str](), []
    for problem in problems:
        seen[problem.code] += 1
        if totals[problem.code] <= _SHOWN_WHOLE or seen[problem.code] <= _SHOWN_OF_A_KIND:
            shown.append(problem)
        elif seen[problem.code] == totals[problem.code]:
            count = totals[problem.code] - _SHOWN_OF_A_KIND
            message = _("the same in {count} more files").format(count=count)
            hint = _("`i18npath git sync` lists them all")
            shown.append(Problem(problem.code, problem.severity, message, hint))
    return shown
