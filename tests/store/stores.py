"""Fill a store, read it, and change its file behind its back."""

import contextlib
import random
import sqlite3
from pathlib import Path

from i18npath import Manifest
from i18npath.worktree import commit_contents
from tests.trees import sha1

FIXTURES = Path(__file__).parents[1] / "fixtures"


def read(store, id):
    with store.open(id) as file:
        return file.read()


def alter(path, statement, *values):
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement, values)


def query(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def commit_files(store, files):
    manifest = Manifest({path: sha1(data) for path, data in files.items()})
    commit_contents(store, manifest, ((sha1(data), [data]) for data in files.values()))
    return manifest


def history(store, count, size):
    """Commit a tree of `size` files, and then one changed line at a time."""
    files = {f"d{n % 40}/file{n}.c": b"int x = %d;\n" % n for n in range(size)}
    for number in range(count):
        files[random.Random(number).choice(sorted(files))] += b"// %d\n" % number
        yield commit_files(store, files)
