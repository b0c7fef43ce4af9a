"""What zips and tars share in reading a member's name."""

import functools
import re

from i18npath import _evidence
from i18npath.charsets import UTF_8, Charset, codec_of
from i18npath.paths import absolute_path
from i18npath.problems import InputError, Problem, _, error

UNDECODED = "[\udc80-\udcff]"
_ROOT = re.compile(r"(?:[A-Za-z]:)?/+[^/]*")


class NameReader:
    """`charset` is that of the names which the archive does not mark as UTF-8.

    `unmarked` lists those that are not ASCII, for a hint that rests on all of them.
    """

    def __init__(self, charset: Charset | None, unmarked: list[bytes]) -> None:
        self.charset = charset
        self._unmarked = unmarked

    def decode(self, raw: bytes, *, is_marked: bool) -> tuple[str, Problem | None]:
        """Return the text, with surrogate escapes for what has none, and the first cause."""
        charset = UTF_8 if is_marked else self.charset or UTF_8
        if raw.isascii() and codec_of(charset).extends_ascii:
            return raw.decode(), None
        try:
            return charset.decode(raw), None
        except InputError as refusal:
            causes = [refusal.problems[0]]
        names = []
        for part in raw.split(b"/"):
            try:
                names.append(charset.decode(part))
            except InputError as refusal:
                causes.append(refusal.problems[0])
                shown_in = "utf-8" if charset == UTF_8 else "ascii"
                names.append(part.decode(shown_in, "surrogateescape"))
        return "/".join(names), causes[1] if len(causes) > 1 else causes[0]

    def notes(self, path: str, cause: Problem | None, *, is_marked: bool) -> list[Problem]:
        """Say why a member has no path in the tree, if it has none."""
        found = [absolute_path(root[0])] if (root := _ROOT.match(path)) else []
        if cause:
            hint = _("make the archive again with names in UTF-8") if is_marked else self._hint
            place = up_to(UNDECODED, path)
            found.append(error("undecodable-name", cause.message, hint, place, offset=cause.offset))
        return found

    @functools.cached_property
    def _hint(self) -> str:
        found = _evidence.names_hint(self._unmarked)
        return found or _("name its charset with --name-charset, such as CP437, CP866 or CP932")


def without_dots(path: str) -> tuple[str, int]:
    """Drop each leading `./`, and count them."""
    rest = re.sub(r"\A(?:\./)+", "", path) if path.startswith("./") else path
    return rest, (len(path) - len(rest)) // 2


def up_to(pattern: str, path: str) -> str:
    """Cut a path after the first component in which the pattern matches."""
    found = re.search(pattern, path)
    end = path.find("/", found.start()) if found else -1
    return path if end < 0 else path[:end]
