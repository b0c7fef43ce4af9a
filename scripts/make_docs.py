"""Write the pages that are made from the code: `python -m scripts.make_docs`.

A test fails while one of them is out of date.
"""

import itertools
import os
from pathlib import Path

from i18npath.problems import Severity
from i18npath.problems._codes import Code, codes
from scripts.describe_api import api_reference
from scripts.describe_commands import command_reference, man_page

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "Made by scripts/make_docs.py. Do not edit."


def problem_codes() -> str:
    text = """# Problem codes

A code is stable and never translated, so scripts may match it. An error stops the work. A warning
does not, unless `--strict` is given. `commit` reports the errors under Portability as warnings.
"""
    for topic, rows in itertools.groupby(codes().values(), lambda code: code.topic):
        text += f"\n## {topic}\n\n| Code | Severity | Meaning | Remedy |\n|---|---|---|---|\n"
        for row in rows:
            text += f"| `{row.name}` | {_severity(row)} | {row.summary} | {row.remedy} |\n"
    return text


def _severity(code: Code) -> str:
    [other] = set(Severity) - {code.severity}
    return f"{code.severity}; {other} {code.exception}" if code.exception else code.severity


def pages() -> dict[Path, str]:
    comment = f"<!-- {NOTICE} -->\n\n"
    return {
        DOCS / "reference/problem-codes.md": comment + problem_codes(),
        DOCS / "reference/commands.md": comment + command_reference(),
        DOCS / "reference/api.md": comment + api_reference(),
        DOCS / "i18npath.1": f'.\\" {NOTICE}\n{man_page()}',
    }


if __name__ == "__main__":
    os.environ["LANGUAGE"] = "C"
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
