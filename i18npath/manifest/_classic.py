"""The classic format: `sha1sum` lines, sorted by the bytes of the path."""

from collections.abc import Iterator, Mapping

from i18npath._ids import hash_of
from i18npath.manifest._entries import Entries
from i18npath.problems import Report, _, visible, warning

_BLOCK = 500


def blocks(files: Mapping[str, str]) -> Iterator[bytes]:
    # Code points sort as their UTF-8 bytes do. One wide character would double a whole text's size.
    paths = sorted(files)
    for start in range(0, len(paths), _BLOCK):
        block = paths[start : start + _BLOCK]
        parts = ["", "  ", "", "\n"] * len(block)
        parts[0::4], parts[2::4] = map(files.__getitem__, block), block
        yield "".join(parts).encode()


def parse(text: str, report: Report) -> Entries:
    entries = Entries(order=str)
    entries.has_metadata = False
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" \t"):
            continue
        id, _space, rest = line.partition(" ")
        gap, path = rest[:1], rest[1:]
        if len(id) != hash_of(id).length or gap not in (" ", "*"):
            entries.refuse(_("expected 40 or 64 hex digits, two spaces and a path"), number)
            continue
        if gap == "*":  # `sha1sum -b` lists its arguments as they came, perhaps from `find .`.
            entries.order, path = None, path.removeprefix("./")
        entries.add(path, id, number)
        if path.endswith(" "):
            message = _("the path '{path}' ends with a space, which is taken as part of it")
            hint = _("if an editor added the space, remove it")
            report(warning("trailing-space", message.format(path=visible(path)), hint, line=number))
    return entries.finish()
