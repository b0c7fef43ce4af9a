"""Paths on this machine, kept byte for byte. Under Big5 and EUC-JP `os.path` does not."""

import os

AnyPath = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def absolute(path: AnyPath) -> bytes:
    """Like `os.path.abspath`, which would decode the bytes and misread `link/..`."""
    raw = os.fsencode(path)
    if os.name == "nt":
        return os.path.abspath(raw)
    result = b""
    for name in (raw if raw.startswith(b"/") else os.getcwdb() + b"/" + raw).split(b"/"):
        if name == b".." and not result.endswith(b"/..") and not os.path.islink(result):
            result = result.rpartition(b"/")[0]
        elif name not in (b"", b"."):
            result += b"/" + name
    return result or b"/"


def long_path(path: AnyPath) -> bytes:
    """Make a path absolute and, on Windows, free of the limit of 260 characters."""
    full = absolute(path)
    if os.name != "nt" or full.startswith((b"\\\\?\\", b"\\\\.\\")):
        return full
    return b"\\\\?\\UNC" + full[1:] if full.startswith(b"\\\\") else b"\\\\?\\" + full


def exact_text(raw: bytes) -> str:
    """Like `os.fsdecode`, but `os.fsencode` gives back the bytes of any name that can exist."""
    try:
        text = os.fsdecode(raw)
    except UnicodeDecodeError:  # On Windows, a repository's legacy name is that of no file.
        return raw_text(raw)
    return text if os.fsencode(text) == raw else raw.decode("ascii", "surrogateescape")


def raw_text(raw: bytes) -> str:
    """Hold any bytes as text, alike under every locale: what is not UTF-8 as surrogate escapes."""
    return raw.decode("utf-8", "surrogateescape")


def raw_bytes(path: str | bytes) -> bytes:
    return path if isinstance(path, bytes) else path.encode("utf-8", "surrogateescape")
