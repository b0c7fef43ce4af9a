"""Text that became `?`, as it does when an editor saves it in a charset that lacks it."""

import re

from i18npath._evidence._detection._hints import excerpt
from i18npath._evidence._faults._findings import Findings
from i18npath.problems import _, warning

_MOST_REMEMBERED = 4 << 20
_LOSABLE = re.compile("[^\0->@-\x7f]+")
# People change these for `?` on purpose.
_QUESTION_MARKS = str.maketrans("\u037e\u061f\uff1f", "???")


class Losses:
    """Learns the lines of the earlier version, and then looks for what is left of them."""

    def __init__(self) -> None:
        self._earlier: dict[str, list[str]] = {}
        self._size = 0

    def learn(self, text: str, _line: int, _column: int) -> None:
        self._size += len(text)
        if self._size <= _MOST_REMEMBERED:
            text = text.strip()
            self._earlier.setdefault(_outline(text), []).append(text)

    def take(self, text: str, line: int, column: int, findings: Findings) -> None:
        now = text.strip()
        alike = self._earlier.get(_outline(now), ()) if "?" in now else ()
        if not alike or now in alike:
            return
        # Lines of one outline are many in a text without Latin letters.
        nearest = sorted(alike[:200], key=lambda before: abs(len(before) - len(now)))
        if before := next((each for each in nearest if _became(each, now)), None):
            same = next(at for at, char in enumerate(now) if before[at : at + 1] != char)
            message = _("text became '?': the line was '{before}'").format(before=excerpt(before))
            hint = _("restore the text, and save the file in a charset that can hold it")
            column += text.index(now) + same
            findings.add(warning("lost-characters", message, hint, line=line, column=column), now)


def _outline(text: str) -> str:
    return _LOSABLE.sub("?", text)


def _became(before: str, now: str) -> bool:
    """Say whether `now` is `before` with a question mark for each character, or byte, it lacks."""
    before, now = before.translate(_QUESTION_MARKS), now.translate(_QUESTION_MARKS)
    kept, rest = now.replace("?", ""), iter(before)
    lost = len(before.replace("?", "")) - len(kept)
    added = now.count("?") - before.count("?")
    return 0 < lost <= added <= 4 * lost and all(char in rest for char in kept)
