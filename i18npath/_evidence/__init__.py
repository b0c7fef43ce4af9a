"""What a file's bytes show about their charset. Everything here is pure.

`_judge` says whether bytes fit their rule, on proof alone. `_detection` guesses a charset, for
proposals and hints, and `_mojibake` finds text that was misread. `_faults` uses all three for
`check --contents`. `_declarations` reads what a file says of itself, and `_differences` tells why
two contents differ.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily

if TYPE_CHECKING:
    from i18npath._evidence._assumptions import (
        Recoded,
        holds_escapes,
        holds_settings,
        misled_programs,
        stale_escapes,
        stale_options,
    )
    from i18npath._evidence._declarations import Declaration, declarations
    from i18npath._evidence._detection._hints import (
        content_hint,
        describe,
        describe_doubt,
        excerpt,
        git_name,
        names_hint,
        width,
    )
    from i18npath._evidence._detection._lines import charset_of_line, charsets_of_lines
    from i18npath._evidence._detection._mixtures import has_plain_lines, proofread
    from i18npath._evidence._detection._readings import high_bytes, reads_alike, usual_charsets
    from i18npath._evidence._detection._result import CharsetReading, Detection
    from i18npath._evidence._detection._sample import (
        ContentKind,
        Sample,
        line_blocks,
        sample_of_lines,
        take_sample,
    )
    from i18npath._evidence._detection._tree import detect, detect_names, detect_tree
    from i18npath._evidence._differences import (
        CONTENT,
        LINE_ENDS,
        Difference,
        explain_difference,
        saved_otherwise,
    )
    from i18npath._evidence._faults._file import find_faults
    from i18npath._evidence._faults._subject import Style, Subject, is_plain
    from i18npath._evidence._judge._history import (
        History,
        Readings,
        Text,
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
    from i18npath._evidence._judge._stored import (
        as_utf8,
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
    from i18npath._evidence._lookalike_names import lookalike_names
    from i18npath._evidence._mojibake._verdict import meant_name
    from i18npath._evidence._noise import SHORT, is_dense, may_be_noise
else:
    __getattr__ = lazily(__name__)
