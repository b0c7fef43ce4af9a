"""One identity for a source tree on every machine.

These are the names that most embedders need. Each subpackage's `__all__` lists the rest of the
public interface; modules that start with an underscore are private.
"""

from i18npath._doors import lazily
from i18npath._version import __version__ as __version__

TYPE_CHECKING = False  # Under `python -m`, even `typing` might come from the current directory.
if TYPE_CHECKING:
    from i18npath._operations._settings import Options
    from i18npath._operations._sources import OpenSource, open_source
    from i18npath.charsets import Environment, LineEnd
    from i18npath.manifest import Manifest, diff
    from i18npath.paths import Form
    from i18npath.pipeline import Entry, Kind, Source, Store, build_manifest
    from i18npath.portability import check_paths
    from i18npath.problems import I18nPathError, InputError, OperationError, Problem, Severity
    from i18npath.store import SQLiteStore
    from i18npath.worktree import Worktree
else:
    __getattr__ = lazily(
        __name__,
        {
            "_operations._settings": "Options",
            "_operations._sources": "OpenSource open_source",
            "charsets": "Environment LineEnd",
            "manifest": "Manifest diff",
            "paths": "Form",
            "pipeline": "Entry Kind Source Store build_manifest",
            "portability": "check_paths",
            "problems": "I18nPathError InputError OperationError Problem Severity",
            "store": "SQLiteStore",
            "worktree": "Worktree",
        },
    )

__all__ = [
    "Entry",
    "Environment",
    "Form",
    "I18nPathError",
    "InputError",
    "Kind",
    "LineEnd",
    "Manifest",
    "OpenSource",
    "OperationError",
    "Options",
    "Problem",
    "SQLiteStore",
    "Severity",
    "Source",
    "Store",
    "Worktree",
    "build_manifest",
    "check_paths",
    "diff",
    "open_source",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
