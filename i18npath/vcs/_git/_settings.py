"""Git's own settings that we need: in a file of ours, which the repository's includes."""

import contextlib
import functools
import itertools
import os

from i18npath._evidence import normalized, text_of
from i18npath.problems import OperationError
from i18npath.vcs._applied import RULES_PATH, TreeRules
from i18npath.vcs._disk import kept, replace_file
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._commits import split_changes
from i18npath.vcs._git._patterns import escaped
from i18npath.vcs._git._repository import OUR_DIRECTORY, Repository
from i18npath.vcs._git._running import FILE_MODES, listed
from i18npath.vcs._git._work_tree import rules_file

_CONFIG = f"{OUR_DIRECTORY}/config"
_INCLUDED = ("--fixed-value", "include.path", _CONFIG)
_MOST_COMMITS = _MOST_FILES = 20


def include_settings(repository: Repository) -> None:
    common = repository.common_dir
    (common / OUR_DIRECTORY).mkdir(exist_ok=True)
    repository.git("config", "--file", os.fspath(common / _CONFIG), "merge.renormalize", "true")
    repository.git("config", "--local", "--replace-all", *_INCLUDED, _CONFIG)


def catch_up(repository: Repository) -> None:
    """Complete an installation by the first release, which had no such settings."""
    if repository.is_outdated:
        with contextlib.suppress(OperationError, OSError):  # The next command will try again.
            include_settings(repository)


def exclude_settings(repository: Repository) -> None:
    repository.git("config", "--local", "--unset-all", *_INCLUDED, allow=[5])


def pass_over_adoptions(repository: Repository) -> None:
    """Have `git blame` look past the commits that converted the blobs, and changed no text."""
    common = repository.common_dir
    place = common / OUR_DIRECTORY / "blame-ignore-revs"
    known = place.read_bytes().split() if place.exists() else []
    command = ("rev-list", f"--max-count={_MOST_COMMITS}", "--no-merges", "HEAD", "--", RULES_PATH)
    said = repository.git(*command, allow=[128]) + repository.git(
        "rev-list", "-1", "HEAD", allow=[128]
    )
    commits = (id for id in dict.fromkeys(said.split()) if id not in known)
    known += (id for id in commits if _only_converts(repository, id))
    if not known:
        return
    replace_file(place, (id + b"\n" for id in known))
    blame = ("config", "--file", os.fspath(place.with_name("blame-config")))
    repository.git(*blame, "blame.ignoreRevsFile", place.as_posix())
    # Blame fails if that path is gone, so it counts only while the repository stays where it is.
    here = b"includeIf.gitdir:" + escaped(os.fsencode(common.as_posix()))
    for key in (here + b".path", here + b"/.path"):
        repository.git("config", "--file", os.fspath(common / _CONFIG), key, "blame-config")


def _only_converts(repository: Repository, commit: bytes) -> bool:
    """Judge by a sample of its files. Most of them must be mere conversions."""
    command = ("diff-tree", "-r", "-z", "--no-commit-id", "--no-renames", "--diff-filter=M", commit)
    changes = split_changes(listed(repository.git(*command)))[0]
    files = (each for each in changes if each.mode in FILE_MODES and each.path != RULES_PATH)
    # A partial clone should not fetch old blobs for this.
    blobs = Blobs(repository.root, {**(repository.variables or {}), "GIT_NO_LAZY_FETCH": "1"})
    keep, votes = functools.partial(kept, directory=repository.git_dir), 0
    with blobs, contextlib.suppress(OperationError):
        rules = TreeRules(rules_file(blobs, commit), repository.environment())
        for path, _mode, id, before in itertools.islice(files, _MOST_FILES):
            text = normalized(blobs.chunks(before[0]), rules.conversion(path), keep)
            votes += 1 if text_of(text, repository.hash_name).id == id != before[0] else -1
    return votes > 0
