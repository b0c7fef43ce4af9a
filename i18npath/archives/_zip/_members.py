"""What each record of a zip stands for: its path, its kind, and what is wrong with its name."""

import functools
import re
import stat
import zlib
from collections.abc import Callable, Iterator
from typing import IO

import attrs

from i18npath.archives._names import UNDECODED, NameReader, up_to, without_dots
from i18npath.archives._zip._records import HeaderName, ZipRecord
from i18npath.pipeline import Kind, Member
from i18npath.problems import Problem, Severity, _, error, visible, warning

_UNIX_HOSTS = (3, 19)
_DOS_DIRECTORY = 0x10
MAC_FORKS = "__MACOSX/"
# After an undecodable byte, 0x5C is as likely to be the second half of a character.
_BACKSLASH = re.compile(rf"\\(?<!{UNDECODED}.)")


@attrs.frozen(kw_only=True)
class ZipMember(Member):
    """`name` uses `/`, also at a directory's end; undecodable bytes are surrogate escapes.

    A note names the first component that has it, so a directory's entries all give the same.
    """

    backslash: Problem | None
    guess: Problem | None
    is_fit_for_widget: bool

    def findings(self, *, for_widget: bool) -> Iterator[Problem]:
        is_refused = for_widget and not self.is_fit_for_widget
        if is_refused:
            message = _("a widget's names must be ASCII, or UTF-8 with bit 11 set")
            hint = _("make the zip again with a program that marks names as UTF-8")
            place = up_to("[^\0-\x7f]", str(self.name))
            yield error("unmarked-name", message, hint, place, targets=("widget",))
        for note in self.notes:
            if note is self.backslash:  # We can read such a zip, but not everyone can.
                yield attrs.evolve(note, severity=Severity.ERROR)
            elif not (is_refused and note is self.guess):
                yield note


def member(
    record: ZipRecord, names: NameReader, open: Callable[[ZipRecord, str], IO[bytes]]
) -> ZipMember:
    mode = record.attributes >> 16 if record.host in _UNIX_HOSTS else 0
    marked = _unicode_name(record)
    text, cause = names.decode(marked or record.central.raw, is_marked=marked is not None)
    # A file type shows that the name came from a Unix directory, where `\` separates nothing.
    slashed = text if stat.S_IFMT(mode) else _BACKSLASH.sub("/", text)
    # Dropbox lists the root as `/`.
    path, dots = ("", 0) if slashed == "/" and not record.size else without_dots(slashed)
    problems, guess = names.notes(path, cause, is_marked=marked is not None), None
    has_path = not problems
    if not (cause or marked or names.charset or text.isascii()):
        message = _("the zip does not say what charset this name has; it was read as UTF-8")
        hint = _("say which it is with --name-charset")
        problems.append(guess := warning("unmarked-name", message, hint, up_to("[^\0-\x7f]", path)))
    if backslash := _backslash(text, path) if slashed != text else None:
        problems.append(backslash)
    if path.startswith(MAC_FORKS):
        message = _("macOS adds this directory to a zip, and its files count towards the id")
        hint = _("leave it out with  --exclude /__MACOSX")
        problems.append(warning("macos-metadata", message, hint, MAC_FORKS[:-1]))
    if (other := _other_name(record)) is not None:
        message = _("the zip also calls this entry '{name}', which some programs would extract")
        hint = _("fetch or make the zip again")
        problems.append(error("name-mismatch", message.format(name=visible(other)), hint, path))
    kind = Kind.LINK if stat.S_ISLNK(mode) else Kind.FILE
    is_marked = stat.S_ISDIR(mode) if stat.S_IFMT(mode) else record.attributes & _DOS_DIRECTORY
    if slashed.endswith("/") or (slashed and is_marked and not record.size):
        kind, path = Kind.DIRECTORY, path and path.removesuffix("/") + "/"
        if record.size:
            message = _("the zip gives this directory a content, as if it were a file")
            problems.append(error("name-mismatch", message, _("fetch or make the zip again"), path))
    local = record.local
    return ZipMember(
        path,
        functools.partial(open, record, path),
        kind=kind,
        executable=kind is Kind.FILE and bool(mode & stat.S_IXUSR),
        notes=tuple(problems),
        has_path=has_path,
        dots=dots,
        backslash=backslash,
        guess=guess,
        # The widget draft reads the local header alone, and knows no legacy charset, nor 0x7075.
        is_fit_for_widget=local.is_utf8 or (local.raw.isascii() and path.isascii()),
    )


def _unicode_name(record: ZipRecord) -> bytes | None:
    if record.central.is_utf8:
        return record.central.raw
    return _field_name(record.central) or _field_name(record.local)


def _field_name(name: HeaderName) -> bytes | None:
    """A checksum that differs means that a program which knew no better renamed the entry."""
    if name.field and name.field[:5] == b"\x01" + zlib.crc32(name.raw).to_bytes(4, "little"):
        # An empty name says that the header's own is UTF-8.
        return name.field[5:] or name.raw
    return None


def _other_name(record: ZipRecord) -> bytes | None:
    """Find a name that would lead a reader of another header, or field, to another file."""
    central, local = record.central, record.local
    if local.raw != central.raw:
        return local.raw
    fields = [name for name in map(_field_name, (central, local)) if name]
    if len(set(fields)) > 1:
        return fields[1]
    if not fields:
        return None
    field, raw = fields[0].replace(b"\\", b"/"), central.raw.replace(b"\\", b"/")
    if central.is_utf8:
        return fields[0] if field != raw else None
    # Beside a Unicode name, the header may hold any stand-in that stays within the tree.
    is_wrong = field != raw if field.isascii() else _escapes(raw) and not _escapes(field)
    return central.raw if is_wrong else None


def _escapes(raw: bytes) -> bool:
    return bool(re.match(rb"(?:[A-Za-z]:)?/", raw)) or b".." in raw.split(b"/")


def _backslash(text: str, path: str) -> Problem:
    message = _(
        "the zip has '\\' for '/' at this point, which only some programs take for a separator"
    )
    before = _BACKSLASH.split(text, 1)[0]
    place = path[: max(0, len(before) - (len(text) - len(path)))]
    return warning("backslash-separator", message, _("make the zip again with '/'"), place)
