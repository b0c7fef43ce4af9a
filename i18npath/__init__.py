"""One identity for a source tree on every machine.

These are the names that most embedders need. Each subpackage's `__all__` lists the rest of the
public interface; modules that start with an underscore are private.
"""

from i18npath._doors import lazily
from i18npath._version import __version__ as __version__

TYPE_CHECKING = False  # Under `python -m`, even `typing` might come from the current directory.
if TYPE_CHECKING:
    from i18npath._evidence._detection import CharsetReading
    from i18npath._operations._check import CheckResult, Policy, check
    from i18npath._operations._convert import ConvertedFile, ConvertPlan, plan_convert, undo_convert
    from i18npath._operations._explain import ChangeKind, Explanation, explain
    from i18npath._operations._fix import FixPlan, plan_fix, undo_fix
    from i18npath._operations._init import DetectedFile, InitPlan, LegacyNames, plan_init
    from i18npath._operations._migrate import migrate_history
    from i18npath._operations._settings import Options
    from i18npath._operations._sources import OpenSource, open_source
    from i18npath.charsets import Environment, LineEnd
    from i18npath.manifest import Manifest, diff
    from i18npath.paths import Form
    from i18npath.pipeline import Entry, Kind, Progress, Source, Store, build_manifest
    from i18npath.pipeline._recoding import Restatement
    from i18npath.portability import Rename, check_paths
    from i18npath.problems import I18nPathError, InputError, OperationError, Problem, Severity
    from i18npath.store import SQLiteStore
    from i18npath.vcs._migrate._migration import Migration
    from i18npath.vcs._migrate._words import Doubt
    from i18npath.worktree import Worktree
else:
    __getattr__ = lazily(
        __name__,
        {
            "_operations._check": "CheckResult Policy check",
            "_operations._convert": "ConvertPlan ConvertedFile plan_convert undo_convert",
            "_operations._explain": "ChangeKind Explanation explain",
            "_operations._fix": "FixPlan plan_fix undo_fix",
            "_operations._init": "DetectedFile InitPlan LegacyNames plan_init",
            "_evidence._detection": "CharsetReading",
            "_operations._migrate": "migrate_history",
            "_operations._settings": "Options",
            "_operations._sources": "OpenSource open_source",
            "charsets": "Environment LineEnd",
            "manifest": "Manifest diff",
            "paths": "Form",
            "pipeline": "Entry Kind Progress Source Store build_manifest",
            "pipeline._recoding": "Restatement",
            "portability": "Rename check_paths",
            "problems": "I18nPathError InputError OperationError Problem Severity",
            "store": "SQLiteStore",
            "vcs._migrate._migration": "Migration",
            "vcs._migrate._words": "Doubt",
            "worktree": "Worktree",
        },
    )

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
