"""The steps of a migration: survey the history, detect, write the files, then the commits."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import attrs

from i18npath._evidence import detect_tree
from i18npath.attributes import MAX_FILE_BYTES, Attributes
from i18npath.charsets import Charset, Environment
from i18npath.paths import raw_text
from i18npath.pipeline import OnProgress, Phase, Progress, head
from i18npath.problems import OperationError, Problem, _, as_warning, error, visible
from i18npath.vcs._git._blobs import Blobs
from i18npath.vcs._git._running import Location, records, run_git
from i18npath.vcs._migrate._commits import Inventory, Rewriter
from i18npath.vcs._migrate._history import AS_STORED, REMOTE, Original, filter_repo
from i18npath.vcs._migrate._paths import new_paths
from i18npath.vcs._migrate._target import Target, building
from i18npath.vcs._migrate._versions import Versions
from i18npath.vcs._migrate._words import Doubt

_RECORDS = "i18npath-migrate"
_IN_MEMORY = 8 << 20


@attrs.frozen
class Migration:
    """`commits` maps old ids to new ones, and `converted` counts the file versions that changed.

    `records` is the directory that holds the map and the doubts as files.
    """

    commits: Mapping[str, str]
    converted: int
    doubts: tuple[Doubt, ...]
    problems: tuple[Problem, ...]
    records: Path


def migrate(
    source: Location, new: Path, charsets: Sequence[Charset], progress: OnProgress | None
) -> Migration:
    filter_repo()
    problems: list[Problem] = []
    history = Original(source, problems.append)
    said = run_git("rev-parse", "--git-common-dir", repository=source).removesuffix(b"\n")
    original = (Path(os.fsdecode(source)) / os.fsdecode(said)).resolve()
    with (
        building(new, original) as draft,
        tempfile.TemporaryFile(dir=draft) as exported,
        contextlib.closing(Blobs(source, AS_STORED)) as blobs,
    ):
        history.export(exported)
        read, inventory = _Reader(blobs, progress), Inventory()
        history.walk(inventory.visit)
        inventory.note_links(read)
        rules = _newest_rules(source, history.tip, read)
        versions = Versions(inventory.versions(), read, rules)
        detections = detect_tree([*versions.samples, *inventory.words.samples()], charsets)
        inventory.words.settle(detections[len(versions.samples) :], charsets)
        paths = new_paths(history, inventory.paths, inventory.words.path, problems.append)

        target = Target(draft, is_bare=history.is_bare)
        read.start_writing()
        with target.importing() as importing:
            ids = dict(
                versions.convert(detections[: len(versions.samples)], charsets, importing.store)
            )
            rewriter = Rewriter(inventory, history.refs, paths, ids, importing)
            history.walk(rewriter.visit, importing.stream)
            commits = rewriter.commit_map()
        problems += _check_out(target, history, rewriter, commits)
        doubts = (*versions.doubts, *inventory.words.doubts)
        _write_records(target.git_dir / _RECORDS, commits, doubts)
    kept = new / target.git_dir.relative_to(draft) / _RECORDS
    converted = sum(version.id != id for version, id in ids.items())
    return Migration(commits, converted, doubts, (*problems, *_losses(doubts)), kept)


class _Reader:
    """Gives a small blob as a list, and a large one as a stream that can be read again."""

    def __init__(self, blobs: Blobs, progress: OnProgress | None) -> None:
        self._blobs, self._progress, self._done = blobs, progress, 0
        self._phase: Phase = "scan"
        self._total: int | None = None

    def start_writing(self) -> None:
        """The same blobs are read again, so now their size is known."""
        self._phase, self._total, self._done = "write", self._done, 0

    def __call__(self, id: bytes) -> Iterable[bytes]:
        chunks = self._blobs.chunks(id)
        data = head(chunks, _IN_MEMORY)
        self._done += len(data)
        if self._progress:
            self._progress(Progress(self._phase, id.decode(), len(data), self._done, self._total))
        return [data] if len(data) <= _IN_MEMORY else chunks


def _newest_rules(source: Location, tip: bytes, read: _Reader) -> Attributes:
    listing = run_git("ls-tree", "-rz", "--full-tree", tip, repository=source) if tip else b""
    files = {
        raw_text(path): fields[2] for fields, path in records(listing) if fields[0][:3] == b"100"
    }

    def content(path: str) -> bytes | None:
        with contextlib.suppress(KeyError, OperationError):
            return head(read(files[path]), MAX_FILE_BYTES)
        return None

    return Attributes(content, Environment(), internal=True)


def _check_out(
    target: Target, history: Original, rewriter: Rewriter, commits: Mapping[str, str]
) -> list[Problem]:
    """Leave the new repository on the same branch, with a local one for each of `origin`'s."""
    refs, origin = {rewriter.ref(each) for each in history.refs}, REMOTE + b"origin/"
    for ref in sorted(each for each in refs if each.startswith(origin)):
        if (branch := b"refs/heads/" + ref.removeprefix(origin)) not in refs:
            with contextlib.suppress(OperationError):  # `a/b` cannot stand beside `a`.
                target.git("update-ref", branch, ref)
    if history.head == history.tip:
        target.git("update-ref", "--no-deref", "HEAD", commits[history.tip.decode()])
        target.git("update-ref", "-d", rewriter.ref(b"HEAD"))
    else:
        target.git("symbolic-ref", "HEAD", rewriter.ref(history.head))
    try:
        if history.tip and not history.is_bare:
            target.git("read-tree", "-u", "--reset", "HEAD")
    except OperationError as cause:  # The history is whole, even if this system cannot hold it.
        return list(map(as_warning, cause.problems))
    return []


def _write_records(home: Path, commits: Mapping[str, str], doubts: Iterable[Doubt]) -> None:
    home.mkdir()
    (home / "commit-map").write_bytes("".join(f"{a} {b}\n" for a, b in commits.items()).encode())
    lines = (
        f"{id}\t{reason}\t{charset.name if charset else '-'}\t{visible(path)}\n"
        for reason, id, path, charset in doubts
    )
    (home / "unsure").write_bytes("".join(lines).encode())


def _losses(doubts: Iterable[Doubt]) -> Iterable[Problem]:
    for reason, id, path, _charset in doubts:
        if reason == "missing":
            message = _("git could not read the blob {id}, so the new history lacks this version")
            hint = _("`git fsck` shows what is missing or damaged; fetch it again")
            yield error("unreadable-blob", message.format(id=id), hint, path)
