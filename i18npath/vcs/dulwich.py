"""Conversion and name checks for dulwich's porcelain. Needs the extra `dulwich`."""

import contextlib
import logging
import os
from collections.abc import Iterable, Iterator

import dulwich
from dulwich.repo import Repo

from i18npath.charsets import Charset, Environment, lookup_charset
from i18npath.portability import Targets, resolve_targets
from i18npath.problems import InputError, OperationError, Problem, Report, _, error, send
from i18npath.vcs._dulwich import DulwichAdapter, PreCommit, Update, wrap_dulwich
from i18npath.vcs._plugin import refuse
from i18npath.vcs._remedies import not_a_file

__all__ = ["accept", "convert_from", "enable", "internal_form"]

# The oldest that passes the tests. 1.0 skips its filters in a merge or a pull.
_OLDEST = (1, 2, 22)

_Paths = Iterable[str | bytes | os.PathLike[str]]


def enable(
    repo: Repo,
    environment: Environment | None = None,
    *,
    targets: Targets = "portable",
    report: Report | None = None,
) -> Repo:
    """Make this object convert and check, bring its files into their external form, and return it.

    Pass the object to the porcelain, not its path. Names are checked for `targets`; `()` turns
    that off. Warnings go to `report`, or else to the logger `i18npath`.
    """
    if dulwich.__version__ < _OLDEST:
        message = _("dulwich {version} or later is needed")
        message = message.format(version=".".join(map(str, _OLDEST)))
        raise OperationError(error("old-dulwich", message, _("upgrade it with pip")))
    settings = environment or Environment.current(), resolve_targets(targets), report or _log
    adapter = vars(repo).get("_i18npath")
    if is_again := adapter is not None:
        adapter.environment, adapter.targets, adapter.report = settings
        adapter.forget(said=True)
    else:
        wrap_dulwich()
        adapter = vars(repo)["_i18npath"] = DulwichAdapter(repo, *settings)
        repo.hooks["pre-commit"] = PreCommit(adapter, repo.hooks.get("pre-commit"))
        repo.hooks["update"] = Update(adapter, repo.hooks.get("update"))
    if repo.has_index():
        with adapter.editing_index():
            is_fresh = adapter.is_fresh
            outcome = adapter.sync(thorough=is_fresh or is_again, edits_follow=is_fresh)
        send(outcome.problems, adapter.warn)
    return repo


def convert_from(repo: Repo, charset: str | Charset, paths: _Paths) -> None:
    """Convert files from `charset` to that of their rule. Paths start at the work tree's root."""
    _choose(repo, paths, lookup_charset(charset))


def accept(repo: Repo, paths: _Paths) -> None:
    """Declare that files are already in the charset of their rule. Their bytes are kept."""
    _choose(repo, paths, None)


@contextlib.contextmanager
def internal_form(repo: Repo) -> Iterator[None]:
    """Keep the work tree in the internal form for a while, for porcelain that ignores filters."""
    adapter = _adapter(repo)
    if adapter.is_suspended:
        yield
        return
    adapter.settle()
    adapter.is_suspended = True
    try:
        adapter.settle(edits_follow=True)
        yield
    finally:
        adapter.is_suspended = False
        with adapter.editing_index():
            send(adapter.sync(edits_follow=True).problems, adapter.warn)


def _choose(repo: Repo, paths: _Paths, charset: Charset | None) -> None:
    if isinstance(paths, str | bytes | os.PathLike):
        raise TypeError("paths must be a collection of paths, not one path")
    names = []
    for path in paths:
        relative = os.path.relpath(os.path.join(repo.path, os.fsdecode(path)), repo.path)
        parts = relative.split(os.sep)
        if {"..", ".git"}.intersection(parts) or not os.path.isfile(f"{repo.path}/{relative}"):
            raise InputError(not_a_file(os.fsdecode(path)))
        names.append(os.fsencode("/".join(parts)))
    adapter = _adapter(repo)
    adapter.forget(said=True)
    with adapter.editing_index():
        refuse(adapter.sync(stated=dict.fromkeys(names, charset)).problems, adapter.warn)


def _adapter(repo: Repo) -> DulwichAdapter:
    adapter: DulwichAdapter | None = vars(repo).get("_i18npath")
    if adapter is None:
        message = _("i18npath is not switched on for this repository object")
        hint = _("call i18npath.vcs.dulwich.enable on it first")
        raise OperationError(error("not-enabled", message, hint, repo.path))
    return adapter


def _log(problem: Problem) -> None:
    logging.getLogger("i18npath").warning("%s", problem)
