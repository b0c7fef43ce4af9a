"""The only exceptions that bad input or a failing system can raise."""

import errno
import os
from collections.abc import Sized

from i18npath.problems._gettext import _
from i18npath.problems._problem import Problem, error
from i18npath.problems._visible import visible


class I18nPathError(Exception):
    """The base of our exceptions. `problems` holds all that was found, not just the first."""

    problems: tuple[Problem, ...]

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class InputError(I18nPathError, ValueError):
    """A name, a content, a file or a tree breaks the rules."""


class OperationError(I18nPathError):
    """The work could not be done: something is missing, unreadable, full or locked."""


def unknown_version(version: object, *paths: str, line: int | None = None) -> Problem:
    message = _("format version {version} is not known to this release")
    message = message.format(version=visible(str(version)))
    return error("unknown-version", message, _("upgrade i18npath"), *paths, line=line)


def changed_while_read(*paths: str) -> Problem:
    message = _("the file changed while it was being read")
    return error("file-changed", message, _("run this again when it is at rest"), *paths)


def limit_size(data: Sized, limit: int) -> None:
    if len(data) > limit:
        message = _("the file is larger than {limit} bytes").format(limit=limit)
        hint = _("check that this is the right file, or split it")
        raise InputError(error("limit-exceeded", message, hint))


def os_problem(cause: OSError, path: str | None = None) -> Problem:
    """Turn the system's refusal into a problem with a remedy."""
    if path is None and isinstance(cause.filename, str | bytes):
        path = os.fsdecode(cause.filename)
        if os.name == "nt":  # The prefix of a long path is ours, not the user's.
            path = path.replace("\\\\?\\UNC", "\\", 1).removeprefix("\\\\?\\")
    if cause.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        hint = _("check the permissions of the file and its directory, then run this again")
    elif cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        hint = _("free some disk space, then run this again")
    elif cause.errno in (errno.ENOENT, errno.ENOTDIR, errno.EISDIR):
        hint = _("check the path, then run this again")
    elif cause.errno in (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ):
        hint = _("this file system may refuse the name; `i18npath check` says which names are safe")
    else:
        hint = _("remove the cause, then run this again")
    return error("io-error", cause.strerror or str(cause), hint, *([] if path is None else [path]))
