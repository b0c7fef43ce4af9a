"""Names in a legacy charset whose bytes are valid UTF-8 by chance, as `目录` is in GBK."""

from collections.abc import Iterable
from typing import NamedTuple

from i18npath.charsets import Charset, Utf8Probe, is_legacy
from i18npath.problems import InputError


class Lookalikes(NamedTuple):
    """Each maps a name to its text in the legacy charset. The `doubtful` ones may be either."""

    legacy: dict[bytes, str]
    doubtful: dict[bytes, str]


def lookalike_names(names: Iterable[bytes], charset: Charset, *, is_in_use: bool) -> Lookalikes:
    """Sort out the names that are valid in UTF-8 and in `charset`; the clear ones are left out.

    `is_in_use` says that other names in the tree are certainly in that charset.
    """
    found = Lookalikes({}, {})
    for raw in names if is_legacy(charset) else ():
        if not (probe := Utf8Probe(raw)).is_utf8:
            continue
        try:
            text = charset.decode(raw)
        except InputError:
            continue
        from i18npath._evidence._detection._language import cost, pairs
        from i18npath._evidence._detection._lines import charset_of_line

        reads_better = cost(pairs(text)) < cost(pairs(raw.decode()))
        may_be_chance = not probe.rules_out(charset)
        # A lone `é` or `°` is a common character in GBK too, and nothing tells which was meant.
        if reads_better and (may_be_chance or is_in_use) and max(raw.decode()) > "\xff":
            found.legacy[raw] = text
        elif may_be_chance or (text.isprintable() and charset_of_line(raw, charset) == charset):
            found.doubtful[raw] = text
    return found
