"""The filter's side of git's long-running process protocol, version 2."""

from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from i18npath.problems import InputError, _, error

MAX_PACKET = 65520
MAX_LINES = 100
"""In a greeting or a request's header. Git sends at most six."""

_FLUSH = b"0000"
_SUCCESS = b"0013status=success\n" + _FLUSH
_HEX = b"0123456789abcdefABCDEF"
_COMMANDS = (b"clean", b"smudge")


class Request(NamedTuple):
    """`content` must be read to its end before the answer is sent."""

    command: bytes
    path: bytes
    blob: bytes | None
    content: Iterator[bytes]


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def requests(self) -> Iterator[Request]:
        """Shake hands, then yield requests until git hangs up. Raises `InputError`."""
        greeting = self._lines()
        if greeting[:1] != [b"git-filter-client"] or b"version=2" not in greeting:
            raise _malformed(_("the greeting is not that of version 2"))
        self._send([b"git-filter-server", b"version=2"])
        offered = self._lines()
        ours = (b"capability=" + command for command in _COMMANDS)
        self._send(line for line in ours if line in offered)
        while first := self._incoming.read(4):
            fields = dict(line.partition(b"=")[::2] for line in self._lines(first))
            command, path = fields.get(b"command", b""), fields.get(b"pathname", b"")
            if command not in _COMMANDS or not path or b"\0" in path:
                raise _malformed(_("a request has no known command, or no path"))
            yield Request(command, path, fields.get(b"blob"), self._packets())

    def answer(self, chunks: Iterable[bytes]) -> None:
        write, size = self._outgoing.write, MAX_PACKET - 4
        write(_SUCCESS)
        for chunk in chunks:
            for at in range(0, len(chunk), size):
                write(_packet(chunk[at : at + size]))
        # Git uses nothing until the second, empty status arrives.
        write(_FLUSH + _FLUSH)
        self._outgoing.flush()

    def refuse(self) -> None:
        self._send([b"status=error"])

    def _send(self, lines: Iterable[bytes]) -> None:
        self._outgoing.write(b"".join(_packet(line + b"\n") for line in lines) + _FLUSH)
        self._outgoing.flush()

    def _lines(self, first: bytes = b"") -> list[bytes]:
        lines: list[bytes] = []
        for packet in self._packets(first):
            if len(lines) == MAX_LINES:
                message = _("a request has more than {limit} lines").format(limit=MAX_LINES)
                raise InputError(error("limit-exceeded", message, _hint()))
            lines.append(packet.removesuffix(b"\n"))
        return lines

    def _packets(self, first: bytes = b"") -> Iterator[bytes]:
        read = self._incoming.read
        length = first or read(4)
        while length != _FLUSH:
            if len(length) < 4:
                raise _cut_short()
            size = -1 if length.strip(_HEX) else int(length, 16) - 4
            if not 0 <= size <= MAX_PACKET - 4:
                message = _("the bytes {found} are not a packet's length")
                raise _malformed(message.format(found=length.hex(" ").upper()))
            if len(data := read(size)) < size:
                raise _cut_short()
            yield data
            length = read(4)


def _packet(data: bytes) -> bytes:
    return b"%04x%b" % (len(data) + 4, data)


def _cut_short() -> InputError:
    return _malformed(_("git's message is cut short"))


def _malformed(message: str) -> InputError:
    return InputError(error("bad-filter-protocol", message, _hint()))


def _hint() -> str:
    return _("only git should run this, as `i18npath git install` arranges; run git again")
