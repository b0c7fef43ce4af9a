"""The choices under which a tree is read or written."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from i18npath._ids import SHA1, Hash
from i18npath.attributes import RuleFile
from i18npath.charsets import Environment
from i18npath.manifest import Manifest
from i18npath.paths import BOOKKEEPING, Form, NameConverter


class Settings(NamedTuple):
    """All that decides a tree's manifest, besides the tree.

    `outside` has rules that win over the tree's. A path of `only` may be missing if `tracked`, the
    base, has it; with `spare_tracked`, ignore rules pass over that base's files.
    """

    environment: Environment
    form: Form = Form.COMPOSED
    exclude: Sequence[str] = ()
    gitignore: bool = False
    attributes: Mapping[str, Mapping[str, str]] | None = None
    only: Collection[str] | None = None
    hash: Hash = SHA1
    outside: RuleFile | None = None
    text_auto: bool = False
    bookkeeping: frozenset[str] = BOOKKEEPING
    tracked: Manifest | None = None
    spare_tracked: bool = False

    @property
    def names(self) -> NameConverter:
        return NameConverter(self.environment, self.form)
