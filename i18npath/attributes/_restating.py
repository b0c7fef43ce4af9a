"""Change the charsets and line ends that a rule file names, and keep every other byte of it."""

import re
from collections.abc import Callable, Mapping

from i18npath.attributes._glob import escape_glob
from i18npath.attributes._mt_attrs import COMMENT, LINE_START, OLD_LINE, STRING
from i18npath.attributes._mt_writing import _edited
from i18npath.charsets import Charset, LineEnd, lookup_charset
from i18npath.problems import InputError
from i18npath.stanzas import quote

Value = Charset | LineEnd
Restate = Callable[[Value], Value]
"""Gives the value that is to stand for one that a rule names."""

_GIT_SETTING = rb"(?<=[ \t])(working-tree-encoding|encoding|eol)=([^\s]+)"


def restate_mt_attrs(data: bytes, restate: Restate, named: Mapping[int, Charset]) -> bytes:
    """`named` has a charset to add after the `text` or `charconv` on each of those lines.

    Raises `InputError` if the file is not text.
    """

    def edit(text: str, in_stanzas: bool) -> str:
        end = first[0] if (first := re.search("\r\n?|\n", text)) else "\n"
        line, counted = 1, 0

        def one(found: re.Match[str]) -> str:
            nonlocal line, counted
            line += len(re.findall("\r\n?|\n", text[counted : found.start()]))
            counted, key = found.start(), found[1]
            if key in ("text", "charconv") and line in named:
                name = named[line].name
                added = f"charset {quote(name)}" if in_stanzas else f"charset {name} {found[3]}"
                return found[0] + end + added
            new = _restated(key, found[2].strip('" \t'), restate) if key else None
            if new is None:
                return found[0]
            start, stop = (at - found.start() for at in found.span(2))
            return (
                found[0][:start] + (quote(new.name) if in_stanzas else new.name) + found[0][stop:]
            )

        stanza = rf"(?s){COMMENT}|([\w-]++)\s*+({STRING})|[\w-]++|{STRING}?"
        return re.sub(stanza if in_stanzas else LINE_START + OLD_LINE, one, text)

    return _edited(data, edit)


def restate_gitattributes(data: bytes, restate: Restate) -> bytes:
    """`encoding`, which tells git's viewers how to show a blob, changes too."""

    def one(found: re.Match[bytes]) -> bytes:
        key = found[1].decode()
        new = _restated(
            "lineend" if key == "eol" else "charset", found[2].decode("latin-1"), restate
        )
        if new is None:
            return found[0]
        return (_git_setting(new) if key != "encoding" else f"{key}={new.name}").encode()

    lines = data.split(b"\n")
    return b"\n".join(
        line if line.lstrip().startswith(b"#") else re.sub(_GIT_SETTING, one, line)
        for line in lines
    )


def append_git_lines(data: bytes, values: Mapping[str, list[Value]]) -> bytes:
    """Add a line for each path, which starts at the directory of this `.gitattributes`."""
    end = b"\r\n" if b"\r\n" in data else b"\n"
    lines = [] if data.endswith(b"\n") or not (data and values) else [b""]
    for path, wanted in values.items():
        pattern = escape_glob("/" + path)
        if re.search(r'[\0- "]', pattern):
            pattern = re.sub(r"[\0-\x1f]", lambda found: f"\\{ord(found[0]):03o}", quote(pattern))
        lines.append(" ".join([pattern, *map(_git_setting, wanted)]).encode())
    return data + b"".join(line + end for line in lines)


def _git_setting(value: Value) -> str:
    if isinstance(value, Charset):
        return f"working-tree-encoding={value.name}"
    return f"eol={value.name.lower()}" if value in (LineEnd.LF, LineEnd.CRLF) else "-text !eol"


def _restated(key: str, value: str, restate: Restate) -> Value | None:
    try:
        old = lookup_charset(value) if key == "charset" else LineEnd[value.upper()]
    except (InputError, KeyError):
        return None
    new = restate(old) if key in ("charset", "lineend") else old
    return None if new == old else new
