"""A caller's slips that would otherwise give a wrong result, or fail far from their cause."""

from collections.abc import Iterable


def strings(values: Iterable[str], argument: str) -> tuple[str, ...]:
    """One string would pass for a list of its characters: `"*.o"` would exclude everything."""
    result = None if isinstance(values, str | bytes) else tuple(values)
    if result is None or not all(isinstance(each, str) for each in result):
        raise TypeError(f"{argument} takes a collection of str; for a Path, pass its as_posix()")
    return result


def require_type(value: object, kind: type, argument: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{argument} takes a {kind.__name__}, not a {type(value).__name__}")
