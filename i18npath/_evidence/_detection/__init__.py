"""Which charset a file, a name or a whole tree is in. A guess proposes rules and words hints.

`_sample` reads what the bytes prove. `_readings` lists the texts that the rest may be, `_language`
prices each, and `_tree` adds the other files' word and decides. `_mixtures` finds a second
charset in a file, and `_lines` says which lines are in it. `_hints` puts the `_result` in words.
"""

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
from i18npath._evidence._detection._readings import letters_in_words, reads_alike
from i18npath._evidence._detection._result import CharsetReading, Detection, DoubtfulLine
from i18npath._evidence._detection._sample import (
    ContentKind,
    Sample,
    line_blocks,
    sample_of_lines,
    take_sample,
)
from i18npath._evidence._detection._tree import detect, detect_names, detect_tree
