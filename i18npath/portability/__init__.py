"""Will these names work on every file system? Profiles, and the checks that read them."""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.portability._check._baseline import MAX_BASELINE_BYTES, Accepted, Baseline, unmatched
from i18npath.portability._check._deceptive import can_find_lookalikes
from i18npath.portability._check._paths import Advice, Checker, check_paths
from i18npath.portability._escaping import escape_name, unescape_name
from i18npath.portability._listing import Listing
from i18npath.portability._profiles._file import MAX_PROFILE_BYTES, format_profile, parse_profile
from i18npath.portability._profiles._folding import Folding, NormalForm, Tailoring, loose_key
from i18npath.portability._profiles._profile import FormBehaviour, Limit, Profile, Unit
from i18npath.portability._profiles._targets import (
    TARGET_NAMES,
    Targets,
    lookup_profile,
    resolve_targets,
)

if TYPE_CHECKING:
    from i18npath.portability._plan._moves import Moves
    from i18npath.portability._plan._renames import Rename, moves_of, plan_renames
    from i18npath.portability._plan._tree import Spelling
    from i18npath.portability._unicode import CharacterMap
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "Baseline",
    "Folding",
    "FormBehaviour",
    "Limit",
    "Listing",
    "NormalForm",
    "Profile",
    "Tailoring",
    "Unit",
    "can_find_lookalikes",
    "check_paths",
    "escape_name",
    "format_profile",
    "lookup_profile",
    "parse_profile",
    "unescape_name",
]
