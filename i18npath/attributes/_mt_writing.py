"""Write `.mt-attrs` as a person would, and edit one without disturbing the rest of it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from i18npath.attributes._mt_attrs import (
    COMMENT,
    LINE_START,
    OLD_LINE,
    STRING,
    has_stanzas,
    old_kind,
)
from i18npath.attributes._rules import check_size
from i18npath.charsets import decode_text
from i18npath.paths import composed, limit_problem
from i18npath.problems import InputError, _, error
from i18npath.stanzas import quote

_WIDTH = 80


class Stanza(NamedTuple):
    """Paths or patterns, the attributes that they get, and a comment to stand above them."""

    kind: Literal["file", "glob"]
    strings: Sequence[str]
    settings: Mapping[str, str]
    comment: str = ""


def format_stanzas(stanzas: Iterable[Stanza]) -> str:
    """Write the stanzas in order, with an empty line between them. One with no string is left out.

    Each path has its own line, so that a diff shows it alone. Patterns fill their lines.
    """
    return "\n".join("".join(_lines(stanza)) for stanza in stanzas if stanza.strings)


def append_stanzas(data: bytes, stanzas: Iterable[Stanza] | str) -> bytes:
    """Add stanzas, or their text, at the end, in the file's own encoding and line ends.

    Lines in the older syntax become stanzas, since a file cannot mix the two. Raises
    `InputError` if the file is not text.
    """

    def as_stanza(found: re.Match[str]) -> str:
        key, value, path = found.groups()
        return f"{old_kind(path)} {quote(path)} {key} {quote(value)}"

    def append(text: str, in_stanzas: bool) -> str:
        if not (added := stanzas if isinstance(stanzas, str) else format_stanzas(stanzas)):
            return text
        if not in_stanzas:
            text = re.sub(LINE_START + OLD_LINE, as_stanza, text)
        end = found[0] if (found := re.search("\r\n?|\n", text)) else "\n"
        if text.lstrip("\ufeff"):
            text = text.rstrip("\r\n") + 2 * end
        return text + added.replace("\n", end)

    return _edited(data, append)


def rename_paths(data: bytes, renames: Mapping[str, str]) -> bytes:
    """Rewrite the exact paths that are renamed, or lie in a renamed directory, and nothing else.

    Raises `InputError` if the file is not text.
    """
    moves = {composed(old): new for old, new in renames.items()}
    key = ""

    def in_stanza(found: re.Match[str]) -> str:
        nonlocal key
        key = found[1] or key
        if key != "file" or found[2] is None:
            return found[0]
        path = _renamed(re.sub(r"(?s)\\(.)", r"\1", found[2][1:-1]), moves)
        return found[0] if path is None else quote(path)

    def in_line(found: re.Match[str]) -> str:
        path = _renamed(found[3], moves)
        return found[0] if path is None else found[0].removesuffix(found[3]) + path

    def rename(text: str, in_stanzas: bool) -> str:
        if in_stanzas:
            return re.sub(rf"(?s){COMMENT}|([\w-]++)|({STRING})|{STRING}?", in_stanza, text)
        return re.sub(LINE_START + OLD_LINE, in_line, text)

    return _edited(data, rename)


def _lines(stanza: Stanza) -> Iterator[str]:
    for remark in stanza.comment.splitlines():
        yield f"# {remark}".rstrip() + "\n"
    first, *others = map(quote, stanza.strings)
    line = f"{stanza.kind} {first}"
    for string in others:
        if stanza.kind == "file" or len(line) + len(string) >= _WIDTH:
            yield line + "\n"
            line = " " * len(stanza.kind)
        line += " " + string
    yield line + "\n"
    for key, value in stanza.settings.items():
        yield f"{key} {quote(value)}\n"


def _edited(data: bytes, edit: Callable[[str, bool], str]) -> bytes:
    """Decode with the BOM kept as a character, so that encoding restores every other byte."""
    check_size(data)
    in_stanzas = has_stanzas(decode_text(data))
    wide = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
    codec = next((each for each in wide if data.startswith("\ufeff".encode(each))), "utf-8")
    try:
        return edit(data.decode(codec), in_stanzas).encode(codec)
    except UnicodeError:
        message = _("the file or a new name is not Unicode text")
        raise InputError(error("bad-syntax", message, _("save the file as UTF-8"))) from None


def _renamed(path: str, moves: Mapping[str, str]) -> str | None:
    if limit_problem(path):
        return None
    old, new, changed = "", "", False
    for name in path.split("/"):
        parent, old = old, old + composed(name)
        if (target := moves.get(old)) is None:
            new += name
        else:
            # A new path may spell its renamed parent either way.
            above, slash, last = target.rpartition("/")
            new, changed = new + last if composed(above + slash) == parent else target, True
        old, new = old + "/", new + "/"
    return new[:-1] if changed else None
