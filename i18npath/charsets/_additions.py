"""The codes that a charset has beyond its base table, such as Windows' areas for private use.

They are served by an error handler. So the base codec runs at its own speed, the list is read
only when a text needs it, and nothing that the base can read or write is ever changed.
"""

import codecs
import functools
import os
from typing import Any


@functools.cache
def data_file(name: str) -> dict[str, Any]:
    """Read one of the generated files beside this one."""
    import json

    with open(os.path.join(os.path.dirname(__file__), f"_{name}.json"), "rb") as file:
        return dict(json.load(file))


@functools.cache
def added_characters(name: str) -> dict[bytes, str]:
    table: dict[bytes, str] = {}
    for run in data_file("additions")[name]:
        code, char, count = run.split()
        size, number, point = len(code) // 2, int(code, 16), int(char, 16)
        table |= {(number + step).to_bytes(size): chr(point + step) for step in range(int(count))}
    return table


@functools.cache
def added_codes(name: str) -> dict[str, bytes]:
    # Of two codes for one character, the one that is listed first is written.
    return {char: code for code, char in reversed(added_characters(name).items())}


@functools.cache
def error_handler(name: str) -> str:
    """Register the handler for a charset's additions, if it has any, and return its name."""

    def handle(cause: UnicodeError) -> tuple[str | bytes, int]:
        if isinstance(cause, UnicodeDecodeError):
            for end in range(cause.start + 1, min(cause.start + 3, len(cause.object)) + 1):
                if char := added_characters(name).get(cause.object[cause.start : end]):
                    return char, end
        elif isinstance(cause, UnicodeEncodeError):
            # A single-byte codec reports a whole run, and would search it again for each answer.
            codes, run = added_codes(name), cause.object[cause.start : cause.end]
            known = next((at for at, char in enumerate(run) if char not in codes), len(run))
            if known:
                return b"".join(codes[char] for char in run[:known]), cause.start + known
        raise cause

    if not name:
        return "strict"
    codecs.register_error(f"i18npath.{name}", handle)
    return f"i18npath.{name}"
