"""Merging with commits from before the rules: all three sides are brought into one form.

`merge.renormalize` makes git pass each side through the filter, and still merge them itself.
"""

import functools
import os
from collections.abc import Iterable

from i18npath._evidence._judge import (
    closest_reading,
    is_internal,
    normalized,
    was_converted,
    written,
)
from i18npath.charsets import Charset
from i18npath.vcs._applied import RULES_PATH, TreeRules, WorkingFiles
from i18npath.vcs._git._routing import rules_elsewhere
from i18npath.vcs._git._work_tree import GitWorkTree


class Merge:
    def __init__(self, tree: GitWorkTree, files: WorkingFiles) -> None:
        self._tree, self._files, self._environment = tree, files, files.wanted.environment
        # `git merge` names the commits that it brings in; a rebase checks its base out first.
        names = (name.removeprefix("GITHEAD_") for name in os.environ if "GITHEAD_" in name)
        self._heads = [name.encode() for name in names if name.isalnum()]
        self._chosen: dict[bytes, Charset | None] = {}

    def side(self, path: bytes, stored: Iterable[bytes]) -> Iterable[bytes]:
        for rules in (self._files.wanted, *self._incoming):
            if (rule := rules.named(path)) is None:
                continue
            if was_converted(stored, rule):
                return normalized(stored, rule, self._files.keep)
            # The file may have been moved, or its rule changed, since it was adopted.
            first = self._adopting.named(path)
            likely = [self._chosen.get(path), first.charset if first else None, rule.charset]
            charsets = [*filter(None, likely), *self._charsets]
            way = closest_reading(stored, rule, charsets, self._others(path))
            self._chosen[path] = way.charset
            return normalized(stored, way, self._files.keep)
        return self._as_on_this_branch(path, stored)

    def _as_on_this_branch(self, path: bytes, stored: Iterable[bytes]) -> Iterable[bytes]:
        """A change is picked back onto a branch without rules, whose file must stay as it is."""
        rule = self._elsewhere.named(path)
        ours = [text.chunks for text in self._tree.stored(path)]
        if not (rule and ours and is_internal(stored, rule)) or is_internal(ours[0], rule):
            return stored
        return written(stored, rule, self._files.keep)[0]

    def _others(self, path: bytes) -> list[Iterable[bytes]]:
        heads = (self._tree.blobs.start_of(head + b":" + path, 1 << 20) for head in self._heads)
        return [*(text.chunks for text in self._tree.stored(path)), *([h] for h in heads if h)]

    @functools.cached_property
    def _incoming(self) -> list[TreeRules]:
        return [self._tree.rules_of(head, self._environment) for head in self._heads]

    @functools.cached_property
    def _adopting(self) -> TreeRules:
        command = ("log", "--format=%H", "--diff-filter=A", "--no-follow", "--no-show-signature")
        said = self._tree.repository.git(*command, "HEAD", *self._heads, "--", RULES_PATH)
        return self._tree.rules_of(said.split()[-1] if said else b"HEAD", self._environment)

    @functools.cached_property
    def _charsets(self) -> list[Charset]:
        versions = (self._adopting, *self._incoming)
        found = self._files.charsets.union(*(rules.charsets for rules in versions))
        return sorted(found, key=lambda charset: charset.name)

    @functools.cached_property
    def _elsewhere(self) -> TreeRules:
        return rules_elsewhere(self._tree.repository, self._environment)
