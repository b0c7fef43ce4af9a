"""One work tree of a git repository: its places and its settings."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from i18npath.charsets import Environment, LineEnd
from i18npath.paths import exact_text
from i18npath.problems import InputError, OperationError, _, error
from i18npath.vcs._git._running import Location, Variables, listed, run_git

OUR_DIRECTORY = "i18npath"
# A hook or an alias gets these for its own work tree, and they would mislead git in another.
_OF_ONE_TREE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")


class Repository:
    def __init__(self, start: Location = ".", variables: Variables | None = None) -> None:
        said = run_git(
            *("rev-parse", "--is-inside-work-tree", "--show-object-format", "--git-dir"),
            *("--git-common-dir", "--git-path", "index", "--git-path", "hooks", "--show-cdup"),
            repository=start,
            env=variables,
        )
        inside, self.hash_name, *places = os.fsdecode(said).split("\n")
        base = Path(os.fsdecode(start))
        self.git_dir, self.common_dir, self.index_file, self.hooks_dir, self.root = (
            (base / place).resolve() for place in places[:5]
        )
        self.has_work_tree, self.variables = inside == "true", variables
        self.directory = self.git_dir / OUR_DIRECTORY

    def git(self, *arguments: str | bytes, input: bytes = b"", allow: Iterable[int] = ()) -> bytes:
        return run_git(
            *arguments, repository=self.root, input=input, env=self.variables, allow=allow
        )

    def resolve(self, name: str | bytes) -> bytes:
        """Return the id that a name stands for, or nothing."""
        return self.git("rev-parse", "--quiet", "--verify", name, allow=[1]).strip()

    def work_trees(self) -> list["Repository"]:
        """List this work tree, then the others that are within reach."""
        lines = self.git("worktree", "list", "--porcelain").split(b"\n")
        roots = (Path(os.fsdecode(line[9:])) for line in lines if line.startswith(b"worktree "))
        unset = dict.fromkeys(_OF_ONE_TREE)
        found = (Repository(root, unset) for root in roots if (root / ".git").exists())
        return [self, *(other for other in found if other.git_dir != self.git_dir)]

    @functools.cached_property
    def config(self) -> dict[str, str]:
        """The settings that concern us, read once. Ours count only in the repository's own file."""
        pattern = r"^(i18npath\..*|core\.(autocrlf|eol)|merge\.renormalize)$"
        said = listed(self.git("config", "-z", "--show-scope", "--get-regexp", pattern, allow=[1]))
        pairs = (os.fsdecode(record).partition("\n") for record in said[1::2])
        return {
            key: value
            for scope, (key, _newline, value) in zip(said[::2], pairs, strict=True)
            if scope == b"local" or not key.startswith("i18npath.")
        }

    @property
    def is_installed(self) -> bool:
        return any(key.startswith("i18npath.") for key in self.config)

    @property
    def is_outdated(self) -> bool:
        return self.is_installed and "merge.renormalize" not in self.config

    def check_options(self) -> list[str]:
        said = self.git("config", "-z", "--get-all", "i18npath.checkOption", allow=[1])
        return list(map(exact_text, listed(said)))

    def environment(self) -> Environment:
        """Never ask the locale: it may differ between a checkout and the next `git add`."""
        try:
            charset, names, lineend = (
                self.config[f"i18npath.{key}"] for key in ("charset", "namecharset", "lineend")
            )
            return Environment(charset, names, LineEnd[lineend.upper()])
        except InputError as cause:
            raise OperationError(*cause.problems) from None
        except KeyError:
            message = _("i18npath's settings in this repository are missing or incomplete")
            hint = _("run `i18npath git install`")
            raise OperationError(error("not-installed", message, hint)) from None
