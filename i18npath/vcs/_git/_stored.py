"""Checking that blobs are in the internal form, whoever stored them."""

import contextlib
from collections.abc import Iterator

import attrs

from i18npath.attributes import MAX_FILE_BYTES
from i18npath.charsets import Charset, Environment
from i18npath.contents import (
    NO_CONVERSION,
    Conversion,
    charset_of,
    is_recoded,
    likeness,
    telling,
    words,
)
from i18npath.pipeline import Chunks, head
from i18npath.problems import InputError, Problem, _, located
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._readings import Readings
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._rules import RULES_PATH, Rules
from i18npath.vcs._git._tracked import MOST_SAMPLED
from i18npath.vcs._git_revision import FILE_MODES, index_entries, tree_entries
from i18npath.vcs._remedies import GIT, unsure

Files = dict[bytes, bytes]


def revision_problems(repository: Repository, rev: str, environment: Environment) -> list[Problem]:
    return _problems(repository, _files(repository, rev), {}, environment)


def staged_problems(repository: Repository, environment: Environment) -> list[Problem]:
    """Check what the next commit changes; older faults do not hold up other work."""
    entries = index_entries(repository.root)
    staged = {path: id for mode, id, _stage, path in entries if mode in FILE_MODES}
    has_head = repository.git("rev-parse", "--verify", "--quiet", "HEAD", allow=[1])
    before = _files(repository, "HEAD") if has_head else {}
    if RULES_PATH not in staged and RULES_PATH not in before:
        return []
    return _problems(repository, staged, before, environment)


def _files(repository: Repository, rev: str) -> Files:
    return {path: id for mode, id, path in tree_entries(rev, repository.root) if mode in FILE_MODES}


def _problems(
    repository: Repository, files: Files, before: Files, environment: Environment
) -> list[Problem]:
    with contextlib.closing(Blobs(repository.root)) as blobs:
        rules, old = (_rules_of(tree, blobs, environment) for tree in (files, before))
        is_new = not rules.same_as(old)
        problems, unruled = [], {}
        for path, id in files.items():
            if before.get(path) == id and not (is_new and old.named(path) != rules.named(path)):
                continue
            if conversion := rules.named(path):
                problems += located(_faults(conversion, blobs.chunks(id)), rules.name(path))
            elif path != RULES_PATH:
                unruled[path] = blobs.chunks(id)
        gone = {path: id for path, id in before.items() if path not in files}
        problems += _carried_out(repository, unruled, gone, old, blobs)
        return [*(rules.errors if is_new else ()), *problems]


def _rules_of(tree: Files, blobs: Blobs, environment: Environment) -> Rules:
    data = head(blobs.chunks(tree[RULES_PATH]), MAX_FILE_BYTES) if RULES_PATH in tree else b""
    return Rules(data, environment)


def _carried_out(
    repository: Repository,
    unruled: dict[bytes, Chunks],
    gone: Files,
    old: Rules,
    blobs: Blobs,
) -> Iterator[Problem]:
    """Find the files that moved to where git runs no filter, and so were stored as on disk."""
    sources: dict[Charset, set[bytes]] = {}
    for path, id in gone.items() if unruled else ():
        if (form := old.named(path)) and is_recoded(form):
            sources.setdefault(charset_of(form), set()).add(id)
    for charset, ids in sources.items():
        sample = map(blobs.chunks, sorted(ids)[:MOST_SAMPLED])
        known = telling(word for blob in sample for word in words(blob))
        accepted = repository.state().accepted
        for path, raw in unruled.items():
            readings = Readings(raw, repository.git_dir, repository.hash_name)
            stored = readings.under(NO_CONVERSION).id
            if stored in ids or stored == accepted.get(path):
                continue
            score = likeness(raw, known)[0]
            found = readings.as_charset(charset)
            if any(each.id in ids or likeness(each.content, known)[0] > score for each in found):
                problem = unsure([charset], NO_CONVERSION, GIT)
                hint = _("{remedy}; then add it again").format(remedy=problem.hint)
                yield from located([attrs.evolve(problem, hint=hint)], old.name(path))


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
        elif problem.code == "unencodable-content" and _is_escaped(conversion, content):
            hint = _("it bypassed the filter; run `{accept}`, then add it again")
            problem = attrs.evolve(problem, hint=hint.format(accept=GIT.accept))
        yield problem


def _is_escaped(conversion: Conversion, content: Chunks) -> bool:
    """The external form of ISO-2022 is valid UTF-8; only its escapes give it away."""
    is_stateful = conversion.charset is not None and "2022" in conversion.charset.name
    return is_stateful and all(chunk.isascii() for chunk in content)
