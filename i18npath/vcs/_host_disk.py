"""Reading, replacing and listing the files of a host's work tree."""

import contextlib
import os
import stat
import tempfile
from collections.abc import Iterator

from i18npath.problems._errors import OperationError, os_problem


def read_regular(root: bytes, path: bytes) -> bytes | None:
    """Read a file of the work tree, unless it is a link or lies behind one."""
    location = os.path.join(root, path)
    try:
        if not stat.S_ISREG(os.lstat(location).st_mode):
            return None
        while path := path.rpartition(b"/")[0]:
            if os.path.islink(os.path.join(root, path)):
                return None
        with open(location, "rb") as stream:
            return stream.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as cause:
        raise OperationError(os_problem(cause)) from None


def replace(location: bytes, data: bytes) -> None:
    temporary = None
    try:
        handle, temporary = tempfile.mkstemp(prefix=b".i18npath-", dir=os.path.dirname(location))
        with open(handle, "wb") as stream:
            stream.write(data)
        os.chmod(temporary, stat.S_IMODE(os.lstat(location).st_mode))
        os.replace(temporary, location)
    except OSError as cause:
        if temporary:
            with contextlib.suppress(OSError):
                os.unlink(temporary)
        raise OperationError(os_problem(cause, os.fsdecode(location))) from None


def walk(root: bytes) -> Iterator[bytes]:
    """Yield every file's path as the host spells it, ignored files included."""
    for directory, below, names in os.walk(root):
        below[:] = [name for name in below if name not in (b".git", b".hg")]
        for name in names:
            yield os.path.relpath(os.path.join(directory, name), root).replace(
                os.sep.encode(), b"/"
            )
