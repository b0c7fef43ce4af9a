"""JSON records that state their version, so that a later release's is never misread."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from i18npath.problems import InputError, OperationError, Problem, _, located, unknown_version

T = TypeVar("T")

Damaged = Callable[[str, int | None], Problem]
"""Makes a format's own problem from the reason and the line."""

# What a reader meets when a field is missing or has another shape than it expects.
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def read_record(
    text: bytes | str,
    readers: Mapping[int, Callable[[Any], T]],
    damaged: Damaged,
    *,
    version_at: str | int = "version",
    kind: str | None = None,
    path: str | None = None,
) -> T:
    """Pass the record to the reader for its version. `kind` is what its `format` must say.

    A bad record raises `InputError`; one of our own, which has a `path`, `OperationError`.
    """
    import json

    def refusal(problem: Problem) -> Exception:
        return InputError(problem) if path is None else OperationError(*located([problem], path))

    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as cause:
        reason = _("this is not valid JSON: {reason}").format(reason=getattr(cause, "msg", cause))
        raise refusal(damaged(reason, getattr(cause, "lineno", None))) from None
    if kind is not None and str(_field(record, "format")).lower() != kind:
        raise refusal(damaged(expected("format", f'"{kind}"'), None))
    version = _field(record, version_at)
    if type(version) is not int or version < 1:
        raise refusal(damaged(expected(str(version_at), str(max(readers))), None))
    if version not in readers:
        raise refusal(unknown_version(version))
    try:
        return readers[version](record)
    except _MISSHAPEN:
        raise refusal(damaged(_("a record cannot be read"), None)) from None


def expected(key: str, shape: str) -> str:
    return _("'{key}' must be there, with a value like {shape}").format(key=key, shape=shape)


def _field(record: object, key: str | int) -> object:
    try:
        return record[key]  # type: ignore[index]
    except _MISSHAPEN:
        return None
