"""One identity for a source tree on every machine.

These are the names that most embedders need. Each subpackage's `__all__` lists the rest of the
public interface; modules that start with an underscore are private.
"""

from i18npath._doors import lazily
from i18npath._version import __version__ as __version__

TYPE_CHECKING = False  # Under `python -m`, even `typing` might come from the current directory.
if TYPE_CHECKING:
    from i18npath._evidence import CharsetReading
    from i18npath._operations import (
        ChangeKind,
        CheckResult,
        ConvertedFile,
        ConvertPlan,
        DetectedFile,
        Explanation,
        FixPlan,
        InitPlan,
        LegacyNames,
        OpenSource,
        Options,
        Policy,
        check,
        explain,
        migrate_history,
        open_source,
        plan_convert,
        plan_fix,
        plan_init,
        undo_convert,
        undo_fix,
    )
    from i18npath.charsets import Environment, LineEnd
    from i18npath.manifest import Manifest, diff
    from i18npath.paths import Form
    from i18npath.pipeline import Entry, Kind, Progress, Restatement, Source, Store, build_manifest
    from i18npath.portability import Rename, check_paths
    from i18npath.problems import I18nPathError, InputError, OperationError, Problem, Severity
    from i18npath.store import SQLiteStore
    from i18npath.vcs import Doubt, Migration
    from i18npath.worktree import Worktree
else:
    __getattr__ = lazily(__name__)


__all__ = [
    "ChangeKind",
    "CharsetReading",
    "CheckResult",
    "ConvertPlan",
    "ConvertedFile",
    "DetectedFile",
    "Doubt",
    "Entry",
    "Environment",
    "Explanation",
    "FixPlan",
    "Form",
    "I18nPathError",
    "InitPlan",
    "InputError",
    "Kind",
    "LegacyNames",
    "LineEnd",
    "Manifest",
    "Migration",
    "OpenSource",
    "OperationError",
    "Options",
    "Policy",
    "Problem",
    "Progress",
    "Rename",
    "Restatement",
    "SQLiteStore",
    "Severity",
    "Source",
    "Store",
    "Worktree",
    "build_manifest",
    "check",
    "check_paths",
    "diff",
    "explain",
    "migrate_history",
    "open_source",
    "plan_convert",
    "plan_fix",
    "plan_init",
    "undo_convert",
    "undo_fix",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
