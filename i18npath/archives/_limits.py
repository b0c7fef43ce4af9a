"""How much an archive may hold, whatever its format."""

from i18npath.problems import InputError, _, error

MAX_ENTRIES = 1_000_000
MAX_DIRECTORY_BYTES = 256 << 20
MAX_TOTAL_SIZE = 64 << 30
MAX_DICTIONARY = 256 << 20
# Small archives may pack as tightly as they like; a large expansion needs a large archive.
MAX_RATIO = 250
RATIO_APPLIES_FROM = 2 << 30


def limit_expansion(size: int, archive_size: int) -> None:
    limit = min(MAX_TOTAL_SIZE, max(RATIO_APPLIES_FROM, MAX_RATIO * archive_size))
    if size > limit:
        message = _("an archive of this size may expand to at most {limit} bytes")
        raise over_limit(message.format(limit=limit))


def limit_entries(count: int, size: int) -> None:
    """`size` is that of their names and whatever else describes them."""
    if count > MAX_ENTRIES or size > MAX_DIRECTORY_BYTES:
        message = _("an archive may have at most {entries} entries, described in {size} bytes")
        raise over_limit(message.format(entries=MAX_ENTRIES, size=MAX_DIRECTORY_BYTES))


def over_limit(message: str) -> InputError:
    hint = _("if you trust the archive, extract it and name the directory instead")
    return InputError(error("limit-exceeded", message, hint))
