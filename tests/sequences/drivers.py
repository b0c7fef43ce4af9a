"""Each host's commands under common verbs, and what it has stored, read without our code."""

# ruff: noqa: RUF012

import contextlib
import io
import os
import subprocess
import sys
from stat import S_ISDIR

from dulwich import porcelain
from dulwich.errors import WorkingTreeModifiedError
from dulwich.index import Index, IndexEntry
from dulwich.object_store import DiskObjectStore
from dulwich.refs import DiskRefsContainer
from dulwich.repo import Repo

from i18npath import InputError
from i18npath.vcs import dulwich as adapter
from tests.compat.hosts import USER, Mercurial, hg_command

_OBJECTS = {}


class Driver:
    """`do` returns whether a command succeeded, and what it said."""

    DIRECTORY = ".git"
    COMMITS_EDITS = True

    def __init__(self, root):
        self.root = root

    def files(self):
        found = {}
        for directory, below, names in os.walk(self.root):
            below[:] = [name for name in below if name != self.DIRECTORY]
            for name in names:
                with open(path := os.path.join(directory, name), "rb") as file:
                    found[path[len(str(self.root)) + 1 :]] = file.read()
        return found

    def waiting(self):
        """Return the files of the commits that a stopped rebase has yet to replay."""
        tip = self.root / ".git/rebase-merge/orig-head"
        return self.stored(tip.read_bytes().strip())[0] if tip.exists() else {}

    def stored(self, tip=None):
        """Return the files of the current commit, and those of the index that are merged."""
        directory = f"{self.root}/.git"

        def read(id):
            if id not in _OBJECTS:
                _OBJECTS[id] = DiskObjectStore(f"{directory}/objects")[id]
            return _OBJECTS[id]

        def listed(tree, prefix):
            for name, mode, id in read(tree).iteritems():
                yield from (
                    listed(id, prefix + name + b"/") if S_ISDIR(mode) else [(prefix + name, id)]
                )

        tip = tip or DiskRefsContainer(directory).follow(b"HEAD")[1]
        head = listed(read(tip).tree, b"") if tip else []
        entries = Index(f"{directory}/index").items()
        index = [(path, each.sha) for path, each in entries if isinstance(each, IndexEntry)]
        return [{path.decode(): read(id).data for path, id in each} for each in (head, index)]

    def half_deleted(self):
        """Return the files that are in conflict because one side has removed them."""
        return set()

    def underway(self):
        """Name the command that stopped half way, if there is one."""
        signs = self.SIGNS.items()
        return next((name for sign, name in signs if (self.root / sign).exists()), None)


class Git(Driver):
    SIGNS = {
        ".git/rebase-merge": "rebase",
        ".git/MERGE_HEAD": "merge",
        ".git/CHERRY_PICK_HEAD": "cherry-pick",
        ".git/REVERT_HEAD": "revert",
    }
    VERBS = {
        "add": "add -A",
        "commit": "commit -qa --allow-empty -m {0}",
        "branch": "switch -qc {0}",
        "switch": "switch -q {0}",
        "switch-merging": "switch -qm {0}",
        "switch-forcing": "switch -qf {0}",
        "merge": "merge -q --no-edit {0}",
        "rebase": "rebase {0}",  # Not quiet, so that it names the patches which it skips.
        "pick": "cherry-pick {0}",
        "stash": "stash -qu",
        "unstash": "stash pop -q",
        "reset": "reset -q --hard {0}",
        "reset-index": "reset -q {0}",
        "take-rules": "checkout -q {0} -- .mt-attrs",
        "move": "mv {0} {1}",
        "continue": "{underway} --continue",
        "abort": "{underway} --abort",
        "sync": "",
    }
    _SETTINGS = (
        "[core]\nfsync = none\ncompression = 0\neditor = :\nlogAllRefUpdates = false\n"
        "[gc]\nauto = 0\n[maintenance]\nauto = false\n[user]\nname = test\nemail = t@example.com\n"
    )
    python = sys.executable

    def create(self):
        self._run("git", "init", "-q", "--template=", "-b", "main")
        with open(self.root / ".git/config", "a") as config:
            config.write(self._SETTINGS)

    def install(self):
        return self._ours("install")

    def do(self, verb, *arguments):
        if verb == "sync":
            return self._ours("sync") if (self.root / ".git/hooks").exists() else (True, "")
        command = self.VERBS[verb].format(*arguments, underway=self.underway())
        return self._run("git", *command.split())

    def half_deleted(self):
        entries = Index(f"{self.root}/.git/index").items()
        unmerged = ((path, each) for path, each in entries if not isinstance(each, IndexEntry))
        return {path for path, each in unmerged if not (each.this and each.other)}

    def answer(self, path, charset):
        return self._ours("sync", *(["--from", charset] if charset else ["--accept"]), path)

    def _ours(self, *arguments):
        return self._run(self.python, "-P", "-m", "i18npath", "git", *arguments)

    def _run(self, *command):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        done = subprocess.run(command, cwd=self.root, stderr=subprocess.STDOUT, **pipes)
        return done.returncode == 0, done.stdout.decode(errors="backslashreplace")


