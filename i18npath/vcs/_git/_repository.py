"""One work tree of a git repository: its places, its settings and its files."""

import os
from collections.abc import Iterable
from pathlib import Path

from i18npath.attributes import MAX_FILE_BYTES
from i18npath.charsets import Environment, LineEnd
from i18npath.problems import InputError, OperationError, _, error
from i18npath.vcs._disk import regular_file, replace_file
from i18npath.vcs._git._rules import RULES_PATH, Rules
from i18npath.vcs._git._running import Location, listed, run_git
from i18npath.vcs._git._state import State, dump_state, parse_state
from i18npath.vcs._git_revision import FILE_MODES, index_entries
from i18npath.vcs._remedies import not_a_file

STATE_FILE = "i18npath/state.json"


class Repository:
    def __init__(self, start: Location = ".") -> None:
        said = run_git(
            *("rev-parse", "--is-inside-work-tree", "--show-object-format", "--git-dir"),
            *("--git-common-dir", "--git-path", "index", "--git-path", "hooks", "--show-cdup"),
            repository=start,
        )
        inside, self.hash_name, *places = os.fsdecode(said).split("\n")
        base = Path(os.fsdecode(start))
        self.git_dir, self.common_dir, self.index_file, self.hooks_dir, self.root = (
            (base / place).resolve() for place in places[:5]
        )
        self.has_work_tree = inside == "true"
        self.state_file = self.git_dir / STATE_FILE

    def git(self, *arguments: str | bytes, input: bytes = b"", allow: Iterable[int] = ()) -> bytes:
        return run_git(*arguments, repository=self.root, input=input, allow=allow)

    def work_trees(self) -> list["Repository"]:
        """List this work tree, then the others that are within reach."""
        lines = self.git("worktree", "list", "--porcelain").split(b"\n")
        roots = (Path(os.fsdecode(line[9:])) for line in lines if line.startswith(b"worktree "))
        found = (Repository(root) for root in roots if (root / ".git").exists())
        return [self, *(other for other in found if other.git_dir != self.git_dir)]

    def settings(self) -> dict[str, str]:
        """Read the section `i18npath` of the repository's own configuration."""
        said = self.git("config", "--local", "-z", "--get-regexp", r"^i18npath\.", allow=[1])
        pairs = (record.partition("\n") for record in os.fsdecode(said).split("\0")[:-1])
        return {key.removeprefix("i18npath."): value for key, _newline, value in pairs}

    def check_options(self) -> list[str]:
        said = self.git("config", "-z", "--get-all", "i18npath.checkOption", allow=[1])
        return list(map(os.fsdecode, listed(said)))

    def environment(self) -> Environment:
        """Never ask the locale: it may differ between a checkout and the next `git add`."""
        found = self.settings()
        try:
            lineend = LineEnd[found["lineend"].upper()]
            return Environment(found["charset"], found["namecharset"], lineend)
        except InputError as cause:
            raise OperationError(*cause.problems) from None
        except KeyError:
            message = _("i18npath's settings in this repository are missing or incomplete")
            hint = _("run `i18npath git install`")
            raise OperationError(error("not-installed", message, hint)) from None

    def state(self) -> State:
        return read_state(self.state_file)

    def save(self, state: State) -> None:
        replace_file(self.state_file, [dump_state(state)])

    def rules(self, data: bytes, environment: Environment) -> Rules:
        def read(path: str) -> bytes | None:
            try:
                return self._small_file(environment.name_charset.encode(path))
            except InputError:
                return None

        return Rules(data, environment, read)

    def wanted(self, environment: Environment) -> Rules:
        """Read `.mt-attrs` from the work tree, or from the index if sparse checkout hides it."""
        data = self._small_file(RULES_PATH)
        if data is None and self.git("ls-files", "-t", "--", RULES_PATH).startswith(b"S"):
            data = self.git("cat-file", "blob", b":" + RULES_PATH)
        return self.rules(data or b"", environment)

    def index(self) -> dict[bytes, list[bytes]]:
        """Map each regular file to its blob id, or in a conflict to those of all sides."""
        found: dict[bytes, list[bytes]] = {}
        for mode, id, _stage, path in index_entries(self.root):
            if mode in FILE_MODES:
                found.setdefault(path, []).append(id)
        return found

    def paths(self, *options: str) -> list[bytes]:
        return listed(self.git("ls-files", "-z", *options))

    def moved(self, *compared: str) -> list[bytes]:
        """List the new names of the files that `git diff` takes for renamed."""
        command = ("diff", "-z", "--name-only", "--no-relative", "-M", "--diff-filter=R")
        return listed(self.git(*command, *compared, "--", allow=[128]))

    def path_of(self, name: str) -> bytes:
        """Spell a file that the user named as git would."""
        place = Path(name).parent.resolve() / Path(name).name
        if not place.is_relative_to(self.root) or place.is_symlink() or not place.is_file():
            raise OperationError(not_a_file(name))
        return os.fsencode(place.relative_to(self.root).as_posix())

    def file(self, path: bytes) -> Path | None:
        return regular_file(self.root, path)

    def _small_file(self, path: bytes) -> bytes | None:
        if (place := self.file(path)) is None:
            return None
        with place.open("rb") as file:
            return file.read(min(place.stat().st_size, MAX_FILE_BYTES) + 1)


def read_state(path: Path) -> State:
    try:
        return parse_state(path.read_bytes(), str(path))
    except FileNotFoundError:
        return State()
