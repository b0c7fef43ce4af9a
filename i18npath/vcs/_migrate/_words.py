"""The short texts of a history: messages, people, and the names of files and branches."""

import collections
import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from i18npath._evidence import (
    ContentKind,
    Detection,
    Sample,
    lookalike_names,
    proofread,
    sample_of_lines,
    take_sample,
)
from i18npath.charsets import UTF_8, Charset, is_utf8, lookup_charset, supersets
from i18npath.paths import raw_text
from i18npath.pipeline import Origin, Recoding, origins
from i18npath.problems import InputError

# Stands for the directory of all messages, so that they vouch for each other.
_MESSAGES = "\0"


class Doubt(NamedTuple):
    """Something that was converted without certainty, or only in part, or not at all.

    `id` names the blob, commit or tag in the original. `charset` is what it was read as.
    """

    reason: Literal["unsure", "damaged", "kept", "missing"]
    id: str
    path: str
    charset: Charset | None = None


class _Word(NamedTuple):
    place: str
    id: bytes
    declared: Charset | None


class Words:
    """Takes note of texts, gives their samples, and is then told their charsets."""

    def __init__(self) -> None:
        self._noted: dict[tuple[bytes, bytes | None], _Word] = {}
        self._new: dict[tuple[bytes, bytes | None], bytes] = {}
        self._unicode_names: dict[bytes, _Word] = {}
        self.doubts: list[Doubt] = []

    def note_message(self, raw: bytes, id: bytes, encoding: bytes | None) -> None:
        """`encoding` is the commit's own word for its charset, if it has one."""
        if (b"\x1b$" in raw or not raw.isascii()) and (raw, encoding) not in self._noted:
            declared = None
            with contextlib.suppress(InputError):
                declared = lookup_charset(encoding.decode("latin-1")) if encoding else None
            self._noted[raw, encoding] = _Word(_MESSAGES, id, declared)

    def note_path(self, path: bytes, id: bytes) -> None:
        place = ""
        for raw in () if path.isascii() else path.split(b"/"):
            if is_utf8(raw):
                self._unicode_names.setdefault(raw, _Word(place + "/", id, None))
            elif not raw.isascii():
                self._noted.setdefault((raw, None), _Word(place + "/", id, None))
            place = f"{place}/{raw_text(raw)}".removeprefix("/")

    def samples(self) -> Iterator[tuple[str, Sample]]:
        for number, ((raw, _encoding), word) in enumerate(self._noted.items()):
            sample = take_sample([raw]) if word.place == _MESSAGES else None
            if sample is None or sample.kind is ContentKind.BINARY:
                sample = sample_of_lines(raw.splitlines())
            place = word.place.removesuffix("/")
            yield f"{place}/{number}".removeprefix("/"), sample._replace(declared=word.declared)

    def settle(self, detections: Sequence[Detection], charsets: Sequence[Charset]) -> None:
        votes: collections.Counter[Charset] = collections.Counter()
        for (key, word), detection in zip(self._noted.items(), detections, strict=True):
            charset = self._convert(key, word, proofread(detection, [key[0]], charsets))
            if charset and word.place != _MESSAGES:
                votes[charset] += 1
        for charset, _count in votes.most_common(1):
            legacy, doubtful = lookalike_names(self._unicode_names, charset, is_in_use=True)
            self._new |= {(raw, None): text.encode() for raw, text in legacy.items()}
            for raw in doubtful:
                self._doubt("unsure", self._unicode_names[raw], raw, UTF_8)

    def message(self, raw: bytes, encoding: bytes | None = None) -> bytes:
        return self._new.get((raw, encoding), raw)

    def path(self, path: bytes) -> bytes:
        return path if path.isascii() else b"/".join(map(self.message, path.split(b"/")))

    def _convert(
        self, key: tuple[bytes, bytes | None], word: _Word, detection: Detection
    ) -> Charset | None:
        raw, declared = key[0], word.declared
        if detection.charset == UTF_8 and not detection.is_damaged:
            return None
        stated = [*map(Origin, (declared, *supersets(declared)))] if declared else []
        for origin in [*stated, *origins(detection, [raw])]:
            with contextlib.suppress(InputError):
                self._new[key] = b"".join(Recoding(None, origin, UTF_8).run([raw]))
                if origin not in stated and (detection.doubt or not detection.sure):
                    self._doubt("unsure", word, self._new[key], origin.charset)
                return origin.charset
        if ways := origins(detection, [raw]) if word.place == _MESSAGES else []:
            self._new[key] = b"".join(Recoding(None, ways[-1], UTF_8, lenient=True).run([raw]))
        self._doubt("damaged", word, raw, None)
        return None

    def _doubt(
        self,
        reason: Literal["unsure", "damaged"],
        word: _Word,
        text: bytes,
        charset: Charset | None,
    ) -> None:
        path = "" if word.place == _MESSAGES else (word.place + raw_text(text)).removeprefix("/")
        self.doubts.append(Doubt(reason, word.id.decode(), path, charset))
