"""Each file as it was last committed, which shows the text that has since become `?`."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence

from i18npath import vcs
from i18npath._evidence import text_of
from i18npath._ids import hash_of
from i18npath._operations._check._contents import Earlier
from i18npath._operations._entry_sources import RevisionSource, StagedSource
from i18npath._operations._local_tree import LocalTree, enclosing
from i18npath._operations._sources import DirectorySource, ReadableSource
from i18npath.paths import composed, raw_text
from i18npath.pipeline import SourceFile, stored
from i18npath.problems import OperationError


def earlier_versions(source: ReadableSource) -> contextlib.AbstractContextManager[Earlier]:
    if isinstance(source, RevisionSource):
        return _in_git(source.rev + "^")
    if isinstance(source, StagedSource):
        return _in_git("HEAD")
    if isinstance(source, DirectorySource):
        if source.tree.state and source.tree.state.base_text and source.tree.known_store:
            return _in_store(source.tree)
        if enclosing(source.tree.root, (b".git",)):
            return _in_git("HEAD:./", source.tree.root)
    return contextlib.nullcontext(lambda _file, _content: ())


@contextlib.contextmanager
def _in_git(rev: str, repository: str = ".") -> Iterator[Earlier]:
    @functools.cache
    def ids() -> dict[str, bytes]:
        try:
            entries = vcs.tree_entries(rev, repository)
        except OperationError:  # There is no commit yet, or no git to read it.
            return {}
        files = (each for each in entries if each[0] in vcs.FILE_MODES)
        return {composed(raw_text(path)): id for _mode, id, path in files}

    def earlier(file: SourceFile, content: Iterable[bytes]) -> Sequence[Iterable[bytes]]:
        if not any(b"?" in chunk for chunk in content) or not (id := ids().get(file.path)):
            return ()
        is_same = id == text_of(content, hash_of(id.decode()).name).id
        return () if is_same else [blobs.chunks(id)]

    with contextlib.closing(vcs.Blobs(repository)) as blobs:
        yield earlier


@contextlib.contextmanager
def _in_store(tree: LocalTree) -> Iterator[Earlier]:
    def earlier(file: SourceFile, content: Iterable[bytes]) -> Sequence[Iterable[bytes]]:
        base = tree.state and any(b"?" in chunk for chunk in content) and tree.state.base
        if not base or not (id := base.files.get(file.path)) or not store.has(id):
            return ()
        return [stored(store, id)]

    with contextlib.ExitStack() as opened:
        try:
            store = opened.enter_context(tree.open_store())
        except OperationError:  # A check does not need the store that a commit would.
            yield lambda _file, _content: ()
        else:
            yield earlier
