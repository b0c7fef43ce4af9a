"""The multi-byte charsets that only ICU has."""

import re
from typing import Any

from i18npath.problems import InputError, OperationError, _, error

# PyICU cannot stream, so a text is held whole, in several forms at once.
MAX_ICU_TEXT = 8 << 20


class WholeText:
    """Collects a text and converts it at its end."""

    def __init__(self, name: str) -> None:
        try:
            import icu
        except ImportError:
            message = _("the charset {charset} needs PyICU, which is not installed")
            hint = _("install i18npath with its `icu` extra")
            raise OperationError(error("needs-icu", message.format(charset=name), hint)) from None
        self._string = icu.UnicodeString
        self._name = name
        self._held: list[Any] = []
        self._size = 0

    def decode(self, data: bytes, final: bool) -> str:
        self._hold(data)
        if not final:
            return ""
        data = b"".join(self._held)
        try:
            return str(self._string(data, self._name, "strict"))
        except ValueError as cause:
            found = re.search(r"position (\d+)", str(cause))
            start = min(int(found[1]) if found else 0, len(data) - 1)
            raise UnicodeDecodeError(self._name, data, start, start + 1, str(cause)) from None

    def encode(self, text: str, final: bool) -> bytes:
        """Encode; ICU substitutes silently, which the caller finds by decoding the result."""
        self._hold(text)
        return bytes(self._string("".join(self._held)).encode(self._name)) if final else b""

    def _hold(self, piece: bytes | str) -> None:
        self._held.append(piece)
        self._size += len(piece)
        if self._size > MAX_ICU_TEXT:
            message = _("a text in {charset} may have at most {limit} bytes")
            hint = _("split the file, or save it in another charset")
            message = message.format(charset=self._name, limit=MAX_ICU_TEXT)
            raise InputError(error("limit-exceeded", message, hint))
