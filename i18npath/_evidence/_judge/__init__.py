"""The judge: are these bytes what the rules say they are?

`_table` holds the whole answer. It weighs the `_signs` in a file's bytes and, where a host has
one, the file's `_history`. `_scan` turns a verdict into warnings; the hosts refuse on the same
verdict. `_stored` asks the question from the other side, about what a host has stored.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily

if TYPE_CHECKING:
    from i18npath._evidence._judge._history import (
        History,
        Readings,
        Text,
        Tree,
        likeness,
        telling,
        text_of,
        words,
    )
    from i18npath._evidence._judge._scan import (
        explained,
        judged_internal,
        verdict_on,
        verdict_problem,
    )
    from i18npath._evidence._judge._signs import Signs
    from i18npath._evidence._judge._stored import (
        closest_reading,
        has_other_line_ends,
        is_internal,
        normalized,
        partial_conversions,
        untangled,
        was_converted,
        written,
    )
    from i18npath._evidence._judge._table import Finding, Verdict, judge
else:
    __getattr__ = lazily(__name__)
