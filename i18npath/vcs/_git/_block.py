"""Our marked lines in a file that others write in too."""

import re


def as_block(lines: bytes) -> bytes:
    return b"# >>> i18npath: written by `i18npath git install`\n%b# <<< i18npath\n" % lines


def without_block(text: bytes) -> bytes:
    return re.sub(rb"(?ms)^# >>> i18npath.*?^# <<< i18npath[^\n]*\n?", b"", text)
