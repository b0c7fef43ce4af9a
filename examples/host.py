"""A miniature version-control tool that brings its own store and its own attributes.

Run it with `python examples/host.py`. It works in a temporary directory.
"""

import contextlib
import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from i18npath import Environment, LineEnd, Manifest, Worktree


class LooseStore:
    """One file for each content. These four methods are all that i18npath asks of a store."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.directory.mkdir(exist_ok=True)
        self.added: list[Path] = []

    def has(self, id: str) -> bool:
        return (self.directory / id).exists()

    def open(self, id: str) -> IO[bytes]:
        return (self.directory / id).open("rb")

    def put(self, chunks: Iterable[bytes]) -> str:
        digest, incoming = hashlib.sha1(), self.directory / "incoming"
        with incoming.open("wb") as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
        if not self.has(digest.hexdigest()):
            self.added.append(incoming.replace(self.directory / digest.hexdigest()))
        return digest.hexdigest()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self.added = []
        try:
            yield
        except BaseException:
            for path in self.added:
                path.unlink()
            raise


def main(home: Path) -> None:
    store = LooseStore(home / "objects")

    # One user works in Latin-1 with LF. The host knows which files are text.
    (home / "linux").mkdir()
    (home / "linux/greeting.txt").write_bytes("Grüße\n".encode("latin-1"))
    attributes = {"greeting.txt": {"text": "true"}}
    linux = Worktree(home / "linux", Environment("latin-1"), attributes=attributes)
    snapshot_id = linux.commit(store, report=print)
    print("committed", snapshot_id)

    # Another works in UTF-8 with CRLF. The snapshot carries the attributes.
    with store.open(snapshot_id) as file:
        manifest = Manifest.parse(file.read())
    windows = Worktree(home / "windows", Environment("UTF-8", lineend=LineEnd.CRLF))
    windows.plan_checkout(manifest, store).apply()
    print("checked out", (home / "windows/greeting.txt").read_bytes())

    # The host keeps the history, so it says what the base is.
    print("unchanged", windows.scan(base=manifest).manifest.snapshot_id == snapshot_id)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(directory))
