"""Merging with commits from before the rules: all three sides are brought into one form.

`merge.renormalize` makes git pass each side through the filter, and still merge them itself.
"""

import functools
import os
from collections.abc import Iterable, Sequence

from i18npath._evidence._judge import (
    Text,
    closest_reading,
    is_internal,
    normalized,
    was_converted,
    written,
)
from i18npath.charsets import Charset
from i18npath.contents import Conversion
from i18npath.problems import Report, _, warning
from i18npath.vcs._applied import RULES_PATH, TreeRules, WorkingFiles
from i18npath.vcs._git._routing import rules_elsewhere
from i18npath.vcs._git._work_tree import GitWorkTree


class Merge:
    def __init__(self, tree: GitWorkTree, files: WorkingFiles) -> None:
        self._tree, self._files, self._environment = tree, files, files.wanted.environment
        # `git merge` names the commits that it brings in; a rebase checks its base out first.
        names = (name.removeprefix("GITHEAD_") for name in os.environ if "GITHEAD_" in name)
        self._heads = [name.encode() for name in names if name.isalnum()]
        self._chosen: dict[bytes, Conversion] = {}

    def side(
        self, path: bytes, stored: Iterable[bytes], ours: Sequence[Text], report: Report
    ) -> Iterable[bytes]:
        """Return one side in the form that the result must have. `ours` is the present version."""
        versions = [text.chunks for text in ours]
        for rules in (self._files.wanted, *self._incoming):
            if rule := rules.named(path):
                if not was_converted(stored, rule):
                    rule = self._rule_of(path, stored, rule, [*versions, *self._theirs(path)])
                return normalized(stored, rule, self._files.keep)
        # A change is taken back to a branch without rules, whose file must stay as it is.
        rule = self._files.applied.named(path) or self._elsewhere.named(path)
        if not (rule and ours and is_internal(stored, rule)):
            return stored
        rule = self._adopting.named(path) or rule
        if is_internal(versions[0], rule):
            return stored
        if not was_converted(versions[0], rule):
            rule = self._rule_of(path, versions[0], rule, [stored])
        chunks, reason = written(stored, rule, self._files.keep)
        if reason:
            message = _("{reason}, and so the merged file may have lines in UTF-8")
            hint = _("check the file, or merge the commit that adds .mt-attrs first")
            name = self._files.applied.name(path)
            report(warning("merged-as-utf8", message.format(reason=reason.message), hint, name))
        return chunks

    def _rule_of(
        self, path: bytes, raw: Iterable[bytes], rule: Conversion, versions: list[Iterable[bytes]]
    ) -> Conversion:
        """The file may have been moved, or its rule changed, since it was adopted."""
        likely = (self._chosen.get(path), self._adopting.named(path), rule)
        charsets = [each.charset for each in likely if each and each.charset]
        self._chosen[path] = closest_reading(raw, rule, [*charsets, *self._charsets], versions)
        return self._chosen[path]

    def _theirs(self, path: bytes) -> list[Iterable[bytes]]:
        starts = (self._tree.blobs.start_of(head + b":" + path, 1 << 20) for head in self._heads)
        return [[start] for start in starts if start]

    @functools.cached_property
    def _incoming(self) -> list[TreeRules]:
        return [self._tree.rules_of(head, self._environment) for head in self._heads]

    @functools.cached_property
    def _adopting(self) -> TreeRules:
        """The first rules of all, under which adoption took the files as they were."""
        command = ("log", "--format=%H", "--diff-filter=A", "--no-follow", "--no-show-signature")
        for tips in ([b"HEAD", *self._heads], [b"--branches", b"--remotes"]):
            if said := self._tree.repository.git(*command, *tips, "--", RULES_PATH):
                return self._tree.rules_of(said.split()[-1], self._environment)
        return self._files.wanted

    @functools.cached_property
    def _charsets(self) -> list[Charset]:
        versions = (self._adopting, *self._incoming)
        found = self._files.charsets.union(*(rules.charsets for rules in versions))
        return sorted(found, key=lambda charset: charset.name)

    @functools.cached_property
    def _elsewhere(self) -> TreeRules:
        return rules_elsewhere(self._tree.repository, self._environment)
