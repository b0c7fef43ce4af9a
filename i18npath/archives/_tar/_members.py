"""A tar's members. One pass lists them, so rules apply wherever in the archive their file comes.

That pass also hashes each content and sets the rule files aside. A second one is needed only for
the files that are converted.
"""

import collections
import contextlib
import functools
import io
import re
import stat
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple, cast

import attrs

from i18npath._ids import Hash
from i18npath.archives._limits import limit_entries, limit_expansion
from i18npath.archives._names import NameReader, without_dots
from i18npath.archives._pieces import pieces_of
from i18npath.archives._tar._stream import BLOCK, MAX_HEADER, PIECE, Stream, damaged, not_an_archive
from i18npath.charsets import UTF_8, Charset
from i18npath.paths import raw_bytes
from i18npath.pipeline import CHUNK_SIZE, RULE_FILES, Kind, Member, as_file
from i18npath.problems import InputError, Problem, _, error, visible

_IN_MEMORY = 8 << 20
_GNU_VOLUME, _GNU_DIRECTORY = b"V", b"D"
_OCTAL_TIME = re.compile(rb"([0-7]{11})\0")


@attrs.frozen(weakref_slot=False)
class _Content:
    """What a member and the hard links to it share. Calling it opens the content.

    A tar may have a million members, and a `partial` for each would take four times the memory.
    """

    kind: Kind
    open: Callable[["_Content"], IO[bytes]] = lambda _content: io.BytesIO()
    executable: bool = False
    position: int = 0
    size: int = 0
    id: str | None = None
    sparse: tarfile.TarInfo | None = None

    def __call__(self) -> IO[bytes]:
        return self.open(self)


class _Header(NamedTuple):
    raw: bytes
    is_marked: bool
    content: _Content | Problem


class TarReader:
    """`failures` gets the error of each content that cannot be read again."""

    def __init__(self, path: str, name_charset: Charset | None, hash: Hash) -> None:
        self._charset, self._hash = name_charset, hash
        self.failures: list[Problem] = []
        with contextlib.ExitStack() as stack:
            self._stream = Stream(stack.enter_context(open(path, "rb")))
            stack.callback(self._stream.close)
            self._rules = stack.enter_context(tempfile.SpooledTemporaryFile(_IN_MEMORY))
            self._spool = stack.enter_context(tempfile.SpooledTemporaryFile(_IN_MEMORY))
            self._spooled = -1
            self._reopen = self._open  # One bound method serves all members.
            headers = collections.deque(self._headers())
            unmarked = [h.raw for h in headers if not (h.is_marked or h.raw.isascii())]
            names = NameReader(name_charset, unmarked)
            # Each header makes room for its member.
            members = (_member(headers.popleft(), names) for _each in range(len(headers)))
            self.members = list(filter(None, members))
            self.close = stack.pop_all().close

    def _headers(self) -> Iterator[_Header]:
        known: dict[str, _Content] = {}
        total = described = 0
        for count, info in enumerate(self._infos(), 1):
            content: _Content | None
            if not info.islnk():
                limit_expansion(total := total + info.size, self._stream.archive_size)
                content = self._content(info)
            elif content := known.get(without_dots(info.linkname)[0]):
                limit_expansion(total := total + content.size, self._stream.archive_size)
            if content and content.kind is not Kind.DIRECTORY:
                known[without_dots(info.name)[0]] = content
            limit_entries(count, described := described + len(info.name) + len(info.linkname))
            if info.type != _GNU_VOLUME:
                is_marked = _is_marked(info, "path", info.name)
                yield _Header(raw_bytes(info.name), is_marked, content or _dangling(info))

    def _infos(self) -> Iterator[tarfile.TarInfo]:
        """`tarfile` takes a cut or a bad header for the end, so the end is checked here."""
        stream, is_refused = self._stream, False
        try:
            stream.header_room = MAX_HEADER
            self._tar = tarfile.TarFile(fileobj=cast("IO[bytes]", stream), encoding="utf-8")
            while info := self._tar.next():
                if info.size < 0 or self._tar.offset <= info.offset:
                    raise tarfile.ReadError
                self._tar.members.clear()  # type: ignore[attr-defined]
                info.name = _own_name(info, stream.latest)
                stream.header_room = None
                yield info
                stream.header_room = MAX_HEADER
        except InputError:
            raise
        except (tarfile.TarError, ValueError, LookupError, OverflowError, RecursionError):
            is_refused = True
        stream.header_room = None
        is_sound = not is_refused and stream.latest == bytes(BLOCK)
        if not is_sound and not stream.starts_as_tar:
            raise not_an_archive()
        if not is_sound and stream.is_exhausted:
            raise damaged(_("its end is missing"))
        if not is_sound:
            raise damaged(_("there is no sound header before byte {at}").format(at=stream.tell()))
        # Reading to the end also has the compressor's checksum verified.
        while rest := stream.read(PIECE):
            if b"ustar" in rest:
                raise damaged(_("more members follow the mark of its end"))

    def _content(self, info: tarfile.TarInfo) -> _Content:
        if info.isdir() or info.type == _GNU_DIRECTORY:
            return _Content(Kind.DIRECTORY)
        if info.issym():
            target = self._target(info)
            return _Content(Kind.LINK, lambda _content: io.BytesIO(target))
        if not info.isreg():
            return _Content(Kind.OTHER)
        at, size, sparse = info.offset_data, info.size, info if info.issparse() else None
        is_rules, digest = info.name.rpartition("/")[2] in RULE_FILES, self._hash.start()
        opener = (
            functools.partial(self._open_rules, self._rules.tell()) if is_rules else self._reopen
        )
        for piece in self._pieces(at, size, sparse):
            digest.update(piece)
            if is_rules:
                self._rules.write(piece)
        executable = bool(info.mode & stat.S_IXUSR)
        return _Content(Kind.FILE, opener, executable, at, size, digest.hexdigest(), sparse)

    def _target(self, info: tarfile.TarInfo) -> bytes:
        """A scan reads a link's target in the charset of the names that are not marked."""
        if self._charset and self._charset != UTF_8 and _is_marked(info, "linkpath", info.linkname):
            return self._charset.encode(info.linkname)
        return raw_bytes(info.linkname)

    def _pieces(self, at: int, size: int, sparse: tarfile.TarInfo | None) -> Iterator[bytes]:
        self._stream.seek(at)
        holes = self._tar.extractfile(sparse) if sparse else None
        while size:
            if not (piece := (holes or self._stream).read(min(size, CHUNK_SIZE))):
                raise damaged(_("its end is missing"))
            size -= len(piece)
            yield piece

    def _open_rules(self, start: int, content: _Content) -> IO[bytes]:
        return as_file(pieces_of(self._rules, start, content.size))

    def _open(self, content: _Content) -> IO[bytes]:
        at, size = content.position, content.size
        # A conversion may read a file twice, and going back would unpack all before it again.
        if self._spooled != at:
            self._spooled = -1
            self._spool.seek(0)
            try:
                for piece in self._pieces(at, size, content.sparse):
                    self._spool.write(piece)
            except InputError as cause:
                self.failures += cause.problems
                raise
            self._spooled = at
        return as_file(pieces_of(self._spool, 0, size))


