"""Problems in the forms that programs read. Each escapes a name as its own syntax requires."""

import collections
import hashlib
import json
import urllib.parse
from collections.abc import Callable, Sequence

from i18npath._version import __version__
from i18npath.problems._codes import codes
from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, Severity, encodable
from i18npath.problems._visible import printable, visible

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def formatted(problems: Sequence[Problem], format: str, directory: str = "") -> str:
    """`directory` leads from the repository to the tree, for the services that link to files."""
    return _FORMATS[format](problems, f"{directory}/" if directory else "")


def _json(problems: Sequence[Problem], _prefix: str) -> str:
    return _dumped({"problems": [problem.to_json() for problem in problems]})


def _sarif(problems: Sequence[Problem], prefix: str) -> str:
    used = sorted({problem.code for problem in problems})
    rules = [
        {
            "id": code.name,
            "shortDescription": {"text": _sarif_text(code.summary)},
            "help": {"text": _sarif_text(code.remedy)},
            "defaultConfiguration": {"level": code.severity.value},
        }
        for code in map(codes().__getitem__, used)
    ]
    results = [
        {
            "ruleId": problem.code,
            "ruleIndex": used.index(problem.code),
            "level": problem.severity.value,
            "message": {"text": _sarif_text(_words(problem, "\n"))},
            "locations": [_sarif_location(prefix + path, problem) for path in problem.paths],
            "partialFingerprints": {"i18npath/v1": fingerprint},
        }
        for problem, fingerprint in zip(problems, _fingerprints(problems, prefix), strict=True)
    ]
    driver = {"name": "i18npath", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return _dumped({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _sarif_text(text: str) -> str:
    """Braces would be placeholders there, and `[a](b)` a link."""
    if "](" in text:
        text = text.replace("[", "\\[").replace("]", "\\]")
    return text.replace("{", "{{").replace("}", "}}")


def _sarif_location(path: str, problem: Problem) -> object:
    try:
        raw = path.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raw = path.encode("utf-8", "surrogatepass")
    uri = urllib.parse.quote(raw) or "."
    # A name from an archive may start with slashes, which would name a root or a host.
    place: dict[str, object] = {
        "artifactLocation": {"uri": f"%2F{uri[1:]}" if uri.startswith("/") else uri}
    }
    if problem.line is not None:
        column = {} if problem.column is None else {"startColumn": problem.column}
        place["region"] = {"startLine": problem.line, **column}
    return {"physicalLocation": place}


def _github(problems: Sequence[Problem], prefix: str) -> str:
    lines = []
    for problem in problems:
        file = prefix + problem.paths[0] if problem.paths else None
        fields = {"file": file, "line": problem.line, "col": problem.column, "title": problem.code}
        given = ",".join(
            f"{key}={_github_text(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in fields.items()
            if value
        )
        # The log shows only the message, so that names the file too.
        words = _github_text(_words(problem, "\n", always_placed=True))
        lines.append(f"::{problem.severity.value} {given}::{words}\n")
    return "".join(lines)


def _github_text(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return "".join(printable(char) if char < "\xa0" else char for char in encodable(text))


def _gitlab(problems: Sequence[Problem], prefix: str) -> str:
    return _dumped(
        [
            {
                "description": _words(problem, "; "),
                "check_name": problem.code,
                "fingerprint": fingerprint,
                "severity": "major" if problem.severity is Severity.ERROR else "minor",
                "location": {
                    "path": encodable(prefix + "".join(problem.paths[:1])) or ".",
                    "lines": {"begin": problem.line or 1},
                },
            }
            for problem, fingerprint in zip(problems, _fingerprints(problems, prefix), strict=True)
        ]
    )


def _words(problem: Problem, separator: str, *, always_placed: bool = False) -> str:
    words = printable(problem.message) + separator
    words += _("hint: {hint}").format(hint=printable(problem.hint))
    if len(problem.paths) > (0 if always_placed else 1):
        line = "" if problem.line is None else f":{problem.line}"
        return f"{', '.join(map(visible, problem.paths))}{line}: {words}"
    return words


def _fingerprints(problems: Sequence[Problem], prefix: str) -> list[str]:
    """Tell findings apart by nothing that an edit higher up, or another language, would change."""
    seen, found = collections.Counter[str](), []
    for problem in problems:
        key = json.dumps([problem.code, prefix, problem.paths])
        seen[key] += 1
        found.append(hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest())
    return found


def _dumped(document: object) -> str:
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


_FORMATS: dict[str, Callable[[Sequence[Problem], str], str]] = {
    "json": _json,
    "sarif": _sarif,
    "github": _github,
    "gitlab": _gitlab,
}
