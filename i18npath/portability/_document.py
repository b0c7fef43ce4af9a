"""The JSON envelope that profile and baseline files share."""

from typing import Any

from i18npath._disk import Damaged, read_record
from i18npath.charsets import decode_text
from i18npath.problems import limit_size

VERSION = 1


def read_document(data: bytes | str, kind: str, limit: int, refuse: Damaged) -> dict[str, Any]:
    """Return the file's settings, less `format` and `version`, or raise `InputError`."""
    limit_size(data, limit)
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode_text(data)
    document = read_record(text, {VERSION: dict}, refuse, kind=kind)
    return {key: value for key, value in document.items() if key not in ("format", "version")}


def is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)
