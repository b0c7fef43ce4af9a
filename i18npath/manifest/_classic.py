"""The classic format: `sha1sum` lines, sorted by the bytes of the path."""

from collections.abc import Mapping

from i18npath.manifest._entries import Entries
from i18npath.problems._gettext import _
from i18npath.problems._problem import Report, warning
from i18npath.problems._visible import visible

_BLOCK = 500


def dump(files: Mapping[str, str]) -> bytes:
    # Code points sort as their UTF-8 bytes do. One wide character would double a whole text's size.
    paths = sorted(files)
    blocks = (paths[start : start + _BLOCK] for start in range(0, len(paths), _BLOCK))
    return b"".join(["".join([f"{files[p]}  {p}\n" for p in block]).encode() for block in blocks])


def parse(text: str, report: Report) -> Entries:
    entries = Entries(order=str)
    entries.has_metadata = False
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" \t"):
            continue
        if line[40:42] != "  ":
            entries.refuse(_("expected 40 hex digits, two spaces and a path"), number)
            continue
        path = line[42:]
        entries.add(path, line[:40], number)
        if path.endswith(" "):
            message = _("the path '{path}' ends with a space, which is taken as part of it")
            hint = _("if an editor added the space, remove it")
            report(warning("trailing-space", message.format(path=visible(path)), hint, line=number))
    return entries.finish()
