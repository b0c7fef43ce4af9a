"""The table of problem codes, which `codes.toml` holds. Few commands need it, so it loads late."""

import functools
import os
from typing import NamedTuple

from i18npath.problems._problem import Severity


class Code(NamedTuple):
    """`exception` says where the severity is the other one. Only a finding may be ignored."""

    name: str
    topic: str
    severity: Severity
    exception: str | None
    is_finding: bool
    summary: str
    remedy: str


@functools.cache
def codes() -> dict[str, Code]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "codes.toml"), "rb") as file:
        topics = tomllib.load(file)
    return {
        name: Code(
            name,
            topic,
            Severity(row["severity"]),
            row.get("except"),
            row.get("finding", False),
            row["summary"],
            row["remedy"],
        )
        for topic, rows in topics.items()
        for name, row in rows.items()
    }
