"""Names that Windows' file systems take, but that its programs stumble over. All are warnings."""

import re
from collections.abc import Callable, Iterator, Sequence

from i18npath.portability._profiles._folding import Folding
from i18npath.portability._profiles._profile import Profile, Unit
from i18npath.problems import Problem, _, visible, warning

# Windows makes a directory only if an 8.3 name would still fit in it.
_SHORT_NAME = 12
_ALIAS = re.compile(r"(?=[^.]{3,8}(?:\.|\Z))([^. ]+)~([1-9][0-9]*)(?:\.([^. ]{1,3}))?")
_IS_SHORT = re.compile(r"[^. +,;=\[\]]{1,8}(?:\.[^. +,;=\[\]]{1,3})?")
_PRINTER = re.compile(r"(?i)lpt0 *(?:\.|\Z)")


class WindowsDoubts:
    def __init__(self, profiles: Sequence[Profile], root_length: int) -> None:
        # The console's names are reserved by Windows itself, whatever the file system.
        profiles = [profile for profile in profiles if "CONIN$" in profile.reserved]
        self._targets = tuple(profile.name for profile in profiles)
        self._aliasing = tuple(each.name for each in profiles if each.folding is not Folding.EXFAT)
        self._root = root_length and root_length + 1
        sizes = [profile.max_path.size for profile in profiles if profile.max_path]
        self._longest = min(sizes, default=1 << 62)
        # A directory's path of this many bytes draws no warning.
        self.directory_room = self._longest - _SHORT_NAME - self._root

    def may_doubt(self, names: str) -> bool:
        """A quick look at many names, joined and in lower case."""
        return bool(self._targets) and ("~" in names or "lpt0" in names)

    def of_names(self, names: Sequence[str], path: Callable[[str], str]) -> Iterator[Problem]:
        if not self.may_doubt("/".join(names).lower()):
            return
        for name in filter(_PRINTER.match, names):
            message = _("Git for Windows refuses the name 'lpt0', with any extension")
            yield warning(
                "reserved-name", message, _("rename it"), path(name), targets=self._targets
            )
        if self._aliasing:
            yield from self._aliases(names, path)

    def of_directory(self, name: str, path: Callable[[str], str], above: int) -> Iterator[Problem]:
        """`above` counts the UTF-16 units before the name. Deeper levels are not reported."""
        before, limit = self._root + above, self._longest - _SHORT_NAME
        length = before + Unit.UTF16.measure(name)
        if limit < length <= self._longest and (before - 1 <= limit or not above):
            message = _(
                "the directory's path has {length} UTF-16 units; Windows makes up to {limit}"
            )
            message, hint = message.format(length=length, limit=limit), _("shorten the path")
            yield warning("long-path", message, hint, path(name), targets=self._targets)

    def _aliases(self, names: Sequence[str], path: Callable[[str], str]) -> Iterator[Problem]:
        aliases = list(filter(None, map(_ALIAS.fullmatch, names)))
        owners: dict[tuple[str, str], list[str]] = {}
        for name in sorted(names) if aliases else ():
            if not (name.isascii() and _IS_SHORT.fullmatch(name)):
                stem, extension = _basis(name)
                for length in {6, 5, 4}:  # A longer number takes room from the stem.
                    owners.setdefault((f"{length}{stem[:length]}", extension), []).append(name)
        for alias in aliases:
            number, extension = alias[2], (alias[3] or "").upper()
            found = owners.get((f"{7 - len(number)}{alias[1].upper()}", extension), [])
            if found and int(number) < len(found) + len(aliases):
                message = _(
                    "Windows may give '{name}' the short name '{alias}', which then opens it"
                )
                message = message.format(name=visible(found[0]), alias=visible(alias[0]))
                hint = _("rename '{alias}'").format(alias=visible(alias[0]))
                paths = sorted(map(path, (found[0], alias[0])))
                yield warning("short-name-alias", message, hint, *paths, targets=self._aliasing)


def _basis(name: str) -> tuple[str, str]:
    """Return the stem and the extension from which Windows makes a short name."""
    name = re.sub(r"[+,;=\[\]]", "_", re.sub(r"[^!-~]", "", name)).upper().lstrip(".")
    stem, dot, extension = name.rpartition(".")
    return (stem.replace(".", ""), extension[:3]) if dot else (name, "")
