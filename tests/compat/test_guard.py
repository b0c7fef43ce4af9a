"""The guide, the server's hook and the CI examples, with the real programs."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.guides import ROOT, follow_guide
from tests.programs import needs, run
from tests.trees import posix_only, write_tree

pytestmark = [needs("git", "bash"), posix_only]
PATH = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}


def commit(work, files):
    write_tree(work, files)
    run("git", "add", "--all", cwd=work)
    run("git", "commit", "-m", "change", cwd=work)
    return run("git", "rev-parse", "HEAD", cwd=work).stdout.decode().strip()


@pytest.fixture
def work(tmp_path):
    run("git", "init", "-b", "main", tmp_path / "work")
    return tmp_path / "work"


def test_the_guide(tmp_path):
    follow_guide("docs/guides/guard.md", tmp_path)


def test_a_server_refuses_garbled_text_by_the_repositorys_own_configuration(tmp_path, work):
    def push(branch):
        target = f"HEAD:refs/heads/{branch}"
        return run("git", "push", "../server", target, cwd=work, env=PATH, check=False)

    commit(work, {"old.txt": "cafÃ©\n", ".i18npath.toml": "contents = true\nstrict = true\n"})
    run("git", "clone", "--bare", work, tmp_path / "server")
    page = (ROOT / "docs/reference/git.md").read_text("utf-8")
    hook = tmp_path / "server/hooks/pre-receive"
    hook.write_text(re.search(r"(?s)```sh\n(#!/bin/sh\nstatus=0.*?)```", page)[1])
    hook.chmod(0o755)

    commit(work, {"old.txt": "cafÃ©\nthé\n"})
    assert push("main").returncode == 0
    commit(work, {"new.txt": "crÃ¨me\n"})
    commit(work, {"new.txt": "crème\n"})
    done = push("topic")
    assert done.returncode == 1
    assert re.findall(r"remote: (\w+\[.*?\]: \S+)", done.stderr.decode()) == [
        "warning[mojibake]: new.txt:1:3:"
    ]


@needs("actionlint")
def test_actionlint_accepts_the_workflow_and_its_use_of_the_action(work):
    workflow = (ROOT / "examples/ci/github.yml").read_text()
    local = workflow.replace("OWNER/i18npath@TAG", "./")
    files = {".github/workflows/a.yml": workflow, ".github/workflows/b.yml": local}
    write_tree(work, files | {"action.yml": (ROOT / "action.yml").read_text()})
    assert run("actionlint", cwd=work, check=False).stdout == b""


def test_the_scripts_for_ci_report_and_fail(tmp_path, work):
    yaml = pytest.importorskip("yaml")
    base, tip = commit(work, {"a": ""}), commit(work, {"b": "cafÃ©"})
    job = yaml.safe_load((ROOT / "examples/ci/gitlab.yml").read_text())["i18npath"]
    env = PATH | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base, "CI_COMMIT_SHA": tip}
    assert run("bash", "-ec", "\n".join(job["script"]), cwd=work, env=env, check=False).returncode
    assert '"mojibake"' in (work / job["artifacts"]["reports"]["codequality"]).read_text("utf-8")

    action = yaml.safe_load((ROOT / "action.yml").read_text())
    # The lines before these install the package, which this environment has.
    script = "set -f" + action["runs"]["steps"][-1]["run"].partition("set -f")[2]
    env = {"bin": str(Path(sys.executable).parent), "REVISION": f"{base}..{tip}", "SARIF": "s.json"}
    env["OPTIONS"] = action["inputs"]["options"]["default"]
    done = run("bash", "-ec", script, cwd=work, env=env, check=False)
    assert done.returncode == 1
    assert done.stdout.startswith(b"::warning file=b,line=1,col=4,title=mojibake::")
    assert '"ruleId": "mojibake"' in (work / "s.json").read_text("utf-8")
