"""Names that are legal but mislead the eye: hidden characters, and look-alike siblings."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence

from i18npath.portability._check._names import described
from i18npath.portability._unicode import is_hidden
from i18npath.problems import Problem, _, warning

_BIDI = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_RIGHT_TO_LEFT = "[\u05d0-\u05f4\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_ARABIC = "\u0620-\u08ff\ufb50-\ufdff\ufe70-\ufefc"
_JOINING = f"{_ARABIC}\u0900-\u0dff\u0f00-\u109f\u1780-\u18af"
_EMOJI = "\xa9\xae\u203c\u2049\u2122-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff"
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Where a script's own spelling, or an emoji, calls for a character that draws nothing.
_SPELLING = "|".join(
    (
        f"(?<=[{_JOINING}])[\u200c\u200d]",
        f"\u200c(?=[{_ARABIC}])",
        f"(?<=[{_EMOJI}\ufe0f])\u200d(?=[{_EMOJI}])",
        f"(?<=[{_EMOJI}])[\ufe0e\ufe0f]",
        "(?<=[#0-9])\ufe0f(?=\u20e3)",
        "(?<=\U0001f3f4)[\U000e0030-\U000e007a]{3,7}\U000e007f",
        f"(?<=[{_HAN}])[\ufe00-\ufe02\U000e0100-\U000e01ef]",
        "(?<=[\u1000-\u109f])\ufe00",
        "(?<=[\u1820-\u18aa])[\u180b-\u180f]{1,2}",
        "(?<=[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])\u200b",
        "(?<=[\u0591-\u05f4])\u034f",
    )
)
# ICU orders marks in quadratic time, and no file system takes a name this long.
_LONGEST_COMPARED = 1024


def hidden_characters(name: str, path: str) -> Iterator[Problem]:
    if not any(map(is_hidden, name)):
        return
    rest = re.sub(_SPELLING, "", name)
    if re.search(_RIGHT_TO_LEFT, name):
        # These only settle which way neighbouring digits and punctuation go.
        rest = re.sub("[\u061c\u200e\u200f]", "", rest)
    hint = _("rename it without them, unless they are meant")
    if found := [char for char in rest if char in _BIDI]:
        message = _("{characters} can make the name show in another order than it has")
        yield warning("bidi-character", message.format(characters=described(found)), hint, path)
    if found := [char for char in rest if is_hidden(char) and char not in _BIDI]:
        message = _("the name holds the invisible {characters}").format(characters=described(found))
        yield warning("invisible-character", message, hint, path)


def can_find_lookalikes() -> bool:
    """Tell whether look-alike names are found. It takes PyICU, the extra `icu`."""
    try:
        import icu  # noqa: F401
    except ImportError:
        return False
    return True


class Skeletons:
    """Groups siblings by ICU's confusable skeleton; without ICU it finds nothing."""

    @functools.cached_property
    def _skeleton(self) -> Callable[[str], str] | None:
        if not can_find_lookalikes():
            return None
        import icu

        return functools.partial(icu.SpoofChecker().getSkeleton, 0)

    @functools.cached_property
    def _ascii_shapes(self) -> frozenset[str]:
        assert self._skeleton is not None
        return frozenset(self._skeleton("".join(map(chr, range(1, 0x80)))))

    def groups(
        self, names: Sequence[str], foreign: list[str], *, are_plain: bool
    ) -> list[list[str]]:
        """`foreign` are the names that are not ASCII; `are_plain` if none hides a character."""
        skeleton = self._skeleton if len(names) > 1 else None
        if skeleton is None:
            return []
        by_shape: dict[str, list[str]] = {}
        for name in foreign:
            if len(name) <= _LONGEST_COMPARED:
                # Only newer versions of ICU drop these by themselves.
                shown = name if are_plain else "".join(c for c in name if not is_hidden(c))
                by_shape.setdefault(skeleton(shown), []).append(name)
        if any(map(self._ascii_shapes.issuperset, by_shape)):
            plain = [name for name in names if name.isascii() and "\0" not in name]
            for name, shape in zip(plain, skeleton("\0".join(plain)).split("\0"), strict=False):
                if shape in by_shape:
                    by_shape[shape].append(name)
        return [group for group in by_shape.values() if len(group) > 1 and _differ_abroad(group)]


def _differ_abroad(names: list[str]) -> bool:
    """Leave out `1` beside `l`, and `rn` beside `m`, which people live with everywhere."""
    return len({re.sub("[\0-\x7f]+", "-", name) for name in names}) > 1


def lookalike_names(names: Sequence[str], paths: Sequence[str]) -> Problem:
    shared = set.intersection(*map(set, names))
    odd = [char for name in names for char in name if char not in shared and not char.isascii()]
    odd = odd or [char for char in names[0] if not char.isascii()]
    message = _("these names look alike, but differ in {characters}")
    hint = _("rename or remove all but one of them")
    return warning("lookalike-names", message.format(characters=described(odd)), hint, *paths)