class Hg(Driver):
    DIRECTORY = ".hg"
    SIGNS = {
        ".hg/shelvedstate": "unshelve",
        ".hg/rebasestate": "rebase",
        ".hg/graftstate": "graft",
    }
    VERBS = {
        "add": "addremove -s0",
        "commit": "commit -m {0}",
        "branch": "bookmark {0}",
        "switch": "update --no-merge --config commands.update.check=noconflict {0}",
        "switch-merging": "update --merge {0}",
        "switch-forcing": "update --clean {0}",
        "merge": "merge {0}",
        "rebase": "rebase -d {0}",
        "pick": "graft {0}",
        "stash": "shelve --unknown",
        "unstash": "unshelve",
        "reset-index": "revert --all -r {0}",
        "take-rules": "revert -r {0} .mt-attrs",
        "move": "rename {0} {1}",
        "continue": "{underway} --continue",
        "abort": "{underway} --abort",
        "sync": "",
    }
    _SETTINGS = (
        "[extensions]\nrebase =\n[ui]\norigbackuppath = .hg/backups\nmergemarkers = detailed\n"
        "allowemptycommit = yes\n[command-templates]\nmergemarker = {desc}\n"
    )

    def create(self):
        self._run("init")
        (self.root / ".hg/hgrc").write_text(self._SETTINGS)
        self._run("bookmark", "main")

    def install(self):
        return self._run(*Mercurial.ON, "i18npath", "--install")

    def do(self, verb, *arguments):
        if verb == "sync":
            is_on = "i18npath" in (self.root / ".hg/hgrc").read_text()
            return self._run("i18npath") if is_on else (True, "")
        if verb in ("continue", "commit"):
            self._run("resolve", "--mark", "--all")
        if (verb, self.underway()) == ("continue", "merge"):
            return self._run("commit", "-m", "merge")
        return self._run(*self.VERBS[verb].format(*arguments, underway=self.underway()).split())

    def answer(self, path, charset):
        return self._run("i18npath", *(["--from", charset] if charset else ["--accept"]), path)

    def stored(self):
        """Mercurial has no index."""
        from mercurial import initialization, ui
        from mercurial.repo import factory

        initialization.init()
        parent = factory.repository(ui.ui(), bytes(self.root))[b"."]
        return [{path.decode(): parent[path].data() for path in parent}]

    def underway(self):
        parents = self.root / ".hg/dirstate"
        is_merging = parents.exists() and any(parents.read_bytes()[20:40])
        return super().underway() or ("merge" if is_merging else None)

    def _run(self, *arguments):
        status, output, said = hg_command(["--cwd", self.root, *arguments], io.BytesIO())
        return status == 0, (output + said).decode(errors="backslashreplace")


class Dulwich(Driver):
    SIGNS = {".git/MERGE_HEAD": "merge"}
    VERBS = {
        "add": lambda repo: porcelain.add(repo),
        "commit": lambda repo, text: porcelain.commit(repo, text, author=USER, committer=USER),
        "branch": lambda repo, name: porcelain.checkout(repo, "HEAD", new_branch=name),
        "switch": lambda repo, name: porcelain.checkout(repo, name),
        "merge": lambda repo, name: porcelain.merge(repo, name, author=USER.encode())[1],
        "pick": lambda repo, name: _pick(repo, name),
        "stash": porcelain.stash_push,
        "unstash": porcelain.stash_pop,
        "reset": lambda repo, name: porcelain.reset(repo, "hard", name),
        "move": porcelain.mv,
        "continue": lambda repo: porcelain.commit(repo, "merge", author=USER, committer=USER),
        "sync": lambda repo: None,
    }
    COMMITS_EDITS = False
    ON = ".git/enabled"

    def create(self):
        Repo.init(str(self.root), default_branch=b"main").close()

    def install(self):
        (self.root / self.ON).touch()
        return self.do("sync")

    def do(self, verb, *arguments):
        arguments = [each.encode() for each in arguments]
        return self._run(self.VERBS[verb], *arguments, fails_by_result=verb == "merge")

    def answer(self, path, charset):
        if charset:
            return self._run(adapter.convert_from, charset, [path])
        return self._run(adapter.accept, [path])

    def _run(self, function, *arguments, fails_by_result=False):
        warnings = []
        with Repo(str(self.root)) as repo:
            if (self.root / self.ON).exists():
                adapter.enable(repo, report=warnings.append)
            try:
                result = function(repo, *arguments)
            except (InputError, porcelain.Error, WorkingTreeModifiedError, IndexError) as refusal:
                return False, f"{type(refusal).__name__}:\n{refusal}"
        return not (fails_by_result and result), "\n".join(map(str, warnings))


def _pick(repo, name):
    is_on = os.path.exists(f"{repo.path}/{Dulwich.ON}")
    with adapter.internal_form(repo) if is_on else contextlib.nullcontext():
        porcelain.cherry_pick(repo, name)


DRIVERS = {"git": Git, "hg": Hg, "dulwich": Dulwich}
