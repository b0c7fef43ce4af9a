"""Running git, and splitting what it prints."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping

from i18npath.problems import OperationError, _, error, os_problem

Location = str | bytes | os.PathLike[str]
Variables = Mapping[str, str | None]
"""Changes to git's environment; None removes a variable."""

FILE_MODES = (b"100644", b"100755")


def run_git(
    *arguments: str | bytes,
    repository: Location = ".",
    input: bytes = b"",
    env: Variables | None = None,
    allow: Iterable[int] = (),
) -> bytes:
    """Return git's output. A status other than 0 or one in `allow` raises `OperationError`."""
    with start_git(arguments, repository, env, subprocess.PIPE) as process:
        output, complaint = process.communicate(input)
    if process.returncode == 0 or process.returncode in allow:
        return output
    said = " ".join(complaint.decode(errors="backslashreplace").split())
    if "not a git repository" in said or "cannot change to" in said:
        message = _("this is not a git repository")
        hint = _("run this inside a git repository")
        raise OperationError(error("not-a-repository", message, hint, os.fsdecode(repository)))
    message = _("git failed: {reason}").format(reason=said or process.returncode)
    raise OperationError(error("git-failed", message, _("remove the cause, then run this again")))


def start_git(
    arguments: Iterable[str | bytes],
    repository: Location,
    env: Variables | None,
    stderr: int,
) -> "subprocess.Popen[bytes]":
    # Untranslated, so that `run_git` can tell git's complaints apart.
    variables = {**os.environ, "LANGUAGE": "C", **(env or {})}
    try:
        return subprocess.Popen(
            ["git", "-C", os.fspath(repository), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env={name: value for name, value in variables.items() if value is not None},
        )
    except FileNotFoundError:
        message, hint = _("git was not found"), _("install git, and put it on PATH")
        raise OperationError(error("git-missing", message, hint)) from None
    except OSError as cause:
        raise OperationError(os_problem(cause, "git")) from None


def merged_heads() -> list[bytes]:
    """List the commits that `git merge` is bringing in, if we run under one."""
    names = (name.removeprefix("GITHEAD_") for name in os.environ if "GITHEAD_" in name)
    return [name.encode() for name in names if name.isalnum()]


def listed(output: bytes) -> list[bytes]:
    """Split the output of a command with `-z`."""
    return output.split(b"\0")[:-1]


def records(output: bytes) -> Iterator[tuple[list[bytes], bytes]]:
    """Split what `ls-tree -z` or `ls-files -z --stage` prints into fields and a path."""
    for record in listed(output):
        fields, _tab, path = record.partition(b"\t")
        yield fields.split(), path
