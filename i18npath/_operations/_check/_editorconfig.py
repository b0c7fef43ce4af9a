"""The charset and the line end that a tree's `.editorconfig` files ask of each path."""

import collections
import contextlib
import io
import re
from collections.abc import Iterable, Mapping
from typing import Any

from editorconfig.exceptions import ParsingError
from editorconfig.ini import EditorConfigParser

from i18npath._evidence import Style
from i18npath.charsets import LineEnd, decode_text
from i18npath.pipeline import head
from i18npath.problems import InputError, Problem, limit_size, located, os_problem

_LARGEST = 1 << 20
_KEYS = ("charset", "end_of_line")
_CHARSETS = ("latin1", "utf-8", "utf-8-bom", "utf-16be", "utf-16le")
_LINE_ENDS = {"lf": LineEnd.LF, "crlf": LineEnd.CRLF, "cr": LineEnd.CR}


class _Sections(EditorConfigParser):
    """The library reads a file from disk again for each path. This keeps its sections."""

    def __init__(self, text: str) -> None:
        super().__init__("")
        self._sections: list[tuple[str, dict[str, str]]] = []
        stream: Any = io.StringIO(text)
        # Editors pass over a line that they cannot parse.
        with contextlib.suppress(ParsingError):
            self._read(stream, "")
        self._sections = [each for each in self._sections if not each[1].keys().isdisjoint(_KEYS)]

    def matches_filename(self, config_filename: str, glob: str) -> bool:
        self.options = collections.OrderedDict()
        self._sections.append((glob, self.options))
        return True

    def settings(self, path: str) -> dict[str, str]:
        """`path` starts at this file's directory."""
        matcher, found = EditorConfigParser(f"/{path}"), {}
        for glob, options in self._sections:
            with contextlib.suppress(re.error, RecursionError):
                found.update(options if matcher.matches_filename("/.editorconfig", glob) else {})
        return found


class EditorConfigs:
    """`files` maps a directory to the content of its `.editorconfig`."""

    def __init__(self, files: Mapping[str, Iterable[bytes]], problems: list[Problem]) -> None:
        self._files: dict[str, _Sections] = {}
        for directory, chunks in files.items():
            path = f"{directory}/.editorconfig".removeprefix("/")
            try:
                limit_size(data := head(chunks, _LARGEST), _LARGEST)
                self._files[directory] = _Sections(_text(data))
            except InputError as cause:
                problems += located(cause.problems, path)
            except OSError as cause:
                problems.append(os_problem(cause, path))

    def style(self, path: str) -> Style:
        found: dict[str, str] = {}
        directory = path
        while directory:
            directory = directory.rpartition("/")[0]
            if sections := self._files.get(directory):
                found = sections.settings(path[len(directory) :].removeprefix("/")) | found
                if sections.root_file:
                    break
        charset, lineend = (found.get(key, "").lower() for key in _KEYS)
        return Style(charset if charset in _CHARSETS else None, _LINE_ENDS.get(lineend))


def _text(data: bytes) -> str:
    try:
        return decode_text(data)
    except InputError:
        # The file's own check reports its bytes, which are seldom outside a comment.
        return data.decode("utf-8", "surrogateescape")
