"""Strict streaming conversion that knows where in the text it failed."""

from collections.abc import Callable
from typing import AnyStr, Generic

from i18npath.charsets import _codecs
from i18npath.charsets._unicode import MissingBom
from i18npath.problems import InputError, Problem, _, describe, error

Refusal = Callable[[str, int | None, int | None], Problem]
"""Makes the error of a message, a line and an offset, so that a caller chooses code and hint."""


class LineCounter:
    """Counts lines, but a piece only once another follows: most texts are one piece."""

    def __init__(self, *, nel: bool = False) -> None:
        self._nel = nel
        self._before = 0
        self._last = ""

    def add(self, text: str) -> None:
        if text:
            self._before = self.after(text[0]) - 1 - self._count(text[0])
            self._last = text

    def after(self, text: str = "") -> int:
        """Return the line on which the pieces so far, followed by `text`, end."""
        return self._before + self._count(self._last + text) + 1

    def _count(self, text: str) -> int:
        count = text.count("\n") + (text.count("\x85") if self._nel else 0)
        return count + text.count("\r") - text.count("\r\n") if "\r" in text else count


class Lockstep(Generic[AnyStr]):
    """Compares two streams that should be equal, though either may lag behind."""

    def __init__(self, empty: AnyStr) -> None:
        self.expected: AnyStr = empty
        self.actual: AnyStr = empty
        self.position = 0

    def agree(self, expected: AnyStr, actual: AnyStr, final: bool) -> bool:
        """Take more of each. On a difference, the attributes stand at its start."""
        self.expected += expected
        self.actual += actual
        shared = min(len(self.expected), len(self.actual))
        same = self.expected[:shared] == self.actual[:shared]
        if not same:
            shared = next(at for at in range(shared) if self.expected[at] != self.actual[at])
        self.position += shared
        self.expected, self.actual = self.expected[shared:], self.actual[shared:]
        return same and not (final and (self.expected or self.actual))


class Decoder:
    def __init__(self, name: str, codec: _codecs.Codec, refusal: Refusal | None) -> None:
        self._name, self._codec, self._refusal = name, codec, refusal or _undecodable
        self._decode = _codecs.decoder(codec)
        self._offset = 0
        self._lines = LineCounter(nel=codec.is_ebcdic)

    def decode(self, data: bytes, final: bool = False) -> str:
        self._offset += len(data)
        try:
            text = self._decode(data, final)
            if self._codec.kind == "utf-7":
                text.encode()  # Python's UTF-7 lets a lone surrogate through.
        except UnicodeDecodeError as cause:
            raise InputError(self._problem(cause)) from None
        except (UnicodeError, RuntimeError):
            # Python's ISO 2022 decoders report some broken escapes so, without a position.
            message = _("the text is not valid {charset}").format(charset=self._name)
            raise InputError(self._refusal(message, None, None)) from None
        self._lines.add(text)
        return text

    def _problem(self, cause: UnicodeDecodeError) -> Problem:
        if isinstance(cause, MissingBom):
            message = _("{charset} text must start with a byte order mark")
            return self._refusal(message.format(charset=self._name), 1, 0)
        offset = self._offset - len(cause.object) + cause.start
        message = _("byte 0x{byte:02X} (offset {offset}) is not valid {charset}").format(
            byte=cause.object[cause.start], offset=offset, charset=self._name
        )
        # Only the line ends matter here, and every charset has them where one of these does.
        like = cause.encoding if cause.encoding.startswith(("utf-16", "utf-32")) else "latin-1"
        valid = cause.object[: cause.start].decode("cp037" if self._codec.is_ebcdic else like)
        return self._refusal(message, self._lines.after(valid), offset)


class Encoder:
    """Reads back what it writes, since some encoders map two characters to one code."""

    def __init__(self, name: str, codec: _codecs.Codec, refusal: Refusal | None) -> None:
        self._name, self._codec, self._refusal = name, codec, refusal or _unencodable
        self._encode = _codecs.encoder(codec)
        self._read_back = _codecs.decoder(codec)
        self._echo = Lockstep("")
        self._lines = LineCounter(nel=codec.is_ebcdic)

    def encode(self, text: str, final: bool = False) -> bytes:
        unchecked = self._echo.expected + text
        try:
            data = self._encode(text, final)
        except UnicodeEncodeError as cause:
            at = len(unchecked) - len(cause.object) + cause.start
            raise self._error(unchecked, at) from None
        try:
            same = self._echo.agree(text, self._read_back(data, final), final)
        except (UnicodeError, RuntimeError):
            # ICU's substitute, or a stateful charset's own control code met in the text.
            lost = (char for char in dict.fromkeys(unchecked) if not self._survives(char))
            raise self._error(unchecked, unchecked.find(next(lost, ""))) from None
        checked = len(unchecked) - len(self._echo.expected)
        if not same:
            raise self._error(unchecked, checked)
        self._lines.add(unchecked[:checked])
        return data

    def _survives(self, char: str) -> bool:
        try:
            return (
                _codecs.decoder(self._codec)(_codecs.encoder(self._codec)(char, True), True) == char
            )
        except (UnicodeError, RuntimeError):
            return False

    def _error(self, text: str, at: int) -> InputError:
        at = max(0, min(at, len(text) - 1))
        message = _("{character} cannot be written in {charset}").format(
            character=describe(text[at : at + 1]), charset=self._name
        )
        return InputError(self._refusal(message, self._lines.after(text[:at]), None))


def _undecodable(message: str, line: int | None, offset: int | None) -> Problem:
    hint = _("name the charset that the text was saved in")
    return error("undecodable-text", message, hint, line=line, offset=offset)


def _unencodable(message: str, line: int | None, _offset: int | None) -> Problem:
    hint = _("choose a charset that has it, such as UTF-8")
    return error("unencodable-text", message, hint, line=line)
