"""The files of a tree, each with its rule."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from i18npath._operations._init._syntax import Destination
from i18npath._operations._local_tree import LocalTree
from i18npath.attributes import GITATTRIBUTES, MT_ATTRS, Attribute, Attributes
from i18npath.contents import Conversion
from i18npath.manifest import given_attributes
from i18npath.paths import basename, composed, raw_text
from i18npath.pipeline import Settings, list_tree
from i18npath.portability import Spelling
from i18npath.problems import OperationError, _, has_errors, os_problem, warning
from i18npath.worktree import read_plain_file, require_name_charset


class RuledFile(NamedTuple):
    """A regular file and its rule. One that is not `is_chosen` has to stay as it is.

    `is_guessed` says that the rule's charset is only what `init` detected.
    """

    location: bytes
    path: str
    size: int
    conversion: Conversion
    attributes: dict[str, Attribute]
    is_chosen: bool
    is_guessed: bool

    def says(self, key: str, *values: str) -> bool:
        return key in self.attributes and self.attributes[key].value.strip().lower() in values

    @property
    def keeps_line_ends(self) -> bool:
        is_off = self.says("text", "false", "unset") or self.says("lineconv", "false")
        return is_off and self.conversion.lineend is None


class RuledTree:
    """Excluded files are listed too, since a rule that they share with others must stay true."""

    def __init__(self, tree: LocalTree, settings: Settings) -> None:
        directory, state = tree.directory, tree.state
        require_name_charset(settings)
        self._directory, self._settings = directory, settings
        base = state.base_with_attributes if state else None
        self._given = given_attributes(base) if base else settings.attributes
        listed, problems = list_tree(directory, settings)
        self.problems = list(problems)
        chosen = set(listed) - set(self._in_other_trees(listed))
        if settings.exclude or settings.only is not None:
            listed = list_tree(directory, settings._replace(exclude=(), only=None)).paths
        spelling = Spelling(settings.environment.name_charset, reencode=False)
        sizes = dict(self._sizes(sorted({*listed, *chosen})))
        paths = {
            at: "/".join(composed(spelling.read(raw)[0]) for raw in at.split(b"/")) for at in sizes
        }
        self.rule_files = {
            path: (at, read_plain_file(directory, at) or b"")
            for at, path in paths.items()
            if is_rule_file(path)
        }
        rules = self.rules({path: data for path, (_at, data) in self.rule_files.items()}.get)
        written = [
            Destination(path, data)
            for path, (_at, data) in self.rule_files.items()
            if "/" not in path
        ]
        self.files = []
        for at, path in paths.items():
            if path != MT_ATTRS:
                rule, found = rules.conversion(path), rules.explain(path)
                is_guessed = any(each.has_guessed(found, rule) for each in written)
                keyed = {each.key: each for each in found}
                self.files.append(
                    RuledFile(at, path, sizes[at], rule, keyed, at in chosen, is_guessed)
                )
        if has_errors(rules.problems):
            raise OperationError(*rules.problems)

    def rules(self, read: Callable[[str], bytes | None]) -> Attributes:
        environment, outside = self._settings.environment, self._settings.outside
        return Attributes(read, environment, given=self._given, outside=outside)

    def _sizes(self, listed: Iterable[bytes]) -> Iterator[tuple[bytes, int]]:
        """Yield the regular files."""
        for at in listed:
            try:
                status = os.lstat(self._directory.path(at))
            except OSError as cause:
                self.problems.append(os_problem(cause, raw_text(at)))
                continue
            if stat.S_ISREG(status.st_mode):
                yield at, status.st_size

    def _in_other_trees(self, listed: Iterable[bytes]) -> Iterator[bytes]:
        """A repository or a tree inside this one has rules of its own."""
        top = None
        for at in sorted(listed):
            if at.endswith(b"/") and not (top and at.startswith(top)):
                markers = (self._directory.path(at + name) for name in (b".git", b".mt-attrs"))
                if any(map(os.path.lexists, markers)):
                    top = at
                    message = _("this is a tree of its own, so it is left alone")
                    hint = _("run `i18npath convert` on it separately")
                    self.problems.append(warning("not-converted", message, hint, os.fsdecode(at)))
            elif top and at.startswith(top):
                yield at


def is_rule_file(path: str | None) -> bool:
    return path == MT_ATTRS or basename(path or "") == GITATTRIBUTES
