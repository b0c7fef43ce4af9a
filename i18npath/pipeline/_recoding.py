"""Rewrite one text in another charset for good, together with what it says about its charset."""

import codecs
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from i18npath._evidence import (
    ContentKind,
    Declaration,
    Detection,
    Sample,
    charsets_of_lines,
    declarations,
    has_plain_lines,
    take_sample,
    verdict_on,
)
from i18npath.attributes import Attribute
from i18npath.charsets import UTF_8, Charset, LineEnd, decoder, encoder, supersets
from i18npath.contents import Conversion
from i18npath.paths import basename
from i18npath.problems import InputError, _, error

_LONGEST_LINE = 4 << 20
# Stands before a later piece of a file, so that nothing in it passes for the first two lines.
_NOT_THE_START = "-\n-\n"
_EDITORCONFIG = r"(?im)^[ \t]*(charset|end_of_line)[ \t]*=[ \t]*([\w-]+)"


class Origin(NamedTuple):
    """How a text is read. With `others`, each line is in `charset`, in one of those or in UTF-8."""

    charset: Charset
    others: tuple[Charset, ...] = ()


class Restatement(NamedTuple):
    """A declaration's old and new name. There is no new one if it cannot be mended."""

    line: int
    old: str
    new: str | None


def sample_of_whole(chunks: Iterable[bytes], path: str) -> Sample:
    """Sampling may stop before a binary part, such as an installer's archive. Read on to see."""
    sample = take_sample(chunks, path)
    if sample.lines and any(b"\0" in chunk for chunk in chunks):
        return Sample(ContentKind.BINARY)
    return sample


def origins(detection: Detection, chunks: Iterable[bytes]) -> list[Origin]:
    """List the ways to read a whole file, best first: a detection has seen only a sample."""
    charset = detection.charset
    if charset is None:
        return []
    if detection.kind is not ContentKind.LEGACY:
        return [Origin(charset)]
    charsets = (charset, *supersets(charset))
    if not has_plain_lines(charset):
        return list(map(Origin, charsets))
    is_mixed = detection.others or verdict_on(chunks, Conversion(charset)).line
    by_line = [Origin(each, detection.others or (UTF_8,)) for each in charsets]
    return by_line if is_mixed else [*map(Origin, charsets), *by_line]


def is_called_binary(attributes: Iterable[Attribute]) -> bool:
    """Say whether a file's rule forbids treating it as text, whatever its bytes look like.

    Git's `-text` does not: it only keeps the line ends as they are.
    """
    said = {each.key: each.value.strip().lower() for each in attributes}
    is_off = said.get("text") == "false" and said.get("charconv") != "true"
    return is_off or said.get("binary") == "set"


