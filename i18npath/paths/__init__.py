"""File names, between their external and their internal form."""

from i18npath.paths._bookkeeping import (
    BOOKKEEPING,
    OLD_MONOTONE,
    RENAME_SUFFIX,
    STATE_DIRECTORY,
    bookkeeping_alias,
    holds_old_monotone,
    loose_spelling,
    reserved_for_bookkeeping,
)
from i18npath.paths._form import Form, composed
from i18npath.paths._lists import GIT_QUOTED, MAX_LIST_BYTES, git_unquoted, parse_path_list
from i18npath.paths._local import AnyPath, absolute, exact_text, long_path, raw_bytes, raw_text
from i18npath.paths._names import (
    NameConverter,
    best_reading,
    decode_name,
    encode_name,
    in_form,
    misread_by_locale,
    quick_names,
    slashed,
    warn_of_legacy_name,
)
from i18npath.paths._restrictions import (
    MAX_DEPTH,
    InternalPath,
    absolute_path,
    all_allowed,
    ancestors,
    basename,
    component_problems,
    internal_path,
    join,
    limit_problem,
    parent,
    path_problems,
    same_internal_name,
)

__all__ = ["Form", "InternalPath", "NameConverter", "composed", "internal_path"]
