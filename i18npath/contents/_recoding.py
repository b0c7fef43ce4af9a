"""Charset conversion of a content in both directions, with the checks that make it lossless."""

import itertools
from collections.abc import Iterable, Iterator

from i18npath.charsets import (
    AS_SAVED,
    UTF_8,
    Charset,
    Lockstep,
    Utf8Probe,
    decoder,
    encoder,
    iconv_difference,
    is_legacy,
    unchecked_encoder,
)
from i18npath.contents import _hints
from i18npath.contents._searches import walks_to_end
from i18npath.problems import Problem, Report, _, error, warning

# Only a code in NEC's rows or IBM's first can be a second spelling, so these get width 0.
_CP932_WIDTHS = bytes(
    0 if byte in b"\x87\xed\xee\xfa" else 2 if 0x81 <= byte <= 0x9F or 0xE0 <= byte <= 0xFC else 1
    for byte in range(256)
)


def read_charset(
    chunks: Iterable[bytes], charset: Charset, report: Report, *, from_locale: bool, from_git: bool
) -> Iterator[bytes]:
    """Yield the chunks as UTF-8, each cut between characters."""

    def undecodable(message: str, line: int | None, offset: int | None) -> Problem:
        hint = _hints.for_undecodable(chunk, charset, from_git)
        return error("undecodable-content", message, hint, line=line, offset=offset)

    decode = decoder(charset, undecodable).decode
    restoration = _Restoration(charset, from_git) if charset not in (UTF_8, AS_SAVED) else None
    lookalike = Utf8Probe() if from_locale and is_legacy(charset) else None
    may_start_with_mark = charset.name in ("UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")
    is_as_in_git, last = from_git, ""
    for chunk, final in _with_end(chunks):
        text = decode(chunk, final)
        if may_start_with_mark and text:
            may_start_with_mark = False
            if text[0] in "\ufeff\ufffe":
                message = _("{charset} has no byte order mark, so the file's is stored as text")
                hint = _hints.for_byte_order(from_git)
                report(warning("mark-as-text", message.format(charset=charset.name), hint))
        if restoration and (problem := restoration.check(chunk, text, final)):
            restoration = None
            report(problem)
        # A difference may be two characters, with a cut between them.
        if is_as_in_git and (problem := iconv_difference(charset, last + text)):
            is_as_in_git = False
            report(problem)
        last = text[-1:] or last
        if lookalike:
            lookalike.add(chunk, final)
        yield text.encode()
    if lookalike and lookalike.is_utf8:
        message = _(
            "the text was read as {charset}, which came from a locale, but looks like UTF-8"
        )
        hint = _("if it is UTF-8, pass --charset UTF-8; if not, name its charset in .mt-attrs")
        report(warning("looks-like-utf8", message.format(charset=charset.name), hint))


def write_charset(chunks: Iterable[bytes], charset: Charset) -> Iterator[bytes]:
    encode = encoder(charset, _unencodable).encode
    for text, final in _internal_text(chunks):
        yield text.encode() if charset == UTF_8 else encode(text, final)


def whole_characters(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Check that a stored text is UTF-8, and cut it only between characters."""
    return (text.encode() for text, _final in _internal_text(chunks))


def _with_end(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
    return itertools.chain(((chunk, False) for chunk in chunks), [(b"", True)])


def _internal_text(chunks: Iterable[bytes]) -> Iterator[tuple[str, bool]]:
    decode = decoder(UTF_8, _not_utf8).decode
    return ((decode(chunk, final), final) for chunk, final in _with_end(chunks))


def _unencodable(message: str, line: int | None, _offset: int | None) -> Problem:
    hint = _("choose a charset that has it, with --charset or in the file's attributes")
    return error("unencodable-content", message, hint, line=line)


def _not_utf8(message: str, line: int | None, offset: int | None) -> Problem:
    hint = _("the file was stored without its charset conversion; commit it again")
    return error("stored-not-utf8", message, hint, line=line, offset=offset)


class _Restoration:
    """Encodes the decoded text again, to see whether checkout would give the same bytes."""

    def __init__(self, charset: Charset, from_git: bool) -> None:
        self._charset, self._from_git = charset, from_git
        self._encode = unchecked_encoder(charset)
        self._bytes = Lockstep(b"")

    def check(self, chunk: bytes, text: str, final: bool) -> Problem | None:
        starts_whole = not self._bytes.expected
        if self._charset.name == "CP932" and starts_whole and walks_to_end(chunk, _CP932_WIDTHS):
            self._bytes.position += len(chunk)
            return None
        try:
            written = self._encode(text, final)
        except UnicodeError:
            # Checkout would fail, which is worse than other bytes: refuse now, with the place.
            list(write_charset([text.encode()], self._charset))
            raise
        if self._bytes.agree(chunk, written, final):
            return None
        found, wanted = (_hex(side) for side in (self._bytes.expected, self._bytes.actual))
        message = _("checkout will write {wanted} where the file has {found} (offset {offset})")
        if is_legacy(self._charset):
            hint = _("the text is the same; to keep the bytes too, turn charset conversion off")
        else:
            hint = _hints.for_byte_order(self._from_git)
        offset = self._bytes.position
        message = message.format(wanted=wanted, found=found, offset=offset)
        return warning("unrestorable-content", message, hint, offset=offset)


def _hex(data: bytes) -> str:
    return data[:2].hex(" ").upper() or _("nothing")