class Recoding:
    """One pass over a file, which yields its new bytes and then says what it did.

    It raises `InputError` rather than lose a character. With `lenient`, which needs UTF-8 as the
    target, a line that no charset reads keeps its bytes. A text without a `path` is no file,
    so nothing in it is a declaration.
    """

    def __init__(
        self,
        path: str | None,
        origin: Origin,
        target: Charset,
        lineend: LineEnd | None = None,
        *,
        lenient: bool = False,
    ) -> None:
        self._path, self._origin, self._target = path, origin, target
        self._lineend, self._lenient = lineend, lenient
        self.charsets = {origin.charset: None}
        self.restatements: list[Restatement] = []
        self.is_declared = self.has_stray_cr = False

    def run(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        texts = self._read_lines(chunks) if self._origin.others else self._read(chunks)
        texts = map(self._with_line_ends, self._with_true_declarations(texts))
        if self._target == UTF_8:
            yield from (text.encode("utf-8", "surrogateescape") for text in texts)
        else:
            encode = encoder(self._target).encode
            yield from map(encode, texts)
            yield encode("", True)

    def _read(self, chunks: Iterable[bytes]) -> Iterator[str]:
        """Yield whole lines, so that no declaration and no CRLF is cut."""
        decode, held = decoder(self._origin.charset).decode, ""
        for chunk in chunks:
            if len(held) > _LONGEST_LINE or "\n" in held:
                cut = held.rfind("\n") + 1 or len(held.removesuffix("\r"))
                yield held[:cut]
                held = held[cut:]
            held += decode(chunk)
        yield held + decode(b"", True)

    def _read_lines(self, chunks: Iterable[bytes]) -> Iterator[str]:
        numbers, latest = itertools.count(1), self._origin.charset
        for index, block in enumerate(_whole_lines(chunks)):
            lines = (block if index else block.removeprefix(codecs.BOM_UTF8)).splitlines(True)
            foreign = [line for line in lines if not line.isascii()]
            found = charsets_of_lines(foreign, [self._origin.charset, *self._origin.others], latest)
            latest, charsets = next(filter(None, reversed(found)), latest), iter(found)
            yield "".join(
                line.decode() if line.isascii() else self._read_line(line, number, next(charsets))
                for line, number in zip(lines, numbers, strict=False)
            )

    def _read_line(self, line: bytes, number: int, charset: Charset | None) -> str:
        if charset:
            self.charsets[charset] = None
            return charset.decode(line)
        if not self._lenient:
            message = _("this line is not valid {charset}")
            message = message.format(charset=self._origin.charset.name)
            hint = _("repair the line in an editor, then run this again")
            raise InputError(error("undecodable-content", message, hint, line=number))
        return line.decode("ascii", "surrogateescape")

    def _with_true_declarations(self, texts: Iterable[str]) -> Iterator[str]:
        lines, previous = 0, ""
        for text in texts:
            lines += previous.count("\n")
            lead = _NOT_THE_START if previous else ""
            previous = text
            text, pieces, done = lead + text, [], len(lead)
            for found, wanted in self._lies(text):
                line = found.line + lines - lead.count("\n")
                self.restatements.append(Restatement(line, found.name, wanted))
                pieces += [text[done : found.start], wanted or found.name]
                done = found.end
            yield "".join(pieces) + text[done:]

    def _lies(self, text: str) -> Iterator[tuple[Declaration, str | None]]:
        if self._path is None:
            return
        if basename(self._path) == ".editorconfig":
            yield from self._editorconfig_lies(text)
            return
        is_recoded = self._origin.charset.name not in ("US-ASCII", self._target.name)
        for found in declarations(text, self._path):
            named, wanted, self.is_declared = found.charset, found.spelling(self._target), True
            if named is None or named.name == "US-ASCII":
                if is_recoded:  # Otherwise it is as true as it was, if it is a declaration at all.
                    yield found, wanted if named else None
            elif named != self._target and (wanted is None or found.spelling(named) != wanted):
                yield found, wanted

    def _editorconfig_lies(self, text: str) -> Iterator[tuple[Declaration, str | None]]:
        name = self._target.name.lower()
        for found in re.finditer(_EDITORCONFIG, text):
            old, line = found[2].lower(), text.count("\n", 0, found.start()) + 1
            declared = Declaration("editorconfig", found[2], *found.span(2), line)
            if found[1].lower() != "charset":
                if self._lineend and old not in ("unset", self._lineend.name.lower()):
                    yield declared, self._lineend.name.lower()
            elif old != "unset" and not old.startswith(name):
                yield declared, name if name.startswith("utf-8") else None

    def _with_line_ends(self, text: str) -> str:
        if self._lineend is None:
            return text
        if self._origin.charset.is_ebcdic:
            text = text.replace("\x85", "\n")
        text = text.replace("\r\n", "\n")
        self.has_stray_cr |= "\r" in text and "\n" in text
        return text.replace("\r", "\n").replace("\n", self._lineend.value.decode())


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        held += chunk
        cut = held.rfind(b"\n") + 1
        if not cut and len(held) > _LONGEST_LINE:
            # No charset has a byte below 0x30 inside a character, and a CR waits for its LF.
            cut = len(held[:-1].rstrip(bytes(range(0x30, 0x100)))) or len(held) - 1
        if cut:
            yield held[:cut]
            held = held[cut:]
    yield held
