"""Arguments as the exact bytes that the shell passed."""

import os
import sys

from i18npath.charsets import Charset, locale_charset, lookup_charset
from i18npath.paths import exact_text
from i18npath.problems import InputError, OperationError, _, error


def process_arguments() -> list[str]:
    """Return `sys.argv[1:]` such that `os.fsencode` gives each argument's bytes.

    Python decodes arguments with the C library and encodes paths with its own codecs, and under
    Big5 and EUC-JP the two disagree.
    """
    arguments = sys.argv[1:]
    if sys.getfilesystemencoding() == "utf-8" or all(map(str.isascii, arguments)):
        return arguments
    try:
        with open("/proc/self/cmdline", "rb") as file:
            raws = file.read().split(b"\0")[-len(arguments) - 1 : -1]
    except OSError:
        return arguments
    return list(map(exact_text, raws)) if sys.orig_argv[-len(raws) :] == arguments else arguments


def text_argument(argument: str, charset: str | Charset | None = None) -> str:
    """Decode an argument that is text and not a path, by default in the locale's charset."""
    if argument.isascii() or os.name == "nt":
        return argument
    known = lookup_charset(charset or terminal_charset())
    try:
        return known.decode(os.fsencode(argument))
    except InputError as cause:
        found, hint = cause.problems[0], _("correct LC_ALL, LC_CTYPE or LANG, or pass --charset")
        raise InputError(
            error("undecodable-text", found.message, hint, offset=found.offset)
        ) from None


def terminal_charset() -> Charset:
    try:
        return locale_charset()
    except OperationError:
        return lookup_charset("US-ASCII")
