from i18npath._kernel._twin import Converted

WIDEST_LANES: int
HAS_SHA_INSTRUCTIONS: int

def list_directories(
    paths: tuple[bytes, ...], stamped: bool, /
) -> list[tuple[bytes, ...] | int]: ...
def convert_files(
    paths: tuple[bytes, ...],
    tables: tuple[bytes, ...],
    limit: int,
    hash: str,
    lanes: int,
    keep: bool,
    /,
) -> Converted: ...
def write_files(
    jobs: tuple[tuple[bytes, bytes, bytes, int], ...], hash: str, lanes: int, /
) -> list[str | None]: ...
