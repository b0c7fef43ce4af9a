"""Our lines in git's hooks, and the moments at which they may rewrite files."""

import os
import re
from pathlib import Path

from i18npath.problems import OperationError, _, error
from i18npath.vcs._disk import replace_file
from i18npath.vcs._git import _shortcuts
from i18npath.vcs._git._repository import Repository

NAME_HOOKS = ("pre-commit", "pre-merge-commit")
# `--no-verify` does not skip the first, and merges, picks and rebases run it too.
# `git am` runs the second instead.
CONTENT_HOOKS = ("prepare-commit-msg", "pre-applypatch")
SYNC_HOOKS = (
    *("post-applypatch", "post-checkout", "post-commit", "post-merge", "post-rewrite"),
    "reference-transaction",
)
HOOKS = (*NAME_HOOKS, *CONTENT_HOOKS, *SYNC_HOOKS)

_KEPT = ".before-i18npath"
_SHEBANG = b"#!/bin/sh\n"
_CHAIN = b'exec "$0%b" "$@"\n' % _KEPT.encode()
_SHELL = rb"#![ \t]*(?:\S*/env[ \t]+)?(?:\S*/)?(?:ba|da|k|z)?sh(?:[ \t][^\r\n]*)?\n"
_CONDITIONS = {
    **dict.fromkeys(NAME_HOOKS, _shortcuts.HAS_NAMES_TO_CHECK),
    **dict.fromkeys(CONTENT_HOOKS, _shortcuts.HAS_BLOBS_TO_CHECK),
    **dict.fromkeys(SYNC_HOOKS, _shortcuts.IS_UNSETTLED),
    "post-commit": _shortcuts.IS_UNSETTLED_AFTER_COMMIT,
    "reference-transaction": _shortcuts.REBASE_ENDS_OR_RULES_ARRIVE,
}


def add_hooks(directory: Path) -> None:
    for name in HOOKS:
        place = directory / name
        text = without_block(place.read_bytes()) if place.is_file() else b""
        is_live = os.access(place, os.X_OK)
        shebang = re.match(_SHELL, text) if is_live and not place.is_symlink() else None
        # A shell script stays where it is, since many go by their own name.
        if shebang:
            new = shebang[0] + _block(name) + text[shebang.end() :]
        else:
            if os.path.lexists(place):
                _set_aside(place)
            has_other = os.access(f"{place}{_KEPT}", os.X_OK)
            new = _SHEBANG + _block(name) + (_CHAIN if has_other else b"")
        replace_file(place, [new], mode=0o755)


def remove_hooks(directory: Path) -> None:
    for name in HOOKS:
        place, kept = directory / name, directory / (name + _KEPT)
        old = place.read_bytes() if place.is_file() else b""
        if (text := without_block(old)) == old:
            continue
        if text not in (_SHEBANG, _SHEBANG + _CHAIN):
            replace_file(place.resolve(), [text])
        elif os.path.lexists(kept):
            os.replace(kept, place)
        else:
            place.unlink()


def may_rewrite(repository: Repository, hook: str, argument: str) -> bool:
    """In mid-course git holds the index in memory, and would take a rewritten file for an edit."""
    git_dir = repository.git_dir
    if hook == "post-rewrite":
        return argument == "rebase"
    if hook == "post-applypatch":
        patches = git_dir / "rebase-apply"
        is_last = (patches / "next").read_bytes() == (patches / "last").read_bytes()
        return is_last and not (patches / "rebasing").exists()
    if hook == "reference-transaction":
        head_name = git_dir / "rebase-merge/head-name"
        branch = head_name.read_bytes().strip() if head_name.exists() else b""
        if not branch.startswith(b"refs/"):
            return False
        return len(set(repository.git("rev-parse", "HEAD", branch, allow=[128]).split())) == 1
    if (git_dir / "rebase-merge").exists() or (git_dir / "rebase-apply").exists():
        return False
    picks = git_dir / "sequencer/todo"
    return not picks.exists() or len(picks.read_bytes().splitlines()) <= 1


def is_replaying(repository: Repository) -> bool:
    """Say whether the next commit takes in changes from other commits."""
    signs = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
    return any((repository.git_dir / sign).exists() for sign in signs)


def _block(name: str) -> bytes:
    """The lines name no path, and do nothing in other repositories: hooks may be shared."""
    # After the fact, a failure of ours must not keep the rest of the script from running.
    failure = "trap 'exit 1' EXIT" if name in SYNC_HOOKS else "exit"
    script = f"""if {_CONDITIONS[name]} &&
    i18npath_python=$(git config --local --get i18npath.python); then
    "$i18npath_python" -P -m i18npath git hook {name} -- "${{1-}}" </dev/null || {failure}
fi
"""
    return as_block(script.encode())


def _set_aside(place: Path) -> None:
    kept = Path(f"{place}{_KEPT}")
    if os.path.lexists(kept):
        message = _("another hook has taken the place of the one that was set aside here")
        hint = _("merge the two or delete one, then run this again")
        raise OperationError(error("hook-conflict", message, hint, str(place), str(kept)))
    os.rename(place, kept)


def as_block(lines: bytes) -> bytes:
    """Mark our lines in a file that others write in too."""
    return b"# >>> i18npath: written by `i18npath git install`\n%b# <<< i18npath\n" % lines


def without_block(text: bytes) -> bytes:
    return re.sub(rb"(?ms)^# >>> i18npath.*?^# <<< i18npath[^\n]*\n?", b"", text)
