"""Merging with commits from before the rules: all three sides are brought into one form.

`merge.renormalize` makes git pass each side through the filter, and still merge them itself.
"""

import codecs
import functools
import re
from collections.abc import Iterable, Sequence

import attrs

from i18npath._evidence import (
    Text,
    closest_reading,
    is_internal,
    normalized,
    partial_conversions,
    text_of,
    was_converted,
    written,
)
from i18npath.charsets import Charset, Utf8Probe, lookup_charset
from i18npath.contents import Conversion, charset_of, is_recoded
from i18npath.problems import InputError, Report, _, discard, warning
from i18npath.vcs._applied import RULES_PATH, TreeRules, WorkingFiles
from i18npath.vcs._git._routing import rules_elsewhere
from i18npath.vcs._git._running import merged_heads
from i18npath.vcs._git._work_tree import GitWorkTree

_MARKED = lookup_charset("UTF-8-BOM")


class Merge:
    def __init__(self, tree: GitWorkTree, files: WorkingFiles, report: Report = discard) -> None:
        self._tree, self._files, self._report = tree, files, report
        self._heads = merged_heads()  # A rebase has none, and checks its base out first.
        self._chosen: dict[bytes, Conversion] = {}
        self._warned: set[bytes] = set()
        self._moved: dict[bytes, Conversion | None] = {}
        # Under a new name, the side before is all that tells an unconverted one's charset.
        self._converted: dict[bytes, Iterable[bytes]] = {}

    def side(
        self,
        path: bytes,
        stored: Iterable[bytes],
        ours: Sequence[Text],
        *,
        is_carried: bool = False,
    ) -> Iterable[bytes]:
        """Return one side in the form that the result must have. `ours` is the present version.

        Raise `InputError` if there is no such form. `is_carried` says that `switch -m` is merging
        an edit, and will write the result by the applied rules.
        """
        versions = [text.chunks for text in ours]
        coming = (rules.named(path) for rules in self._incoming)
        rule = self._files.wanted.named(path) or next(filter(None, coming), None)
        rule = rule or (self._files.applied.named(path) if is_carried else None)
        if rule is None and not ours:
            rule = self._rule_of_moved(path, stored)
        if rule is None:
            return self._taken_back(path, stored, versions)
        if not was_converted(stored, rule):
            versions += (*self._theirs(path), self._converted.get(path, ()))
            rule = self._rule_of(path, stored, rule, versions)
        elif self.has_old_mark(path, stored, rule, versions):
            rule = attrs.evolve(rule, charset=_MARKED)
        elif not ours:
            self._converted = {path: stored}
        return normalized(stored, rule, self._files.keep)

    def form_of(self, path: bytes, blob: Iterable[bytes], text: Iterable[bytes]) -> Conversion:
        """Find how a blob on a branch without rules is written. `text` is a later version."""
        rule = self.adopting.named(path) or self._files.applied.conversion(path)
        if not was_converted(blob, rule):
            rule = self._rule_of(path, blob, rule, [text])
        keep = self._files.keep
        own, id = normalized(blob, rule, keep), text_of(blob).id
        ways = partial_conversions(rule)
        return next((way for way in ways if text_of(written(own, way, keep)[0]).id == id), rule)

    def has_old_mark(
        self, path: bytes, stored: Iterable[bytes], rule: Conversion, ours: list[Iterable[bytes]]
    ) -> bool:
        """An unconverted file in UTF-8-BOM passes for converted under any other rule.

        Only where the charset could hold the mark as text does that need more proof.
        """
        marked = Conversion(_MARKED)
        if not is_recoded(rule) or was_converted(stored, marked) or _MARKED not in self._charsets:
            return False
        if written([codecs.BOM_UTF8], rule)[1] or self.adopting.conversion(path).charset == _MARKED:
            return True
        return bool(ours) and all(was_converted(each, marked) for each in ours)

    def _rule_of_moved(self, path: bytes, stored: Iterable[bytes]) -> Conversion | None:
        """Under a new name there is no version of ours to go by, so the first side decides.

        That is the ancestor. If it was converted, the result can only be UTF-8.
        """
        if path not in self._moved:
            is_converted = Utf8Probe.of(stored).is_utf8
            self._moved[path] = self._elsewhere.named(path) if is_converted else None
        return self._moved[path]

    def _taken_back(
        self, path: bytes, stored: Iterable[bytes], ours: list[Iterable[bytes]]
    ) -> Iterable[bytes]:
        """A change is taken to a branch without rules, whose file must stay in its charset."""
        rule = self._files.applied.named(path) or self._elsewhere.named(path)
        if not (rule and ours):
            return stored
        rule = self.adopting.named(path) or rule
        if is_internal(ours[0], rule):
            return stored
        name = self._files.applied.name(path)
        if charset_of(rule).name.startswith(("UTF-16", "UTF-32")):
            return self._as_text(path, stored, rule, name)
        if not is_internal(stored, rule):
            return stored
        if not was_converted(ours[0], rule):
            rule = self._rule_of(path, ours[0], rule, [stored])
        chunks, reason = written(stored, rule, self._files.keep)
        if reason:
            hint = _("this branch has no .mt-attrs; first merge the commit that adds it")
            raise InputError(attrs.evolve(reason, hint=hint, paths=(name,)))
        return chunks

    def _as_text(
        self, path: bytes, stored: Iterable[bytes], rule: Conversion, name: str
    ) -> Iterable[bytes]:
        """Git cannot merge UTF-16, and would keep only our side."""
        if path not in self._warned:
            self._warned.add(path)
            message = _("git cannot merge {charset}, so the file was merged as UTF-8")
            hint = _("this branch has no .mt-attrs; save the file as {charset} again")
            fields = {"charset": charset_of(rule).name}
            self._report(
                warning("merged-as-utf8", message.format(**fields), hint.format(**fields), name)
            )
        return normalized(stored, rule, self._files.keep)

    def _rule_of(
        self, path: bytes, raw: Iterable[bytes], rule: Conversion, versions: list[Iterable[bytes]]
    ) -> Conversion:
        """The file may have been moved, or its rule changed, since it was adopted."""
        likely = (self._chosen.get(path), self.adopting.named(path), rule)
        charsets = [each.charset for each in likely if each and each.charset]
        self._chosen[path] = closest_reading(raw, rule, [*charsets, *self._charsets], versions)
        return self._chosen[path]

    def _theirs(self, path: bytes) -> list[Iterable[bytes]]:
        starts = (self._tree.blobs.start_of(head + b":" + path, 1 << 20) for head in self._heads)
        return [[start] for start in starts if start]

    @functools.cached_property
    def _incoming(self) -> list[TreeRules]:
        """The rules that the result will have, if the work tree has none yet."""
        heads, done = list(self._heads), self._tree.repository.git_dir / "rebase-merge/done"
        # A rebase may be replaying the very commit that adds them.
        if done.exists() and (picks := re.findall(rb"(?m)^\w+ (\w+) ", done.read_bytes())):
            is_first = not self._tree.rules_of(picks[-1] + b"^").stanzas
            heads += picks[-1:] if is_first else []
        return [self._tree.rules_of(head) for head in heads]

    @functools.cached_property
    def adopting(self) -> TreeRules:
        """The first rules of all, under which adoption took the files as they were."""
        command = ("log", "--format=%H", "--diff-filter=A", "--no-follow", "--no-show-signature")
        for tips in ([b"HEAD", *self._heads], [b"--branches", b"--remotes"]):
            if said := self._tree.repository.git(*command, *tips, "--", RULES_PATH):
                return self._tree.rules_of(said.split()[-1])
        return self._files.wanted

    @functools.cached_property
    def _charsets(self) -> list[Charset]:
        versions = (self.adopting, *self._incoming)
        found = self._files.charsets.union(*(rules.charsets for rules in versions))
        return sorted(found, key=lambda charset: charset.name)

    @functools.cached_property
    def _elsewhere(self) -> TreeRules:
        return rules_elsewhere(self._tree.repository)
