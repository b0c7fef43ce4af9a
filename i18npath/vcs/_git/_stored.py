"""Checking that blobs are in the internal form, whoever stored them."""

import contextlib
import functools
from collections.abc import Iterator

import attrs

from i18npath.attributes._rules import MAX_FILE_BYTES
from i18npath.charsets._environment import Environment
from i18npath.contents._conversion import Conversion
from i18npath.pipeline._content import Chunks, head
from i18npath.problems._errors import InputError
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, located
from i18npath.vcs._git._repository import FILE_MODES, Repository
from i18npath.vcs._git._rules import RULES_PATH, Rules
from i18npath.vcs._git_revision import Blobs, index_entries, tree_entries

Files = dict[bytes, bytes]


def revision_problems(repository: Repository, rev: str, environment: Environment) -> list[Problem]:
    return _problems(repository, _files(repository, rev), {}, environment)


def staged_problems(repository: Repository, environment: Environment) -> list[Problem]:
    """Check what the next commit changes; older faults do not hold up other work."""
    entries = index_entries(repository.root)
    staged = {path: id for mode, id, _stage, path in entries if mode in FILE_MODES}
    if RULES_PATH not in staged:
        return []
    has_head = repository.git("rev-parse", "--verify", "--quiet", "HEAD", allow=[1])
    return _problems(
        repository, staged, _files(repository, "HEAD") if has_head else {}, environment
    )


def _files(repository: Repository, rev: str) -> Files:
    return {path: id for mode, id, path in tree_entries(rev, repository.root) if mode in FILE_MODES}


def _problems(
    repository: Repository, files: Files, before: Files, environment: Environment
) -> list[Problem]:
    with contextlib.closing(Blobs(repository.root)) as blobs:

        def content(id: bytes) -> Chunks:
            return Chunks(functools.partial(blobs.open, id))

        def rules_of(tree: Files) -> Rules:
            data = head(content(tree[RULES_PATH]), MAX_FILE_BYTES) if RULES_PATH in tree else b""
            return Rules(data, environment)

        rules, old = rules_of(files), rules_of(before)
        is_new = not rules.same_as(old)
        problems = []
        for path, id in files.items():
            if before.get(path) == id and not (is_new and old.named(path) != rules.named(path)):
                continue
            if conversion := rules.named(path):
                problems += located(_faults(conversion, content(id)), rules.name(path))
        return [*(rules.errors if is_new else ()), *problems]


def _faults(conversion: Conversion, content: Chunks) -> Iterator[Problem]:
    problems: list[Problem] = []
    try:
        for _chunk in conversion.to_external(content, problems.append):
            pass
    except InputError as cause:
        problems += cause.problems
    for problem in problems:
        if problem.code in ("stored-not-utf8", "stored-line-ends"):
            hint = _("it bypassed the filter; run `i18npath git install`, then add it again")
            problem = attrs.evolve(problem, hint=hint)
        yield problem
