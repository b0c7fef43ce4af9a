"""A scan narrowed to listed paths."""

from collections.abc import Collection, Sequence

from i18npath.manifest import Manifest
from i18npath.paths import join, parent
from i18npath.problems import Problem, _, error, visible, warning


class Selection:
    """Keeps the listed paths, all that lies beneath them, and the directories above them."""

    def __init__(self, paths: Collection[str]) -> None:
        self._listed = frozenset(paths)
        self._unseen = set(paths) - {""}
        self._whole = {""} & self._listed
        self._above = {""}
        self._met: dict[str, str] = {}
        for path in paths:
            while (path := parent(path)) not in self._above:
                self._above.add(path)

    def keep(self, directory: str, names: Sequence[str], are_directories: bool) -> list[bool]:
        paths = [join(directory, name) for name in names]
        self._unseen.difference_update(paths)
        if self._unseen:
            self._met.update(zip(map(_loose, paths), paths, strict=True))
        wanted = [directory in self._whole or path in self._listed for path in paths]
        if not are_directories:
            return wanted
        self._whole.update(path for path, whole in zip(paths, wanted, strict=True) if whole)
        return [path in self._whole or path in self._above for path in paths]

    def problems(self, base: Manifest | None) -> list[Problem]:
        """A listed path that the base has, and the tree lacks, was deleted."""
        if not self._listed:
            message = _("the list of paths is empty, so the tree is too")
            return [warning("empty-list", message, _("check the command that made the list"))]
        message = _("this path is listed, but is not in the tree")
        missing = self._unseen.difference(base.files, base.directories) if base else self._unseen
        return [error("listed-but-missing", message, self._hint(path), path) for path in missing]

    def _hint(self, path: str) -> str:
        while path and _loose(path) not in self._met:
            path = parent(path)
        if path and (found := self._met[_loose(path)]) != path:
            hint = _("the tree has '{path}', which differs in letter case or in spaces")
            return hint.format(path=visible(found))
        return _("give the path from the tree's root, with single slashes")


def _loose(path: str) -> str:
    return path.strip().casefold()
