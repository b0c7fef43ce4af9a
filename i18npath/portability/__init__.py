"""Will these names work on every file system? Profiles, and the checks that read them."""

from i18npath.portability._baseline import Baseline
from i18npath.portability._check import check_paths
from i18npath.portability._deceptive import can_find_lookalikes
from i18npath.portability._escaping import escape_name, unescape_name
from i18npath.portability._folding import Folding, NormalForm, Tailoring
from i18npath.portability._listing import Listing
from i18npath.portability._profile import FormBehaviour, Limit, Profile, Unit
from i18npath.portability._profile_file import format_profile, parse_profile
from i18npath.portability._targets import lookup_profile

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
