"""Reading and unpacking a bounded piece at a time, which zips and tars share."""

from collections.abc import Callable, Iterator
from typing import IO, Any

from i18npath.pipeline import CHUNK_SIZE


def pieces_of(file: IO[bytes], start: int, size: int) -> Iterator[bytes]:
    """Several may be under way on one file, though not in several threads."""
    for at in range(0, size, CHUNK_SIZE):
        file.seek(start + at)
        yield file.read(min(CHUNK_SIZE, size - at))


def drained(
    decompressor: Any,  # noqa: ANN401
    packed: Iterator[bytes],
    most: int,
    refuse: Callable[[Exception], Exception],
    refusal: type[Exception],
) -> Iterator[bytes]:
    """Unpack until the stream or `packed` ends. Only zlib hands back the input that it left."""
    data, is_hungry = b"", True
    while not decompressor.eof:
        data = next(packed, b"") if is_hungry else data
        try:
            piece = decompressor.decompress(data, most)
        except refusal as cause:
            raise refuse(cause) from None
        if piece:
            yield piece
        elif is_hungry and not data:
            return
        data = getattr(decompressor, "unconsumed_tail", b"")
        is_hungry = getattr(decompressor, "needs_input", not data)
