import json
import os

import attrs
import pytest

from i18npath.problems import error, warning
from i18npath.problems._formats import formatted

AWKWARD = "a b,c:d%\n::error::é\udce9#.txt"
PROBLEMS = [
    error("name-collision", "one name", "rename", "Ab", "ab"),
    warning("mojibake", "100% {0} [a](b)", "restore", AWKWARD, line=3, column=7),
    warning("mojibake", "again", "restore", AWKWARD, line=9, column=1),
    error("absolute-path", "a root", "drop it", "//host/a"),
    warning("empty-list", "empty", "look"),
]


def test_sarif_has_a_rule_for_each_code_and_a_uri_for_each_path():
    [run] = json.loads(formatted(PROBLEMS, "sarif"))["runs"]
    rules, results = run["tool"]["driver"]["rules"], run["results"]
    assert [rules[each["ruleIndex"]]["id"] for each in results] == [p.code for p in PROBLEMS]
    assert len(results[0]["locations"]) == 2
    assert results[1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%2Cc%3Ad%25%0A%3A%3Aerror%3A%3A%C3%A9%E9%23.txt"},
        "region": {"startLine": 3, "startColumn": 7},
    }
    assert results[1]["message"]["text"].startswith(r"100% {{0}} \[a\](b)")
    assert results[3]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"][0] != "/"


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no copy of it")
@pytest.mark.parametrize("problems", [PROBLEMS, []])
def test_sarif_is_valid_by_its_schema(problems):
    jsonschema = pytest.importorskip("jsonschema")
    with open(os.environ["SARIF_SCHEMA"], "rb") as file:
        jsonschema.validate(json.loads(formatted(problems, "sarif")), json.load(file))


def test_a_name_cannot_start_another_github_command():
    lines = formatted(PROBLEMS, "github", "src").splitlines()
    assert len(lines) == len(PROBLEMS)
    assert lines[0] == "::error file=src/Ab,title=name-collision::Ab, ab: one name%0Ahint: rename"
    assert lines[1].startswith(
        r"::warning file=src/a b%2Cc%3Ad%25%0A%3A%3Aerror%3A%3Aé\xe9#.txt,line=3,col=7,title=moji"
    )
    assert "100%25 {0}" in lines[1]


def test_gitlab_gets_fingerprints_that_differ_and_outlast_an_edit():
    def issues(problems):
        return json.loads(formatted(problems, "gitlab").encode())

    moved = [attrs.evolve(each, line=each.line and each.line + 1) for each in PROBLEMS]
    prints = [[issue["fingerprint"] for issue in issues(each)] for each in (PROBLEMS, moved)]
    assert prints[0] == prints[1]
    assert len(set(prints[0])) == len(PROBLEMS)
    first = issues(PROBLEMS)[0]
    assert (first["check_name"], first["severity"]) == ("name-collision", "major")
    assert first["location"] == {"path": "Ab", "lines": {"begin": 1}}
