"""The tree that a plan is worked out on: each entry with its old name and its newest."""

from collections.abc import Collection, Iterable

from i18npath.charsets import UTF_8, Charset, codec_of
from i18npath.paths import BOOKKEEPING
from i18npath.portability._plan._names import NamePlace
from i18npath.portability._profiles._profile import Limit
from i18npath.problems import InputError


class Spelling:
    """Reads names in a charset. With `reencode` it writes UTF-8, and reads that if it can.

    The names in `legacy` are in the charset even though they are valid UTF-8.
    """

    def __init__(self, charset: Charset, *, reencode: bool, legacy: Collection[bytes] = ()) -> None:
        self._legacy = legacy
        self._charset = charset
        self._extends_ascii = codec_of(charset).extends_ascii
        self.reencodes = reencode
        self.written = UTF_8 if reencode else charset

    def read(self, raw: bytes) -> tuple[str, Charset | None]:
        """Return the text and its charset, which is None if the bytes are not text."""
        if self._extends_ascii and raw.isascii():
            return raw.decode(), self.written
        # ISO 2022's escape sequences are valid UTF-8, but are not meant as such.
        is_shifted = not self._extends_ascii and raw.isascii() and b"\x1b" in raw
        is_legacy = is_shifted or raw in self._legacy
        for charset in (self._charset,) if is_legacy else (self.written, self._charset):
            try:
                text = charset.decode(raw)
            except InputError:
                continue
            return text, charset
        return raw.decode("utf-8", "surrogateescape"), None

    def reencoded(self, raw: bytes) -> bytes:
        text, charset = self.read(raw)
        return raw if charset in (None, self.written) else self.written.encode(text)

    def can_write(self, name: str) -> bool:
        try:
            return self.written.decode(self.written.encode(name)) == name
        except InputError:
            return False


class Node:
    """`text` is the old name and `name` the new one, which is made from `meant`.

    `weight` counts the entry and all below it.
    """

    def __init__(self, location: bytes, parent: "Node | None", spelling: Spelling) -> None:
        self.location = location
        self.parent = parent
        self.raw = location.rpartition(b"/")[2]
        self.text, charset = spelling.read(self.raw)
        self.name = self.meant = self.text
        self.is_fixed = charset is None or self.text in BOOKKEEPING
        self.is_reencoded = charset is not None and charset is not spelling.written
        self.is_tracked = False
        self.children: list[Node] | None = None
        self.reasons: tuple[str, ...] = ()
        self.room: tuple[Limit, ...] = ()
        self.weight = 1

    @property
    def place(self) -> NamePlace:
        return NamePlace(self.children is not None, b"/" not in self.location)

    @property
    def is_respelled(self) -> bool:
        return self.name != self.text

    def lineage(self) -> list["Node"]:
        """Return the entries on the path, from the top down."""
        nodes, node = [], self
        while node.parent is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


def build_nodes(paths: Iterable[bytes], spelling: Spelling) -> dict[bytes, Node]:
    """Map locations to nodes, parents first, in an order that does not depend on the input's."""
    root = Node(b"", None, spelling)
    root.children = []
    nodes = {b"": root}
    for path in sorted(paths):
        location = path.removesuffix(b"/")
        missing, above = [], location
        while above not in nodes:
            missing.append(above)
            above = above.rpartition(b"/")[0]
        parent = nodes[above]
        for each in reversed(missing):
            nodes[each] = Node(each, parent, spelling)
            parent.children = parent.children or []
            parent.children.append(nodes[each])
            parent = nodes[each]
        if location != path and nodes[location].children is None:
            nodes[location].children = []
    for node in reversed(nodes.values()):
        if node.parent is not None:
            node.parent.weight += node.weight
    return nodes
