"""Many small files as they are, for a caller that looks at their bytes itself."""

from collections.abc import Iterator, Sequence

from i18npath._kernel._quick import QUICK_LIMIT, convert_files
from i18npath._kernel._twin import VERBATIM

_AT_ONCE = 64


def read_quickly(paths: Sequence[bytes]) -> Iterator[bytes | None]:
    """Yield each file's bytes, or `None` if it is large or unusual."""
    done = 0
    while some := tuple(paths[done : done + _AT_ONCE]):
        contents = convert_files(some, (VERBATIM,) * len(some), QUICK_LIMIT, "sha1", 0, True)[1]
        done += len(contents)
        yield from contents
