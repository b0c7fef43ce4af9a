"""The rules that a host's work tree is under, for git, Mercurial and dulwich alike.

Bytes do not tell their charset, and a host changes the attribute files behind our back. So each
work tree keeps a `_record` of the rules that are *applied*, and `_files` reads and writes by those
alone. Only `_sync` moves them on to the *wanted* ones, and it rewrites the files as it does.
An adapter supplies a `_host`, and holds no rule of its own.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily

if TYPE_CHECKING:
    from i18npath.vcs._applied._faults import stored_problems
    from i18npath.vcs._applied._files import Intake, WorkingFiles, left_as_utf8
    from i18npath.vcs._applied._host import MOST_SAMPLED, Host
    from i18npath.vcs._applied._record import (
        RECORD_FILE,
        UTF8_DIRECTORY,
        AppliedRules,
        Utf8Files,
        load_applied,
    )
    from i18npath.vcs._applied._rewriting import Outcome, Reach
    from i18npath.vcs._applied._rules import RULES_PATH, TreeRules, is_attribute_file
    from i18npath.vcs._applied._sync import Sync
else:
    __getattr__ = lazily(__name__)
