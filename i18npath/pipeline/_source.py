"""A tree that is not a directory on disk: an archive's, a revision's, or a host's own."""

from collections.abc import Iterable, Sequence
from typing import NoReturn, Protocol

import attrs

from i18npath.pipeline._content import Opener
from i18npath.pipeline._folders import Kind
from i18npath.problems import Problem


def _nothing_to_open() -> NoReturn:
    raise TypeError("the Entry of a file or a link needs `open`")


@attrs.frozen
class Entry:
    """One path of a source. `name` is bytes in the name charset, or text that is already decoded.

    `open` gives a binary file, perhaps more than once; a link's content is its target.
    """

    name: bytes | str = attrs.field(validator=attrs.validators.instance_of((bytes, str)))
    open: Opener = _nothing_to_open
    kind: Kind = attrs.field(default=Kind.FILE, converter=Kind, kw_only=True)
    executable: bool = attrs.field(default=False, kw_only=True)


@attrs.frozen(kw_only=True)
class Member(Entry):
    """An archive's entry. Its `notes` say what is wrong with it, unless it is left out.

    Contents are read in the order of their `position`, since some archives cannot go back cheaply.
    Without `has_path`, the name is only something to show. `known_id` is that of the content as it
    is, and `dots` counts the `./` that the name started with.
    """

    notes: tuple[Problem, ...] = ()
    has_path: bool = True
    position: int = 0
    known_id: str | None = None
    dots: int = 0

    def findings(self, *, for_widget: bool) -> Iterable[Problem]:
        """Return the notes as `check` reports them, with other programs that unpack in mind."""
        return self.notes


class MemberSource:
    """A source whose `entries` refuses to list a faulty member, which a scan may yet leave out."""

    _members: Sequence[Member]


class Source(Protocol):
    def entries(self) -> Iterable[Entry]:
        """List the entries in any order; only empty directories need one of their own."""
