"""Checking that blobs are in the internal form, whoever stored them."""

import contextlib
import functools
from collections.abc import Callable, Iterator

import attrs

from i18npath.attributes._rules import MAX_FILE_BYTES
from i18npath.charsets._charset import UTF_8, Charset
from i18npath.charsets._environment import Environment
from i18npath.contents._conversion import NO_CONVERSION, Conversion
from i18npath.contents._evidence import likeness, telling, words
from i18npath.pipeline._content import Chunks, head
from i18npath.problems._errors import InputError
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, located
from i18npath.vcs._git._judging import MOST_SAMPLED, REMEDIES
from i18npath.vcs._git._readings import Readings
from i18npath.vcs._git._repository import FILE_MODES, Repository
from i18npath.vcs._git._rules import RULES_PATH, Rules
from i18npath.vcs._git_revision import Blobs, index_entries, tree_entries
from i18npath.vcs._remedies import unsure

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

        def content(id: bytes) -> Chunks:
            return Chunks(functools.partial(blobs.open, id))

        def rules_of(tree: Files) -> Rules:
            data = head(content(tree[RULES_PATH]), MAX_FILE_BYTES) if RULES_PATH in tree else b""
            return Rules(data, environment)

        rules, old = rules_of(files), rules_of(before)
        is_new = not rules.same_as(old)
        problems, unruled = [], {}
        for path, id in files.items():
            if before.get(path) == id and not (is_new and old.named(path) != rules.named(path)):
                continue
            if conversion := rules.named(path):
                problems += located(_faults(conversion, content(id)), rules.name(path))
            elif path != RULES_PATH:
                unruled[path] = content(id)
        gone = {path: id for path, id in before.items() if path not in files}
        problems += _carried_out(repository, unruled, gone, old, content)
        return [*(rules.errors if is_new else ()), *problems]


def _carried_out(
    repository: Repository,
    unruled: dict[bytes, Chunks],
    gone: Files,
    old: Rules,
    content: Callable[[bytes], Chunks],
) -> Iterator[Problem]:
    """Find the files that moved to where git runs no filter, and so were stored as on disk."""
    sources: dict[Charset, set[bytes]] = {}
    for path, id in gone.items() if unruled else ():
        if (form := old.named(path)) and form.charset and form.charset != UTF_8:
            sources.setdefault(form.charset, set()).add(id)
    for charset, ids in sources.items():
        known = telling(word for id in sorted(ids)[:MOST_SAMPLED] for word in words(content(id)))
        accepted = repository.state().accepted
        for path, raw in unruled.items():
            readings = Readings(raw, repository.git_dir, repository.hash_name)
            stored = readings.under(NO_CONVERSION).id
            if stored in ids or stored == accepted.get(path):
                continue
            score = likeness(raw, known)[0]
            found = readings.as_charset(charset)
            if any(each.id in ids or likeness(each.content, known)[0] > score for each in found):
                problem = unsure([charset], NO_CONVERSION, REMEDIES)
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
            problem = attrs.evolve(problem, hint=hint.format(accept=REMEDIES.accept))
        yield problem


def _is_escaped(conversion: Conversion, content: Chunks) -> bool:
    """The external form of ISO-2022 is valid UTF-8; only its escapes give it away."""
    is_stateful = conversion.charset is not None and "2022" in conversion.charset.name
    return is_stateful and all(chunk.isascii() for chunk in content)
