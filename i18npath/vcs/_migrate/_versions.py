"""Every version of every file in a history: which charset it is in, and what it becomes."""

import collections
import contextlib
import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from i18npath._evidence import (
    SHORT,
    CharsetReading,
    ContentKind,
    Detection,
    Sample,
    charset_of_line,
    detect,
    has_plain_lines,
    high_bytes,
    may_be_noise,
    proofread,
    reads_alike,
    take_sample,
)
from i18npath.attributes import (
    GITATTRIBUTES,
    MAX_FILE_BYTES,
    MT_ATTRS,
    Attributes,
    MtRules,
    Value,
    restate_gitattributes,
    restate_mt_attrs,
)
from i18npath.charsets import UTF_8, Charset, Environment, LineEnd, lookup_charset
from i18npath.paths import basename
from i18npath.pipeline import Origin, Recoding, head, is_called_binary, origins, sample_of_whole
from i18npath.problems import InputError, OperationError
from i18npath.vcs._migrate._words import Doubt

Read = Callable[[bytes], Iterable[bytes]]
Put = Callable[[Iterable[bytes]], bytes]
"""Writes a blob and returns its id. If the chunks raise, nothing is written."""

# With less than this in common, two versions are judged separately.
_SHARED_BYTES = 120
# A version with this many bytes beyond ASCII can speak for the others.
_TELLING_BYTES = 40


class Version(NamedTuple):
    path: str
    id: bytes


class Versions:
    """`versions` has those of one path together, oldest first. `rules` are the newest commit's."""

    def __init__(self, versions: Iterable[Version], read: Read, rules: Attributes) -> None:
        self._read, self._rules = read, rules
        self._sample_of: dict[Version, int] = {}
        self.samples: list[tuple[str, Sample]] = []
        self.doubts: list[Doubt] = []
        for path, group in itertools.groupby(versions, lambda version: version.path):
            known: dict[Sample, int] = {}
            sample = None
            for version in group:
                try:
                    chunks = read(version.id)
                    if not (sample and _is_in_same_charset(chunks, sample)):
                        sample = _essence(sample_of_whole(chunks, path), is_first=not known)
                except OperationError:
                    self.doubts.append(Doubt("missing", version.id.decode(), path))
                    continue
                self._sample_of[version] = known.setdefault(sample, len(self.samples))
                if known[sample] == len(self.samples):
                    self.samples.append((path, sample))

    def convert(
        self, detections: Sequence[Detection], charsets: Sequence[Charset], store: Put
    ) -> Iterator[tuple[Version, bytes]]:
        """Store each version that can be read, and yield it with its new id."""
        pairs = list(zip(self.samples, detections, strict=True))
        proven = {(path, each.charset) for (path, _sample), each in pairs if each.sure}
        long = {
            (path, each.charset)
            for (path, sample), each in pairs
            if len(sample.lines) > _SHARED_BYTES
        }
        usual = collections.defaultdict[str, dict[Charset, None]](dict)
        for (path, sample), each in pairs:
            if each.sure and each.charset and high_bytes(sample.lines) >= _TELLING_BYTES:
                usual[path][each.charset] = None
        for version, number in self._sample_of.items():
            (path, sample), found = self.samples[number], detections[number]
            chunks = self._read(version.id)
            if sample.kind is ContentKind.BINARY or self._is_kept(version, sample):
                yield version, store(chunks)
                continue
            if (path, found.charset) not in long and may_be_noise(head(chunks, SHORT), found):
                self.doubts.append(Doubt("kept", version.id.decode(), path, found.charset))
                yield version, store(chunks)
                continue
            # A guess is sure enough if another version of the file is certainly in that charset.
            found = found._replace(sure=(path, found.charset) in proven)
            found = _like_other_versions(found, sample, usual[path])
            write = functools.partial(_stored, path, store)
            yield version, self._text(version, chunks, sample, found, charsets, write)

    def _text(
        self,
        version: Version,
        chunks: Iterable[bytes],
        sample: Sample,
        detection: Detection,
        charsets: Sequence[Charset],
        write: Put,
    ) -> bytes:
        target = lookup_charset("UTF-8-BOM") if sample.is_marked else UTF_8
        doubt = functools.partial(Doubt, id=version.id.decode(), path=version.path)
        ways = list[Origin]()
        for origin, is_sure in self._ways(version.path, chunks, detection, charsets):
            with contextlib.suppress(InputError):
                id = write(Recoding(version.path, origin, target).run(chunks))
                self.doubts += [] if is_sure else [doubt("unsure", charset=origin.charset)]
                return id
            ways.append(origin)
        by_line = next((origin for origin in ways if origin.others), None)
        self.doubts.append(doubt("damaged", charset=by_line and by_line.charset))
        if by_line is None:
            return write(chunks)
        return write(Recoding(version.path, by_line, UTF_8, lenient=True).run(chunks))

    def _ways(
        self, path: str, chunks: Iterable[bytes], detection: Detection, charsets: Sequence[Charset]
    ) -> Iterator[tuple[Origin, bool]]:
        def ways(found: Detection) -> list[tuple[Origin, bool]]:
            found = proofread(found, chunks, charsets)
            return [(origin, found.sure and not found.doubt) for origin in origins(found, chunks)]

        ruled = None if detection.sure else self._rules.conversion(path).charset
        if ruled and has_plain_lines(ruled):
            # It is no proof: it may be `init`'s guess, and an older version may differ.
            yield from ways(Detection(ContentKind.LEGACY, (CharsetReading(ruled, ""),), False))[:1]
        yield from ways(detection)
        # The sample may have been an earlier version's.
        alone = detect(take_sample(chunks, path), charsets)
        if alone.sure and alone != detection:
            yield from ways(alone)

    def _is_kept(self, version: Version, sample: Sample) -> bool:
        """A rule may say that a file is binary although it reads as text."""
        if not is_called_binary(self._rules.explain(version.path)):
            return False
        if not (sample.charset and sample.charset.name.startswith(("US-ASCII", "UTF-8"))):
            self.doubts.append(Doubt("kept", version.id.decode(), version.path))
        return True


