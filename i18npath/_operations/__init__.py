"""What each command does, as a function that takes values and returns one.

`_settings` resolves the options, `_local_tree` finds the work tree and its store, and `_sources`
opens a tree of any kind. `_inputs` and `_config` read the other files that a command is given.
Each of the rest is one command, or two that belong together.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily

if TYPE_CHECKING:
    from i18npath._operations._check._baselines import read_baseline, write_baseline
    from i18npath._operations._check._checking import CheckResult, check, check_list, check_staged
    from i18npath._operations._check._policy import Policy, read_targets
    from i18npath._operations._checkout import checkout
    from i18npath._operations._compare import Compared, compare, sides_of_diff, sides_of_verify
    from i18npath._operations._config import FORMATS, Config, find_config, read_config
    from i18npath._operations._convert._plan import ConvertPlan, plan_convert, undo_convert
    from i18npath._operations._convert._trials import ConvertedFile
    from i18npath._operations._edit_history import edited_directory
    from i18npath._operations._entry_sources import RevisionSource
    from i18npath._operations._explain import ChangeKind, Explanation, explain
    from i18npath._operations._fix import (
        FixPlan,
        finish_fix,
        journal_of,
        plan_fix,
        reencoding_hint,
        reverse_fix,
        undo_fix,
    )
    from i18npath._operations._git import (
        Synced,
        hook_check_options,
        install_in_git,
        run_git_hook,
        sync_git,
        uninstall_from_git,
        verify_git,
    )
    from i18npath._operations._init._files import DetectedFile
    from i18npath._operations._init._listing import LegacyNames
    from i18npath._operations._init._plan import InitPlan, plan_init
    from i18npath._operations._init._syntax import NATIVE, RULE_SYNTAXES
    from i18npath._operations._inputs import prerequisite, read_paths
    from i18npath._operations._local_tree import LocalTree, enclosing
    from i18npath._operations._migrate import migrate_history
    from i18npath._operations._remedy import Remedy, find_remedy
    from i18npath._operations._settings import Options
    from i18npath._operations._snapshots import SnapshotRequest, commit
    from i18npath._operations._sources import (
        REVISION,
        OpenSource,
        ReadableSource,
        open_readable,
        open_source,
        revision_of,
    )
    from i18npath._operations._store import collect, forget
    from i18npath._operations._tree_id import git_tree_id
    from i18npath._operations._why import explain_changes
else:
    __getattr__ = lazily(__name__)
