"""One directory's names, answering as its file system would."""

from collections.abc import Iterable, Iterator

from i18npath.paths import component_problems
from i18npath.portability._check._names import name_problems
from i18npath.portability._profiles._profile import Profile
from i18npath.portability._profiles._targets import lookup_profile
from i18npath.problems import InputError, _, error, strings


class Listing:
    """A cache of a remote directory, which need not ask the server whether a name exists.

    `names` are taken as the server lists them. Two that the profile takes for one raise
    `InputError`, since the profile cannot then be the server's.
    """

    def __init__(self, profile: Profile | str, names: Iterable[str] = ()) -> None:
        self._profile = lookup_profile(profile) if isinstance(profile, str) else profile
        self._names: dict[str, str] = {}
        for name in strings(names, "names"):
            if self._names.setdefault(self._profile.key(name), name) != name:
                raise self._taken(name)

    @property
    def profile(self) -> Profile:
        return self._profile

    def lookup(self, name: str) -> str | None:
        """Return the entry that opening `name` would reach, as it is listed."""
        return self._names.get(self._profile.key(name))

    def create(self, name: str, *, exist_ok: bool = False, is_directory: bool = False) -> str:
        """Add an entry and return it as it will be listed.

        A name that is refused raises `InputError`. So does one that is taken, unless `exist_ok`,
        which returns the entry that has it.
        """
        existing = self.lookup(name)
        if existing is None:
            return self._add(name, self._admitted(name, is_directory))
        if not exist_ok:
            raise self._taken(name)
        return existing

    def remove(self, name: str) -> str:
        """Remove the entry that `name` reaches and return it, or raise `KeyError`."""
        if name not in self:
            raise KeyError(name)
        return self._names.pop(self._profile.key(name))

    def rename(self, old: str, new: str, *, is_directory: bool = False) -> str:
        """Respell or move an entry, never over another, and return it as it will be listed."""
        source = self.lookup(old)
        if source is None:
            raise KeyError(old)
        if self.lookup(new) not in (None, source):
            raise self._taken(new)
        stored = self._admitted(new, is_directory)
        self.remove(old)
        return self._add(new, stored)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.lookup(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def __len__(self) -> int:
        return len(self._names)

    def _add(self, name: str, stored: str) -> str:
        self._names[self._profile.key(name)] = stored
        return stored

    def _admitted(self, name: str, is_directory: bool) -> str:
        problems = component_problems(name, name) or list(
            name_problems(name, name, [self._profile], is_directory=is_directory, is_top=True)
        )
        if problems:
            raise InputError(*problems)
        return self._profile.stored(name)

    def _taken(self, name: str) -> InputError:
        target = self._profile.name
        message = _("these files have one name on {targets}").format(targets=target)
        paths = self._names[self._profile.key(name)], name
        hint = _("rename or remove all but one of them")
        return InputError(error("name-collision", message, hint, *paths, targets=(target,)))