def _like_other_versions(found: Detection, sample: Sample, usual: Collection[Charset]) -> Detection:
    """Take a charset that the file is usually in, unless the guess reads far better."""
    if found.charset is None or found.charset in usual or found.others:
        return found
    lines = sample.lines.splitlines()
    for charset in filter(has_plain_lines, usual):
        if {charset_of_line(line, charset, [found.charset]) for line in lines} == {charset}:
            if not reads_alike(sample, charset, found.charset):
                return found._replace(readings=(CharsetReading(charset, ""),), sure=False)
            break
    return found


def _essence(sample: Sample, *, is_first: bool) -> Sample:
    """The words of one UTF-8 version teach the detector as much as those of all."""
    return sample if is_first or not sample.charset else sample._replace(unicode_lines=b"")


def _is_in_same_charset(chunks: Iterable[bytes], sample: Sample) -> bool:
    """Say whether a version still has most of the legacy lines of an earlier one's sample."""
    if sample.charset or sample.unicode_lines or not isinstance(chunks, list):
        return False
    data, lines = b"".join(chunks), sample.lines.split(b"\n")
    shared = sum(len(line) for line in lines if line in data)
    return shared >= max(_SHARED_BYTES, len(sample.lines) // 2) and b"\0" not in data


def _stored(path: str, store: Put, chunks: Iterable[bytes]) -> bytes:
    """In the new history every file is UTF-8, in a checkout too, so no rule may say otherwise."""
    if path != MT_ATTRS and basename(path) != GITATTRIBUTES:
        return store(chunks)
    pieces = iter(chunks)
    data = head(pieces, MAX_FILE_BYTES)
    if path != MT_ATTRS:
        data = restate_gitattributes(data, _in_utf8)
    else:
        with contextlib.suppress(InputError):  # Rules that cannot be read say nothing.
            data = restate_mt_attrs(
                data, _in_utf8, dict.fromkeys(_lines_of_the_locale(data), UTF_8)
            )
    return store(itertools.chain([data], pieces))


def _in_utf8(value: Value) -> Value:
    if isinstance(value, Charset):
        return value if value.name.startswith("UTF-8") else UTF_8
    return LineEnd.LF if value is LineEnd.NEL else value


def _lines_of_the_locale(data: bytes) -> Iterator[int]:
    """Find each stanza that turns conversion on and leaves the charset to the locale."""
    for rule in MtRules(data, Environment()).stanzas:
        said = {key: (str(value).lower(), line) for key, value, line in rule.settings}
        value, line = said.get("charconv") or said.get("text") or ("", None)
        if value == "true" and line and "charset" not in said:
            yield line
