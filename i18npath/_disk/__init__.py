"""How our own files are kept: one atomic write, and one reader of versioned records."""

from i18npath._disk._atomic import (
    CREATE_FLAGS,
    READ_FLAGS,
    created,
    opened,
    sync_directory,
    sync_file,
    write_atomically,
)
from i18npath._disk._records import Damaged, expected, read_record
