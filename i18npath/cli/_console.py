"""Everything that the command line writes: results, problems and progress."""

import contextlib
import errno
import os
import re
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self, TextIO

from i18npath.cli._arguments import terminal_charset
from i18npath.cli._wrapping import fitted
from i18npath.problems import I18nPathError, Problem, Severity, _, escape, printable, visible

if TYPE_CHECKING:
    from i18npath.pipeline import Progress

_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33"}
_PATIENCE_SECONDS = 1.0


class Console:
    """Results go to stdout, all else to stderr. Text is in the terminal's charset."""

    def __init__(self) -> None:
        self.strict = False
        self.has_failed = False
        self._started = time.monotonic()
        self._phase = self._awaited = ""
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._end_progress()
        if sys.stdout is not None:
            with _closed_pipe_noticed():
                sys.stdout.flush()

    def write(self, data: bytes) -> None:
        """Write a result whose bytes are fixed, such as a manifest or JSON, unless it is shown."""
        self._end_progress()
        if is_terminal(sys.stdout):
            data = re.sub("[^\n -~]", _harmless, data.decode()).encode()
        _write(sys.stdout, data)

    def print(self, line: str) -> None:
        """Write a line of the result. Names in it must have gone through `visible`."""
        self._text(sys.stdout, line)

    def note(self, line: str) -> None:
        self._text(sys.stderr, fitted(line, sys.stderr))

    def report(self, *problems: Problem, as_result: bool = False) -> None:
        """Print problems; an error, or under `--strict` a warning, makes the exit status 1."""
        stream = sys.stdout if as_result else sys.stderr
        for problem in problems:
            self.has_failed |= self.strict or problem.severity is Severity.ERROR
            label, bracket, rest = fitted(str(problem), stream).partition("]")
            self._text(
                stream, self.paint(label + bracket, _COLOURS[problem.severity], stream) + rest
            )

    def paint(self, text: str, colour: str, stream: TextIO | None = None) -> str:
        is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb"
        if is_plain or not is_terminal(stream or sys.stdout):
            return text
        return f"\x1b[{colour}m{text}\x1b[0m"

    def progress(self, now: "Progress") -> None:
        """A bar appears on a terminal once the work has proved long. A wait is always told."""
        if now.phase == "wait":
            if now.path != self._awaited:
                message = _("waiting for {path}, which another command is using")
                self.note(message.format(path=visible(now.path)))
            self._awaited = now.path
        elif self._bar is not None and now.phase == self._phase:
            self._bar.total = now.total
            self._bar.update(now.size)
        elif time.monotonic() - self._started > _PATIENCE_SECONDS and is_terminal(sys.stderr):
            from tqdm import tqdm

            self._end_progress()
            tqdm.monitor_interval = 0  # Its thread would make it unsafe to fork workers.
            self._phase = now.phase
            self._bar = tqdm(
                initial=now.done, total=now.total, unit="B", unit_scale=True, leave=False
            )

    def _end_progress(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def _text(self, stream: TextIO | None, line: str) -> None:
        self._end_progress()
        if stream is None and stream is sys.stderr:
            return
        _write(stream, _encoded(line + "\n", stream))
        if stream is not None and (stream is sys.stderr or stream.line_buffering):
            with _closed_pipe_noticed():
                stream.flush()


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _harmless(found: re.Match[str]) -> str:
    """Escape as JSON does, so that JSON stays valid."""
    import json

    return found[0] if printable(found[0]) == found[0] else json.dumps(found[0])[1:-1]


def _write(stream: TextIO | None, data: bytes) -> None:
    if stream is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    rest = memoryview(data)
    with _closed_pipe_noticed():
        while rest:  # An unbuffered stream may take only a part.
            rest = rest[stream.buffer.write(rest) :]


@contextlib.contextmanager
def _closed_pipe_noticed() -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        if os.name == "nt" and cause.errno == errno.EINVAL:  # Its C library's word for EPIPE.
            raise BrokenPipeError from cause
        raise


def _encoded(text: str, stream: TextIO | None) -> bytes:
    if text.isascii():
        return text.encode()
    # On Windows, Python knows whether this is a console, which takes any character, or a pipe.
    encoding = stream.encoding if stream is not None and os.name == "nt" else None
    charset = terminal_charset()

    def attempt(piece: str) -> bytes | None:
        try:
            return piece.encode(encoding) if encoding else charset.encode(piece)
        except (I18nPathError, UnicodeEncodeError):
            return None

    return attempt(text) or b"".join(attempt(char) or escape(char).encode() for char in text)
