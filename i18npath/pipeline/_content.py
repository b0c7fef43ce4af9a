"""One content's way to its id."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import IO, TYPE_CHECKING, cast

from i18npath._ids import SHA1, Hash
from i18npath.charsets import UTF_8
from i18npath.contents import Conversion
from i18npath.paths import NameConverter, decode_name, encode_name, in_form, warn_of_legacy_name
from i18npath.problems import InputError, Problem, Report, _, error, located

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK_SIZE = 256 << 10
MAX_LINK_TARGET = 32_767

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Chunks:
    """A content that can be read more than once, a piece at a time."""

    def __init__(self, open: Opener) -> None:
        self._open = open

    def __iter__(self) -> Iterator[bytes]:
        with self._open() as file:
            while chunk := file.read(CHUNK_SIZE):
                yield chunk


def as_file(pieces: Iterator[bytes]) -> IO[bytes]:
    """The reverse of `Chunks`, for pieces that are not empty. A read may return less than asked."""
    return cast("IO[bytes]", _PieceReader(pieces))


class _PieceReader(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        # The inherited method would clear a buffer of `size` bytes for every small file.
        if size < 0:
            return self.readall()
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        data, self._rest = self._rest[:size], self._rest[size:]
        return bytes(data)

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        view = memoryview(buffer).cast("B")
        data = self.read(len(view))
        view[: len(data)] = data
        return len(data)


def head(chunks: Iterable[bytes], limit: int) -> bytes:
    """Return the content, or enough of it to show that it is longer than `limit`."""
    taken = []
    for chunk in chunks:
        taken.append(chunk)
        if (limit := limit - len(chunk)) < 0:
            break
    return b"".join(taken)


def content_id(
    chunks: Iterable[bytes], conversion: Conversion, hash: Hash = SHA1
) -> tuple[str | None, list[Problem]]:
    """Hash the internal form. There is no id if the content has an error."""
    problems: list[Problem] = []
    if conversion.charset is None:
        internal = conversion.to_internal(chunks, problems.append)
    else:
        from i18npath._evidence import judged_internal  # Many scans never need the judge.

        internal = judged_internal(chunks, conversion, problems.append)
    try:
        return hash.id_of_chunks(internal), problems
    except InputError as refusal:
        return None, list(refusal.problems)


def link_to_internal(names: NameConverter, target: bytes, path: str, report: Report) -> bytes:
    """Convert a link's target as a name is, but without the restrictions."""
    _checked(target, path)
    try:
        text = decode_name(names, target)
    except InputError as cause:
        message = _("in the link's target, {problem}").format(problem=cause.problems[0].message)
        hint = _("name its charset with --name-charset, or make the link again")
        raise InputError(error("undecodable-link", message, hint, path)) from None
    text = in_form(names, text)
    warn_of_legacy_name(names, target, text, report, path)
    return (text.replace("\\", "/") if names.environment.windows else text).encode()


def link_to_external(names: NameConverter, content: bytes, path: str) -> bytes:
    try:
        text = UTF_8.decode(_checked(content, path))
    except InputError as cause:
        raise InputError(*located(cause.problems, path)) from None
    return encode_name(names, text.replace("/", "\\") if names.environment.windows else text, path)


def _checked(target: bytes, path: str) -> bytes:
    if target and len(target) <= MAX_LINK_TARGET and b"\0" not in target:
        return target
    message = _("a link's target may not be empty, hold NUL or exceed {limit} bytes")
    hint = _("give the link a path as its target")
    raise InputError(error("bad-link", message.format(limit=MAX_LINK_TARGET), hint, path))
