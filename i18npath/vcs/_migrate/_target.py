"""The new repository. It is built under another name, so a failure leaves nothing half done."""

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from i18npath._ids import SHA1
from i18npath.manifest import blob_id
from i18npath.problems import OperationError, _, error
from i18npath.vcs._git._running import run_git
from i18npath.vcs._migrate._history import running

_IN_MEMORY = 8 << 20
# Under an alias or a hook these name the original, which must never be written.
_PLACES = ("DIR", "COMMON_DIR", "WORK_TREE", "INDEX_FILE", "OBJECT_DIRECTORY", "NAMESPACE")
_ENVIRONMENT = {**{f"GIT_{name}": None for name in _PLACES}, "GIT_LFS_SKIP_SMUDGE": "1"}


class Target:
    def __init__(self, root: Path, *, is_bare: bool) -> None:
        self.root, self.git_dir = root, root if is_bare else root / ".git"
        self.git("init", "--quiet", "--object-format=sha1", *["--bare"] * is_bare)

    def git(self, *arguments: str | bytes, input: bytes = b"") -> bytes:
        return run_git(*arguments, repository=self.root, input=input, env=_ENVIRONMENT)

    @contextlib.contextmanager
    def importing(self) -> Iterator["Import"]:
        # The file system's idea of equal names is not the history's.
        plain = ("-c", "core.ignorecase=false", "-c", "core.precomposeunicode=false")
        options = ("--quiet", "--done", "--force", "--date-format=raw-permissive")
        with running([*plain, "fast-import", *options], self.root, _ENVIRONMENT) as pipes:
            yield Import(*pipes, self.git_dir)
            pipes[0].write(b"done\n")


class Import:
    """A running `git fast-import`."""

    def __init__(self, stream: IO[bytes], answers: IO[bytes], scratch: Path) -> None:
        self.stream, self._answers, self._scratch = stream, answers, scratch

    def store(self, chunks: Iterable[bytes]) -> bytes:
        """Write a blob and return its id. Its size comes first, so a large one waits on disk."""
        with tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=str(self._scratch)) as file:
            size = sum(map(file.write, chunks))
            self.stream.write(b"blob\ndata %d\n" % size)
            file.seek(0)
            shutil.copyfileobj(file, self.stream)
            file.seek(0)
            return blob_id(size, iter(lambda: file.read(1 << 20), b""), SHA1).hex().encode()

    def id_of(self, mark: int) -> bytes:
        self.stream.write(b"get-mark :%d\n" % mark)
        self.stream.flush()
        if not (answer := self._answers.readline()):
            raise BrokenPipeError
        return answer.strip()


@contextlib.contextmanager
def building(new: Path, original: Path) -> Iterator[Path]:
    """Lend a directory that becomes `new` if all goes well."""
    place = new.resolve()
    if os.path.lexists(new) and not (new.is_dir() and not any(new.iterdir())):
        message, hint = _("this exists already"), _("name a directory that is new or empty")
        raise OperationError(error("cannot-migrate", message, hint, str(new)))
    if place.is_relative_to(original):
        message, hint = _("this is inside the repository"), _("name a directory outside it")
        raise OperationError(error("cannot-migrate", message, hint, str(new)))
    place.parent.mkdir(parents=True, exist_ok=True)
    draft = place.with_name(f"{place.name}.partial-{os.urandom(4).hex()}")
    draft.mkdir()
    try:
        yield draft
        if place.exists():
            shutil.copymode(place, draft)
            place.rmdir()
        draft.rename(place)
    except BaseException:
        for pack in draft.rglob("pack/*"):
            pack.chmod(stat.S_IWRITE)  # Windows deletes no read-only file.
        shutil.rmtree(draft, ignore_errors=True)
        raise
