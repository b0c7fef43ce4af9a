"""Which charset a file, a name or a whole tree is in. A guess proposes rules and words hints.

`_sample` reads what the bytes prove. `_readings` lists the texts that the rest may be, `_language`
prices each, and `_tree` adds the other files' word and decides. `_lines` finds the lines that are
in another charset than their file, and `_hints` puts the `_result` in words.
"""

from i18npath._evidence._detection._hints import (
    content_hint,
    describe,
    excerpt,
    git_name,
    names_hint,
    width,
)
from i18npath._evidence._detection._lines import charset_of_line
from i18npath._evidence._detection._readings import reads_alike
from i18npath._evidence._detection._result import CharsetReading, Detection
from i18npath._evidence._detection._sample import (
    ContentKind,
    Sample,
    line_blocks,
    sample_of_lines,
    take_sample,
)
from i18npath._evidence._detection._tree import detect, detect_names, detect_tree

__all__ = [
    "CharsetReading",
    "ContentKind",
    "Detection",
    "Sample",
    "charset_of_line",
    "content_hint",
    "describe",
    "detect",
    "detect_names",
    "detect_tree",
    "excerpt",
    "git_name",
    "line_blocks",
    "names_hint",
    "reads_alike",
    "sample_of_lines",
    "take_sample",
    "width",
]
