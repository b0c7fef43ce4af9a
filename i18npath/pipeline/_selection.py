"""A scan narrowed to listed paths."""

from collections.abc import Collection, Sequence

from i18npath.paths._restrictions import join, parent
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, error


class Selection:
    """Keeps the listed paths, all that lies beneath them, and the directories above them."""

    def __init__(self, paths: Collection[str]) -> None:
        self._listed = frozenset(paths)
        self._unseen = set(paths) - {""}
        self._whole = {""} & self._listed
        self._above = {""}
        for path in paths:
            while (path := parent(path)) not in self._above:
                self._above.add(path)

    def keep(self, directory: str, names: Sequence[str], are_directories: bool) -> list[bool]:
        paths = [join(directory, name) for name in names]
        self._unseen.difference_update(paths)
        wanted = [directory in self._whole or path in self._listed for path in paths]
        if not are_directories:
            return wanted
        self._whole.update(path for path, whole in zip(paths, wanted, strict=True) if whole)
        return [path in self._whole or path in self._above for path in paths]

    def missing(self) -> list[Problem]:
        message = _("this path is listed, but is not in the tree")
        hint = _("give the path from the tree's root, with single slashes")
        return [error("listed-but-missing", message, hint, path) for path in self._unseen]
