"""The options that say which file systems `check` and `fix` have in mind."""

import argparse
import os

from i18npath.cli._options import prerequisite, read_file
from i18npath.portability import TARGET_NAMES, Profile, resolve_targets
from i18npath.problems import _


def add_target_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target",
        action="append",
        metavar="T[,T...]",
        help=_(
            "portable (the default), linux, windows, macos, widget, "
            "a file system such as exfat, or a profile's JSON file"
        ),
    )
    parser.add_argument(
        "--root-length",
        type=_length,
        default=0,
        metavar="N",
        help=_("the length of the path that the tree would be checked out in"),
    )


def targets_from(args: argparse.Namespace) -> tuple[Profile, ...]:
    words = [
        word
        for value in args.target or ["portable"]
        for word in ([value] if os.path.isfile(value) else value.split(","))
    ]
    with prerequisite():
        return resolve_targets([_profile(word) if _is_file(word) else word for word in words])


def _is_file(word: str) -> bool:
    """A built-in name wins, so that a file called `windows` changes nothing."""
    if word.strip().lower() in map(str.lower, TARGET_NAMES):
        return False
    return word.lower().endswith(".json") or bool(os.path.dirname(word)) or os.path.isfile(word)


def _profile(path: str) -> Profile:
    from i18npath.portability import MAX_PROFILE_BYTES, parse_profile

    with prerequisite(path):
        return parse_profile(read_file(path, MAX_PROFILE_BYTES + 1))


def _length(text: str) -> int:
    if not text.isascii() or not text.isdigit() or len(text) > 5:
        raise argparse.ArgumentTypeError(_("expected a number of characters, such as 40"))
    return int(text)
