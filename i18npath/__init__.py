"""One identity for a source tree on every machine.

These are the names that most embedders need. Each subpackage's `__all__` lists the rest of the
public interface; modules that start with an underscore are private.
"""

import importlib

from i18npath._version import __version__ as __version__

TYPE_CHECKING = False  # Under `python -m`, even `typing` might come from the current directory.
if TYPE_CHECKING:
    from i18npath.charsets import Environment, LineEnd
    from i18npath.manifest import Manifest, diff
    from i18npath.paths import Form
    from i18npath.pipeline import Entry, Kind, Source, Store, build_manifest
    from i18npath.portability import check_paths
    from i18npath.problems import I18nPathError, InputError, OperationError, Problem, Severity
    from i18npath.store import SQLiteStore
    from i18npath.worktree import Worktree

__all__ = [
    "Entry",
    "Environment",
    "Form",
    "I18nPathError",
    "InputError",
    "Kind",
    "LineEnd",
    "Manifest",
    "OperationError",
    "Problem",
    "SQLiteStore",
    "Severity",
    "Source",
    "Store",
    "Worktree",
    "build_manifest",
    "check_paths",
    "diff",
]

_DOORS = (
    "problems",
    "charsets",
    "paths",
    "manifest",
    "pipeline",
    "worktree",
    "store",
    "portability",
)


def __getattr__(name: str) -> object:
    # Importing on first use keeps a hook or a filter from paying for parts that it never calls.
    for door in _DOORS if name in __all__ else ():
        module = importlib.import_module(f"{__name__}.{door}")
        if name in module.__all__:
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