def _own_name(info: tarfile.TarInfo, header: bytes) -> str:
    """`tar --incremental` writes a time where ustar has a prefix, and `tarfile` joins that on."""
    name = info.name.rstrip("/") if info.type == _GNU_DIRECTORY else info.name
    if header[257:265] == tarfile.GNU_MAGIC and (time := _OCTAL_TIME.match(header, 345)):
        return name.removeprefix(f"{time[1].decode()}/")
    return name


def _member(header: _Header, names: NameReader) -> Member | None:
    text, cause = names.decode(header.raw, is_marked=header.is_marked)
    path, dots = without_dots(text)
    content = header.content
    notes = [content] if isinstance(content, Problem) else []
    content = _Content(Kind.FILE) if isinstance(content, Problem) else content
    if content.kind is Kind.DIRECTORY:
        if path in ("", "."):
            return None
        path += "/"
    unusable = names.notes(path, cause, is_marked=header.is_marked)
    return Member(
        path,
        content,
        kind=content.kind,
        executable=content.executable,
        notes=(*unusable, *notes),
        has_path=not unusable,
        position=content.position,
        known_id=content.id,
        dots=dots,
    )


def _is_marked(info: tarfile.TarInfo, key: str, text: str) -> bool:
    """A pax name is UTF-8, except that GNU tar writes the bytes of one that it cannot convert."""
    if key not in info.pax_headers or info.pax_headers.get("hdrcharset") == "BINARY":
        return False
    return raw_bytes(text).decode("utf-8", "ignore") == text


def _dangling(info: tarfile.TarInfo) -> Problem:
    message = _("this is a hard link to '{target}', which does not come before it in the tar")
    message = message.format(target=visible(info.linkname))
    return error("bad-link", message, _("fetch or make the tar again"), info.name)
