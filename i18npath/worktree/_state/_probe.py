"""Ask a real file system how it treats names, by trying them in a scratch directory."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator, Sequence

import attrs

from i18npath.paths import AnyPath, long_path
from i18npath.worktree._directory import own_errors, remove_tree

_UNSUPPORTED = errno.EPERM, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL


@attrs.frozen
class Behaviour:
    """What a directory was seen to do. `normalizes`: it lists a name in another Unicode form."""

    case_sensitive: bool = True
    form_sensitive: bool = True
    normalizes: bool = False
    links: bool = True
    executable: bool = True


# What a scan, which may write nothing, expects of a directory that was never probed.
USUAL = Behaviour(links=os.name != "nt", executable=os.name != "nt")


def probe(directory: AnyPath) -> Behaviour:
    """Find out how a directory, which must be writable, behaves. Nothing is left behind."""
    forms = ["\xe9".encode(), "e\u0301".encode()]
    with own_errors(), _scratch(long_path(directory)) as place:
        return Behaviour(
            case_sensitive=not equal_names(place, [b"a", b"A"]),
            form_sensitive=not equal_names(place, forms),
            normalizes=any(_listed_as(place, name) not in (name, None) for name in forms),
            links=_has_links(place),
            executable=_has_execute_bit(place),
        )


@contextlib.contextmanager
def _scratch(directory: bytes) -> Iterator[bytes]:
    place = os.path.join(directory, b".i18npath-probe-" + os.urandom(4).hex().encode())
    try:
        os.mkdir(place)
    except OSError as cause:
        cause.filename = directory
        raise
    try:
        yield place
    finally:
        remove_tree(place)


def equal_names(place: bytes, raws: Sequence[bytes]) -> list[list[bytes]]:
    """Return the groups among these names that the file system takes for one."""
    groups: list[list[bytes]] = []
    try:
        for raw in raws:
            path = os.path.join(place, raw)
            try:
                with open(path, "xb") as file:
                    groups.append([raw])
                    file.write(b"%d" % (len(groups) - 1))
            except FileExistsError:
                with open(path, "rb") as file:
                    groups[int(file.read())].append(raw)
            except OSError:
                continue  # A name that is refused collides with nothing.
    finally:
        for group in groups:
            os.unlink(os.path.join(place, group[0]))
    return [group for group in groups if len(group) > 1]


def refusal(place: bytes, raw: bytes) -> OSError | None:
    """Return the file system's reason, if it will not create this name."""
    path = os.path.join(place, raw)
    try:
        open(path, "xb").close()
    except OSError as cause:
        return cause
    os.unlink(path)
    return None


def _listed_as(place: bytes, raw: bytes) -> bytes | None:
    if refusal(place, raw):
        return None
    open(os.path.join(place, raw), "xb").close()
    [listed] = os.listdir(place)
    os.unlink(os.path.join(place, listed))
    return listed


def _has_links(place: bytes) -> bool:
    path = os.path.join(place, b"link")
    try:
        os.symlink(b"target", path)
        return stat.S_ISLNK(os.lstat(path).st_mode)  # `islink` would take an I/O error for "no".
    except FileNotFoundError:
        return False  # Wine reports success, and makes nothing.
    except OSError as cause:
        cause.filename = path
        _raise_unless_unsupported(cause)
        return False


def _has_execute_bit(place: bytes) -> bool:
    path = os.path.join(place, b"mode")
    open(path, "xb").close()
    try:
        for mode in (0o700, 0o600):
            os.chmod(path, mode)
            if os.stat(path).st_mode & 0o100 != mode & 0o100:
                return False
    except OSError as cause:
        _raise_unless_unsupported(cause)
        return False
    return True


def _raise_unless_unsupported(cause: OSError) -> None:
    """A full disk must not pass for a file system without links, or they would become files."""
    if cause.errno not in _UNSUPPORTED:
        raise cause
