"""What `Attributes.explain` answers. A scan does not need it, and the class is slow to build."""

import attrs


@attrs.frozen
class Attribute:
    """An attribute in force, and the file and line that gave it; both None for an embedder's.

    Git's `key` and `-key` have the values `set` and `unset`, as `git check-attr` shows them.
    """

    key: str
    value: str
    source: str | None
    line: int | None
