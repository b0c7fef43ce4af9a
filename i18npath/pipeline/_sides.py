"""A manifest laid over the disk, and what the earlier ones say of each entry there."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from i18npath.contents import Conversion, external_form
from i18npath.manifest import Manifest
from i18npath.paths import NameConverter
from i18npath.pipeline._folders import Kind
from i18npath.pipeline._partial import Chosen
from i18npath.problems import Problem


class Found(NamedTuple):
    """What the disk has for a path. An alias answers to the path but is spelled otherwise."""

    location: bytes
    kind: Kind
    is_alias: bool = False
    is_half_renamed: bool = False


class Side(NamedTuple):
    """A manifest, each of its files' conversion, and those of its paths that are on disk."""

    manifest: Manifest
    names: NameConverter
    conversions: Mapping[str, Conversion]
    found: Mapping[str, Found]

    def files_on_disk(self) -> list[str]:
        files, readable = self.manifest.files, (Kind.FILE, Kind.LINK)
        return [
            path for path, found in self.found.items() if path in files and found.kind in readable
        ]

    def is_as(self, other: "Side", path: str) -> bool:
        """Say whether both have one content at this path, and write it in the same way."""
        has_same_id = self.manifest.files.get(path) == other.manifest.files.get(path)
        return has_same_id and self.way(path) == other.way(path)

    def confined(self, chosen: Chosen, without: Container[str]) -> "Side":
        found = {
            p: each for p, each in self.found.items() if chosen.reaches(p) and p not in without
        }
        return self._replace(manifest=chosen.part_of(self.manifest, without), found=found)

    def way(self, path: str) -> object:
        """Return a value that is equal for files which are written in the same way."""
        return self.manifest.is_link(path), external_form(self.conversions.get(path))


class Disk(Protocol):
    """Entries are told apart by location, as on some systems two paths lead to one."""

    bookkeeping: frozenset[str]
    """The names of the directories that tools keep for themselves."""

    unreadable: dict[str, Problem]
    """Why `matching` could not read a path."""

    def matching(self, side: Side, paths: Iterable[str]) -> set[str]:
        """Return those of the paths whose file on disk equals the side's entry."""

    def is_executable(self, found: Found) -> bool | None:
        """Answer for a file that `matching` has seen; `None` where there is no such bit."""

    def beneath(self, found: Found) -> Iterator[tuple[str, Found]]:
        """List all that a directory holds, by relative path, parents first."""


class Tracked(NamedTuple):
    """An entry on disk that the base, or a checkout interrupted since, knows.

    Where those disagree, so that nobody can tell what the disk should hold, a field is `None`.
    """

    path: str
    found: Found
    is_clean: bool
    is_file: bool
    spelling: str | None
    id: str | None
    way: object
    executable: bool | None


def tracked_entries(sides: Sequence[Side], disk: Disk) -> dict[bytes, Tracked]:
    """Judge by location. The base is the first side, and interrupted checkouts follow."""
    result: dict[bytes, Tracked] = {}
    for side in sides:
        manifest, clean = side.manifest, disk.matching(side, side.files_on_disk())
        for path, found in side.found.items():
            id = manifest.files.get(path)
            is_clean = path in clean if id else found.kind is Kind.DIRECTORY
            entry = Tracked(
                path,
                found,
                is_clean,
                id is not None,
                path,
                id,
                side.way(path),
                manifest.is_executable(path),
            )
            if found.location in result:
                entry = _merged(result[found.location], entry)
            elif side is not sides[0] and not is_clean:
                continue  # The checkout never got as far as replacing this.
            result[found.location] = entry
    return result


def _merged(old: Tracked, new: Tracked) -> Tracked:
    chosen = new if new.is_clean else old
    is_certain = old.is_clean != new.is_clean or (old.id, old.way) == (new.id, new.way)
    return chosen._replace(
        spelling=old.spelling if old.spelling == new.spelling else None,
        way=chosen.way if is_certain else None,
        executable=old.executable if old.executable == new.executable else None,
    )
