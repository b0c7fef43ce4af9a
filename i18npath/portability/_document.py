"""The JSON envelope that profile and baseline files share."""

import json
from collections.abc import Callable
from typing import Any

from i18npath.charsets._text import decode_text
from i18npath.problems._errors import InputError, limit_size, unknown_version
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem

VERSION = 1

Refusal = Callable[[str, int | None], Problem]
"""Makes the format's own problem from a message and a line."""


def read_document(data: bytes | str, kind: str, limit: int, refuse: Refusal) -> dict[str, Any]:
    """Return the file's settings, less `format` and `version`, or raise `InputError`."""
    limit_size(data, limit)
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode_text(data)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as cause:
        message = _("this is not valid JSON: {reason}").format(reason=getattr(cause, "msg", cause))
        raise InputError(refuse(message, getattr(cause, "lineno", None))) from None
    if not isinstance(document, dict) or str(document.pop("format", "")).lower() != kind:
        raise InputError(refuse(expected("format", f'"{kind}"'), None))
    version = document.pop("version", None)
    if type(version) is int and version > VERSION:
        raise InputError(unknown_version(version))
    if type(version) is not int or version != VERSION:
        raise InputError(refuse(expected("version", str(VERSION)), None))
    return document


def expected(key: str, shape: str) -> str:
    return _("'{key}' must be there, with a value like {shape}").format(key=key, shape=shape)


def is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)
