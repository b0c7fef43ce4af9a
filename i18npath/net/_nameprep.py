"""Nameprep (RFC 3491), on Unicode 3.2 whichever version Python ships."""

import itertools
import stringprep
from collections.abc import Callable
from unicodedata import ucd_3_2_0

from i18npath.net._position import check_length, misplaced_character, refusal
from i18npath.problems import _, describe, error

MAX_NAME = 1024
"""Characters in a name. It also bounds normalization, which is quadratic in a run of marks."""

_PROHIBITED = (
    stringprep.in_table_c12,
    stringprep.in_table_c22,
    stringprep.in_table_c3,
    stringprep.in_table_c4,
    stringprep.in_table_c5,
    stringprep.in_table_c6,
    stringprep.in_table_c7,
    stringprep.in_table_c8,
    stringprep.in_table_c9,
)
_is_unassigned = stringprep.in_table_a1
_is_right_to_left = stringprep.in_table_d1
_is_left_to_right = stringprep.in_table_d2


def nameprep(text: str, *, query: bool = False) -> str:
    """Fold case, normalize and check one label.

    A name that will be stored may hold only characters that Unicode 3.2 assigned. A `query`
    passes newer ones through unchanged.
    """
    return prepare(text, 0, query=query)


def prepare(text: str, start: int, *, query: bool) -> str:
    """Apply nameprep to a label that begins at offset `start` of the caller's text."""
    check_length(text, MAX_NAME, start)
    if text.isascii():
        return text.lower()
    if not query:
        _check_assigned(text, start)
    prepared = _mapped(text)
    if any(map(_is_prohibited, set(prepared))):
        index = origin(text, _is_prohibited)
        raise misplaced_character(text[index], start + index)
    _check_direction(prepared, text, start)
    return prepared


def origin(text: str, matches: Callable[[str], bool]) -> int:
    """Find the first character of `text` that nameprep maps to one that `matches`."""
    return next((at for at, char in enumerate(text) if any(map(matches, _mapped(char)))), 0)


def _mapped(text: str) -> str:
    # Even `ucd_3_2_0` reorders and composes newer characters by today's data. In 3.2 they were
    # inert, so only the runs between them are normalized.
    runs = itertools.groupby(text, _is_unassigned)
    return "".join(
        "".join(run) if unassigned else ucd_3_2_0.normalize("NFKC", "".join(map(_folded, run)))
        for unassigned, run in runs
    )


def _folded(char: str) -> str:
    if stringprep.in_table_b1(char):
        return ""
    # Python derives table B.2 from today's `str.lower`. Case pairs are stable, so the only
    # surplus is where the small letter was added after 3.2, as in Georgian and Cherokee.
    folded = stringprep.map_table_b2(char)
    return char if any(map(_is_unassigned, folded)) else folded


def _is_prohibited(char: str) -> bool:
    return any(in_table(char) for in_table in _PROHIBITED)


def _check_assigned(text: str, start: int) -> None:
    for index, char in enumerate(text):
        if _is_unassigned(char):
            message = _("{character} is not in Unicode 3.2, on which nameprep is defined")
            message = message.format(character=describe(char))
            hint = _("remove or replace the character")
            raise refusal(error("newer-than-nameprep", message, hint), start + index)


def _check_direction(prepared: str, text: str, start: int) -> None:
    if not any(map(_is_right_to_left, prepared)):
        return
    if any(map(_is_left_to_right, prepared)):
        index = origin(text, _is_left_to_right)
    elif not _is_right_to_left(prepared[0]):
        index = 0
    elif not _is_right_to_left(prepared[-1]):
        index = len(text) - 1
    else:
        return
    problem = error(
        "mixed-direction",
        _("a right-to-left label must begin and end with such a letter and hold no other letters"),
        _("put the other letters, or the digits at its edge, in a label of their own"),
    )
    raise refusal(problem, start + index)
