"""Small trees on disk and in memory, and the assertions that many tests share."""

import contextlib
import hashlib
import io
import os
from typing import NamedTuple

import pytest
from hypothesis import strategies as st

from i18npath import Environment, I18nPathError, Worktree

UNIX = Environment(windows=os.name == "nt")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX names, links or signals")


class Link(NamedTuple):
    target: str


class Executable(bytes):
    pass


def sha1(data):
    return hashlib.sha1(data).hexdigest()


def write_tree(root, files):
    """Names are text (written as UTF-8) or raw bytes; `None` is a directory."""
    os.makedirs(root, exist_ok=True)
    for name, content in files.items():
        path = os.path.join(os.fsencode(root), name.encode() if isinstance(name, str) else name)
        os.makedirs(path if content is None else os.path.dirname(path), exist_ok=True)
        if isinstance(content, Link):
            os.symlink(content.target.encode(), path)
        elif content is not None:
            with open(path, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
            if isinstance(content, Executable):
                os.chmod(path, 0o755)
    return root


def read_tree(root):
    """The inverse of `write_tree`, without `.i18npath`; only empty directories are listed."""
    root, found = os.fsencode(root), {}
    pending = [b""]
    for above in pending:
        names = [name for name in os.listdir(_at(root, above)) if name != b".i18npath"]
        if above and not names:
            found[above.rstrip(b"/").decode(errors="surrogateescape")] = None
        for name in names:
            path, key = _at(root, above + name), (above + name).decode(errors="surrogateescape")
            if os.path.islink(path):
                found[key] = Link(os.readlink(path).decode())
            elif os.path.isdir(path):
                pending.append(above + name + b"/")
            else:
                with open(path, "rb") as file:
                    found[key] = file.read()
    return found


def _at(root, location):
    """A long path on Windows takes no slash."""
    return os.path.join(root, *location.split(b"/"))


class MemoryStore:
    """A host's store: the protocol and nothing more."""

    def __init__(self, *contents):
        self.contents = {sha1(content): content for content in contents}

    def has(self, id):
        return id in self.contents

    def open(self, id):
        return io.BytesIO(self.contents[id])

    def put(self, chunks):
        data = b"".join(chunks)
        self.contents[sha1(data)] = data
        return sha1(data)

    def transaction(self):
        return contextlib.nullcontext()


def commit_tree(store, root, files, environment=UNIX, **options):
    """Write and commit a tree, and return its manifest."""
    tree = Worktree(write_tree(root, files), environment, **options)
    tree.commit(store)
    return tree.scan().manifest


def check_out(store, root, manifest, environment=UNIX, force=False, **options):
    plan = Worktree(root, environment, remember=True, **options).plan_checkout(
        manifest, store, force=force
    )
    plan.apply()
    return plan


def codes(problems):
    return [problem.code for problem in problems]


def refusal(action, *arguments, **options):
    """Return the problems of the error that the call must raise."""
    with pytest.raises(I18nPathError) as caught:
        action(*arguments, **options)
    assert all(problem.message and problem.hint for problem in caught.value.problems)
    return list(caught.value.problems)


@st.composite
def cuts(draw, data):
    """Any way of cutting `data` into chunks, empty ones included."""
    points = sorted(draw(st.lists(st.integers(0, len(data)), max_size=8)))
    return [data[start:end] for start, end in zip([0, *points], [*points, len(data)], strict=True)]


def bytewise(data):
    return [data[at : at + 1] for at in range(len(data))]
