"""The real pre-commit installs a copy of this project, as it would from a clone, and runs it."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.programs import needs, run

PROJECT = Path(__file__).parents[2]
CONFIG = "repos:\n- repo: {source}\n  rev: {rev}\n  hooks:\n  - id: i18npath-check\n"


def published(source):
    shutil.copytree(
        PROJECT / "i18npath", source / "i18npath", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in (".pre-commit-hooks.yaml", "setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, source)
    for command in (["init"], ["add", "."], ["commit", "-m", "copy"]):
        run("git", *command, cwd=source)
    return run("git", "rev-parse", "HEAD", cwd=source).stdout.decode().strip()


@needs("git")
def test_the_hooks_refuse_a_collision_with_an_unchanged_file_and_garbled_text(tmp_path):
    pytest.importorskip("pre_commit")
    work, env = tmp_path / "work", {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    config = CONFIG.format(source=tmp_path / "source", rev=published(tmp_path / "source"))

    def commit(name, text=""):
        (work / name).write_text(text, "utf-8")
        run("git", "add", "--", name, cwd=work)
        return run("git", "commit", "-m", "change", cwd=work, env=env, check=False)

    run("git", "init", work)
    commit(".pre-commit-config.yaml", config)
    install = (sys.executable, "-m", "pre_commit", "install", "--install-hooks")
    done = run(*install, cwd=work, env=env, check=False)
    if b"No matching distribution" in done.stdout and b"from versions: none" in done.stdout:
        pytest.skip("pre-commit installs from a package index, and none can be reached")
    assert done.returncode == 0, done.stdout

    done = commit("README")
    assert (done.returncode, b"Passed" in done.stderr) == (0, True), done.stderr
    done = commit("readme")
    assert done.returncode == 1
    assert b"error[name-collision]: README, readme" in done.stderr
    assert (
        commit(".pre-commit-config.yaml", config + "    args: [--target, ext4]\n").returncode == 0
    )

    assert commit("old.txt", "cafÃ©").returncode == 0
    config += "    args: [--target, ext4]\n  - id: i18npath-check-contents\n"
    assert commit(".pre-commit-config.yaml", config).returncode == 0
    done = commit("-new.txt", "crÃ¨me")
    assert done.returncode == 1
    assert b"warning[mojibake]: -new.txt:1:3" in done.stderr
    assert b"old.txt" not in done.stderr
    assert commit("-new.txt", "crème").returncode == 0
