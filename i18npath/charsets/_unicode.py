"""Unicode's encodings, where Python's streams fall short: byte order marks, and UTF-7."""

import codecs
import re
from collections.abc import Callable

# What Python's UTF-7 writes in base64, once a run has begun.
_RUN = r"[^\t\n\r -*,-\[\]-}]*+"
_LONGEST_HELD = 4096


class MissingBom(UnicodeDecodeError):
    """The text has no byte order mark, and its charset does not say which order is meant."""


class BomDecoder:
    """Reads the encoding that the mark names, or else the first one."""

    def __init__(self, encodings: list[str], *, required: bool) -> None:
        self._encodings = encodings
        self._required = required
        self._head = b""
        self._decode: Callable[[bytes, bool], str] | None = None

    def decode(self, data: bytes, final: bool) -> str:
        if self._decode is not None:
            return self._decode(data, final)
        data = self._head = self._head + data
        if not data or (len(data) < 4 and not final):
            return ""
        for encoding in self._encodings:
            if data.startswith(mark := "\ufeff".encode(encoding)):
                data = data[len(mark) :]
                break
        else:
            encoding = self._encodings[0]
            if self._required:
                raise MissingBom(encoding, data, 0, 1, "no byte order mark")
        self._decode = codecs.getincrementaldecoder(encoding)().decode
        return self._decode(data, final)


class BomEncoder:
    """Starts any text with a mark; like iconv, it leaves an empty file empty."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._mark = "\ufeff".encode(encoding)

    def encode(self, text: str, _final: bool) -> bytes:
        if not text:
            return b""
        mark, self._mark = self._mark, b""
        return mark + text.encode(self._encoding)


class Utf7Decoder:
    """Python's decodes an open base64 run anew at each call, so a long one is closed early."""

    def __init__(self) -> None:
        self._held = b""
        self._half = ""

    def decode(self, data: bytes, final: bool) -> str:
        data = self._held + data
        text, used = codecs.utf_7_decode(data, "strict", final)
        self._held = data[used:]
        is_cut = len(self._held) > _LONGEST_HELD
        if is_cut:
            # After the +, each eight digits are three whole units of UTF-16.
            cut = (len(self._held) - 2) // 8 * 8 + 1
            text += (self._held[:cut] + b"-").decode("utf-7")
            self._held = b"+" + self._held[cut:]
        if self._half and (text or final):
            units = (self._half + text[:1]).encode("utf-16-be", "surrogatepass")
            text, self._half = units.decode("utf-16-be", "surrogatepass") + text[1:], ""
        if is_cut and "\ud800" <= text[-1] <= "\udbff":
            text, self._half = text[:-1], text[-1]
        return text


class Utf7Encoder:
    """Python's closes a base64 run at each call's end, so the bytes would depend on the cuts."""

    def __init__(self) -> None:
        self._open: bytes | None = None  # In a run: the UTF-16 that is not yet written.

    def encode(self, text: str, final: bool) -> bytes:
        text.encode()  # Python's UTF-7 would let a lone surrogate through.
        data = b""
        if self._open is not None:
            size = _run_length(text)
            units, text = self._open + text[:size].encode("utf-16-be"), text[size:]
            if not (text or final):
                return self._leave_open(units)
            data = _base64(units) + (b"-" if re.match(r"[A-Za-z0-9/-]|\Z", text) else b"")
            self._open = None
        # Outside a run, + is written +- and starts none.
        tail = "" if final else text[len(text) - _run_length(text[::-1]) :].lstrip("+")
        data += text[: len(text) - len(tail)].encode("utf-7")
        return data + b"+" + self._leave_open(tail.encode("utf-16-be")) if tail else data

    def _leave_open(self, units: bytes) -> bytes:
        whole = len(units) // 3 * 3
        self._open = units[whole:]
        return _base64(units[:whole])


def _run_length(text: str) -> int:
    return next(re.finditer(_RUN, text)).end()


def _base64(units: bytes) -> bytes:
    import binascii

    return binascii.b2a_base64(units, newline=False).rstrip(b"=")
