"""The check of what the next commit would store."""

import codecs
import functools
from collections.abc import Iterator

import attrs

from i18npath._evidence import Readings, likeness, telling, words
from i18npath.charsets import Charset
from i18npath.contents import NO_CONVERSION, charset_of, is_recoded
from i18npath.problems import Problem, _, as_warning, located
from i18npath.vcs._applied import (
    MOST_SAMPLED,
    RULES_PATH,
    TreeRules,
    Utf8Files,
    WorkingFiles,
    load_applied,
)
from i18npath.vcs._disk import kept
from i18npath.vcs._git._commits import Change, split_changes
from i18npath.vcs._git._hooks import is_replaying
from i18npath.vcs._git._merging import Merge
from i18npath.vcs._git._repository import Repository
from i18npath.vcs._git._running import listed
from i18npath.vcs._git._shortcuts import is_unfinished, note_unfinished, unsettle
from i18npath.vcs._git._stored import Files, brought_in, changed_only, files_of
from i18npath.vcs._git._work_tree import GitWorkTree, rules_file
from i18npath.vcs._remedies import GIT, unsure


def staged_problems(repository: Repository) -> list[Problem]:
    """Git applies `.gitattributes` itself, so only `.mt-attrs` can have been bypassed."""
    command = ("diff-index", "--cached", "-z", "--no-renames")
    said = repository.git(*command, "HEAD", "--", allow=[128])
    has_head = bool(said or repository.resolve("HEAD"))
    if not has_head:
        said = repository.git(*command, repository.git("hash-object", "-ttree", "--stdin").strip())
    changes, removed = split_changes(listed(said))
    as_utf8 = Utf8Files(repository.directory).paths()
    accepted = load_applied(repository.directory).accepted
    if as_utf8 or accepted or (changes and removed):  # The sync after the commit may have work.
        unsettle(repository.directory)
    with GitWorkTree(repository) as tree:
        rules = old = TreeRules(rules_file(tree.blobs, b""), repository.environment())
        version, parents = changed_only(rules, changes)
        changed = version[1]
        if any(change.path == RULES_PATH for change in (*changes, *removed)):
            old = TreeRules(rules_file(tree.blobs, b"HEAD"), rules.environment)
            version = rules, {path: sides[0][2] for path, sides in tree.index.items()}
            parents = [(old, files_of("HEAD", repository))] if has_head else []
        problems = brought_in(tree.blobs, version, parents)
        if has_head and is_replaying(repository):  # To refuse would strand the command.
            is_raw = bool(problems) or _takes_in_a_mark(tree, rules, changes)
            if is_raw or is_unfinished(repository.directory):
                names = ("HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD") if is_raw else ()
                ids = list(filter(None, map(repository.resolve, names)))
                staged = repository.git("write-tree", allow=[128]).strip()
                note_unfinished(repository.directory, staged, ids)
            return []
        let_in = set(map(rules.name, as_utf8))
        unruled = {
            path: id
            for path, id in changed.items()
            if path != RULES_PATH and not rules.named(path) and id != accepted.get(path)
        }
        return [
            *(as_warning(each) if let_in.intersection(each.paths) else each for each in problems),
            *_carried_out(tree, unruled, removed, old),
        ]


def _takes_in_a_mark(tree: GitWorkTree, rules: TreeRules, changes: list[Change]) -> bool:
    """Under UTF-16LE an old file's byte order mark is valid text, and so is found as no fault."""

    def is_marked(id: bytes) -> bool:
        return (tree.blobs.start_of(id, 3) or b"").startswith(codecs.BOM_UTF8)

    marked = [
        (change, rule)
        for change in changes
        if (rule := rules.named(change.path)) and is_recoded(rule) and is_marked(change.id)
        if not any(map(is_marked, change.before))
    ]
    if not marked:
        return False
    merge = Merge(tree, WorkingFiles(tree, tree.wanted()))
    return any(
        merge.has_old_mark(each.path, tree.blobs.chunks(each.id), rule, []) for each, rule in marked
    )


def _carried_out(
    tree: GitWorkTree, unruled: Files, removed: list[Change], old: TreeRules
) -> Iterator[Problem]:
    """Find the files that moved to where git runs no filter, and so were stored as on disk."""
    sources: dict[Charset, set[bytes]] = {}
    for change in removed if unruled else ():
        if is_recoded(rule := old.conversion(change.path)):
            sources.setdefault(charset_of(rule), set()).update(change.before)
    keep = functools.partial(kept, directory=tree.repository.git_dir)
    for charset, ids in sources.items():
        sample = map(tree.blobs.chunks, sorted(ids)[:MOST_SAMPLED])
        known = telling(word for blob in sample for word in words(blob))
        for path in (path for path, id in unruled.items() if id not in ids):
            readings = Readings(tree.blobs.chunks(unruled[path]), keep, tree.hash_name)
            score = likeness(readings.content, known)[0]
            found = map(readings.under, readings.ways(charset))
            if any(each.id in ids or likeness(each.chunks, known)[0] > score for each in found):
                problem = unsure([charset], NO_CONVERSION, GIT)
                hint = _("{remedy}; then add it again").format(remedy=problem.hint)
                yield from located([attrs.evolve(problem, hint=hint)], old.name(path))
