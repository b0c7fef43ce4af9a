"""Why two contents differ, when they are one text saved in two ways."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from i18npath._evidence._detection._readings import usual_charsets
from i18npath._evidence._detection._sample import ContentKind, take_sample
from i18npath._evidence._detection._tree import detect
from i18npath._ids import has_id
from i18npath.charsets import UTF_8, Charset, is_legacy, lookup_charset
from i18npath.contents import marked_charset
from i18npath.problems import InputError

LINE_ENDS, CHARSET, MARK, CONTENT = "line ends", "charset", "mark", "content"
_UTF8_MARK = "\ufeff".encode()


class Difference(NamedTuple):
    """`charset` is the one that a rule has to name for the two sides to agree, if one will do."""

    reasons: tuple[str, ...]
    charset: Charset | None = None


class _Saved(NamedTuple):
    """`text` is UTF-8 without a mark, or the bytes as they are if there is no `charset`."""

    text: bytes
    charset: Charset | None
    has_mark: bool = False

    @property
    def encoding(self) -> str | None:
        return self.charset.name.removesuffix("-BOM") if self.charset else None


def explain_difference(old: bytes, new: bytes) -> Difference:
    if old.replace(b"\r\n", b"\n") == new.replace(b"\r\n", b"\n") and b"\0" not in old:
        return Difference((LINE_ENDS,))
    before, after = _as_it_shows(old), _as_it_shows(new)
    for one, other in _readings(before, after):
        if _with_lf(one.text) != _with_lf(other.text):
            continue
        found = {
            LINE_ENDS: one.text != other.text,
            CHARSET: one.encoding != other.encoding,
            MARK: one.has_mark != other.has_mark,
        }
        odd = {each.charset for each in (one, other)} - {UTF_8, None}
        # One charset may have two codes for a character.
        reasons = tuple(filter(found.__getitem__, found)) or (CHARSET,)
        return Difference(reasons, odd.pop() if len(odd) == 1 else None)
    return Difference((CONTENT,))


def saved_otherwise(data: bytes, id: str) -> bytes | None:
    """Find a content of which only the id is known, among the usual ways to save this one."""
    shown = _as_it_shows(data)
    for each in [shown, *_decoded(shown, _likeliest(shown))]:
        text = _with_lf(each.text)
        ends = dict.fromkeys([each.text, text, text.replace(b"\n", b"\r\n")])
        for mark, body in itertools.product((b"", _UTF8_MARK), ends):
            if has_id(mark + body, id):
                return mark + body
    return None


def _as_it_shows(data: bytes) -> _Saved:
    """Read what needs no guess: a mark, or valid UTF-8."""
    mark = marked_charset(data[:4])
    sample = take_sample([data]) if not mark and (b"\0" in data or b"\x1b" in data) else None
    proven = sample.charset if sample and sample.kind is not ContentKind.ASCII else None
    charset = lookup_charset(mark) if mark else proven or UTF_8
    try:
        return _Saved(charset.decode(data).encode(), charset, has_mark=bool(mark))
    except InputError:
        return _Saved(data, None)


def _readings(one: _Saved, other: _Saved) -> Iterator[tuple[_Saved, _Saved]]:
    yield one, other
    if one.charset is None and other.charset is None:
        # With neither text known, some pair of charsets would explain any changed letter.
        yield from itertools.product(*(_decoded(each, _likeliest(each)) for each in (one, other)))
    elif one.charset is None:
        yield from ((each, other) for each in _decoded(one, usual_charsets()))
    elif other.charset is None:
        yield from ((one, each) for each in _decoded(other, usual_charsets()))


def _likeliest(saved: _Saved) -> list[Charset]:
    found = None if saved.charset else detect(take_sample([saved.text])).charset
    return [found] if found and is_legacy(found) else []


def _decoded(saved: _Saved, charsets: Sequence[Charset]) -> Iterator[_Saved]:
    for charset in () if b"\0" in saved.text else charsets:
        with contextlib.suppress(InputError):
            yield _Saved(charset.decode(saved.text).encode(), charset)


def _with_lf(text: bytes) -> bytes:
    return re.sub(rb"\r\n?", b"\n", text) if b"\r" in text else text
