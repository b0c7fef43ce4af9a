"""A repository's commits and tags without their files, as git-filter-repo parses them."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from i18npath.problems import OperationError, Report, _, error, visible, warning
from i18npath.vcs._git._running import Location, Variables, run_git, start_git

REMOTE = b"refs/remotes/"
# The history is taken as it is stored, and nothing is fetched into the original.
AS_STORED = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_NO_LAZY_FETCH": "1"}
_CARRIED = (b"refs/heads/", b"refs/tags/", REMOTE)
_EXPORT = "--no-data --show-original-ids --mark-tags --reencode=no --signed-tags=strip --stdin"

Element = Any
"""One of git-filter-repo's `Commit`, `Tag` and `Reset`, which have no type annotations."""


def filter_repo() -> Any:  # noqa: ANN401
    try:
        import git_filter_repo  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except ImportError:
        message = _("rewriting a history takes git-filter-repo, which is not installed")
        hint = _("run `pip install 'i18npath[migrate]'`")
        raise OperationError(error("missing-extra", message, hint)) from None
    return git_filter_repo


class Original:
    """`head` is the current branch, or the commit if there is none."""

    def __init__(self, source: Location, report: Report) -> None:
        self._source = source
        self.is_bare = self._git("rev-parse", "--is-bare-repository") == b"true"
        if self._git("rev-parse", "--show-object-format") != b"sha1":
            message = _("git-filter-repo cannot read a repository whose ids are SHA-256")
            hint = _("convert its newest files with `i18npath convert`")
            raise OperationError(error("cannot-migrate", message, hint))
        if self._git("rev-parse", "--is-shallow-repository") == b"true":
            message = _("this is a shallow clone, so the new history starts where it does")
            report(warning("not-migrated", message, _("run `git fetch --unshallow` first")))
        self.tip = self._git("rev-parse", "--quiet", "--verify", "HEAD")
        self.head = self._git("symbolic-ref", "--quiet", "HEAD") or self.tip
        self.refs = list(self._refs(report))

    def export(self, file: IO[bytes]) -> None:
        self._file = file
        revisions = [*self.refs, *([b"HEAD"] if self.head == self.tip else [])]
        if not revisions:
            message, hint = _("the repository has no commit"), _("use `i18npath convert`")
            raise OperationError(error("cannot-migrate", message, hint))
        with running(["fast-export", *_EXPORT.split()], self._source, AS_STORED) as (ask, answer):
            ask.writelines(revision + b"\n" for revision in revisions)
            ask.close()
            shutil.copyfileobj(answer, file)

    def walk(self, visit: Callable[[Element], object], output: IO[bytes] | None = None) -> None:
        """Visit parents before children. What `visit` leaves of each goes to `output`."""
        parser = filter_repo().FastExportParser(
            commit_callback=lambda commit, _extra: visit(commit),
            tag_callback=visit,
            reset_callback=visit,
        )
        self._file.seek(0)
        with open(os.devnull, "wb") as nowhere:
            parser.run(self._file, output or nowhere)

    def _refs(self, report: Report) -> Iterator[bytes]:
        listing = self._git("for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)")
        refs, left = listing.split(), []
        question = b"".join(ref + b"^{}\n" for ref in refs)
        kinds = self._git("cat-file", "--batch-check=%(objecttype)", input=question)
        for ref, kind in zip(refs, kinds.splitlines(), strict=True):
            if kind == b"commit" and ref.startswith(_CARRIED):
                yield ref
            else:
                left.append(visible(ref))
        if left:
            message = _("only branches and tags of commits are carried over, so not {refs}")
            names = ", ".join(left[:5]) + (", ..." if left[5:] else "")
            hint = _("make a branch of what you need, or copy it with the map of commits")
            report(warning("not-migrated", message.format(refs=names), hint))

    def _git(self, *arguments: str, input: bytes = b"") -> bytes:
        said = run_git(*arguments, repository=self._source, input=input, env=AS_STORED, allow=[1])
        return said.strip()


@contextlib.contextmanager
def running(
    arguments: Iterable[str | bytes], repository: Location, env: Variables
) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Lend git's input and output. If git fails, raise with what it said."""
    with tempfile.TemporaryFile() as complaints:
        process: subprocess.Popen[bytes] = start_git(
            arguments, repository, env, complaints.fileno()
        )
        assert process.stdin
        assert process.stdout
        try:
            with contextlib.suppress(BrokenPipeError), process:
                yield process.stdin, process.stdout
        finally:
            status = process.wait()
        if status:
            complaints.seek(0)
            said = " ".join(complaints.read(2000).decode(errors="backslashreplace").split())
            message = _("git failed: {reason}").format(reason=said or status)
            hint = _("remove the cause, then run this again")
            raise OperationError(error("git-failed", message, hint))
