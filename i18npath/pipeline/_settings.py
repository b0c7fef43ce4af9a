"""The choices under which a tree is read or written."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from i18npath._ids import SHA1, Hash
from i18npath.charsets import Environment
from i18npath.paths import Form, NameConverter


class Settings(NamedTuple):
    """All that decides a tree's manifest, besides the tree."""

    environment: Environment
    form: Form = Form.COMPOSED
    exclude: Sequence[str] = ()
    gitignore: bool = False
    attributes: Mapping[str, Mapping[str, str]] | None = None
    only: Collection[str] | None = None
    hash: Hash = SHA1

    @property
    def names(self) -> NameConverter:
        return NameConverter(self.environment, self.form)
