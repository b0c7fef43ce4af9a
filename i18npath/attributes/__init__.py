"""From `.mt-attrs`, `.gitattributes` and an embedder's attributes to each file's `Conversion`.

`_mt_attrs` and `_gitattributes` parse files into rules. A `Cascade` finds the rules that match a
name, through `_matcher`, `_automaton` and `_glob`, and `_meaning` reduces them to a conversion.
`Attributes` ties these together, and `Ignores` uses the same cascade. `_mt_writing` and
`_restating` edit rule files.
"""

from typing import TYPE_CHECKING

from i18npath._doors import lazily
from i18npath.attributes._attributes import Attributes
from i18npath.attributes._cascade import Cascade
from i18npath.attributes._gitattributes import GITATTRIBUTES
from i18npath.attributes._glob import escape_glob
from i18npath.attributes._ignore import Exclusion, Ignores
from i18npath.attributes._meaning import KEYS
from i18npath.attributes._mt_attrs import MT_ATTRS
from i18npath.attributes._mt_rules import Glob, MtRules, RuleFile
from i18npath.attributes._rules import MAX_FILE_BYTES, Rule

if TYPE_CHECKING:
    from i18npath.attributes._explanation import Attribute
    from i18npath.attributes._mt_writing import Stanza, append_stanzas, format_stanzas, rename_paths
    from i18npath.attributes._near_misses import may_name_rules, near_misses
    from i18npath.attributes._restating import (
        Value,
        append_git_lines,
        restate_gitattributes,
        restate_mt_attrs,
    )
else:
    __getattr__ = lazily(__name__)

__all__ = ["Attribute", "Attributes", "Glob", "RuleFile"]
