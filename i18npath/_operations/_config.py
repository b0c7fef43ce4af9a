"""The one configuration of `check`, `fix` and their hooks: where it is, and what it may hold."""

import contextlib
import errno
import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import attrs

from i18npath import vcs
from i18npath._operations._check._policy import exemptions, finding_codes, read_targets
from i18npath._operations._inputs import prerequisite, read_file
from i18npath.charsets import decode_text, lookup_charset
from i18npath.paths import composed
from i18npath.pipeline import head
from i18npath.problems import I18nPathError, OperationError, Problem, _, error, limit_size, visible

OWN_FILE, SHARED_FILE = ".i18npath.toml", "pyproject.toml"
FORMATS = ("text", "json", "sarif", "github", "gitlab")
_LARGEST = 1 << 20
# The search ends at the top of a work tree, and in a server's repository, which has `HEAD`.
_TOPS = (".git", ".hg", ".i18npath", "HEAD")

# Each key's example shows the type of its value. A set or a range lists all its values.
_KEYS: dict[str, Any] = {
    "target": ["linux"],
    "root-length": range(100_000),
    "contents": True,
    "ignore": ["long-path"],
    "exempt": ["tests/data/:mojibake"],
    "baseline": "known.json",
    "strict": True,
    "format": set(FORMATS),
    "json": True,
    "charset": "CP932",
    "name-charset": "CP932",
    "charsets": ["CP932", "EUC-JP"],
    "exclude": ["/vendor/"],
    "gitignore": True,
    "attributes": "rules.txt",
    "text": {"auto"},
    "strip-components": range(100_000),
    "jobs": range(1, 1025),
    "mojibake": True,
}


class Config(NamedTuple):
    """`options` has the keys with `_` for `-`. `read` gets a file that one of them names.

    `within` is the path from the configuration's directory to a tree that lies below it.
    """

    options: dict[str, Any]
    read: Callable[[str, int], bytes] = read_file
    within: str = ""


def find_config(start: str = ".", revision: str | None = None, *, is_tree: bool = True) -> Config:
    """Look in `start` and above it. If there is none, as on a server, look in the revision.

    `is_tree` says that `start` is the tree to be checked, and not just the place to look.
    """
    here, below = os.path.abspath(start), ""
    while True:
        for name in (OWN_FILE, SHARED_FILE):
            path = os.path.normpath(os.path.join(start, *[".."] * below.count("/"), name))
            if os.path.isfile(path) and (found := _parsed(path, _beside(path))) is not None:
                within = composed(below.rstrip("/")) if is_tree else ""
                return _from_below(Config(found, _beside(path), within))
        above, name = os.path.split(here)
        if not name or any(os.path.lexists(os.path.join(here, top)) for top in _TOPS):
            return Config({}) if revision is None else _in_revision(revision)
        here, below = above, f"{name}/{below}"


def read_config(path: str) -> Config:
    return Config(_parsed(path, _beside(path)) or {}, _beside(path))


def _beside(path: str) -> Callable[[str, int], bytes]:
    directory = os.path.dirname(path) or "."
    return lambda name, limit: read_file(os.path.join(directory, name), limit)


def _in_revision(revision: str) -> Config:
    try:
        entries = vcs.tree_entries(revision, ".")
    except OperationError:  # The check will say what is wrong with the revision.
        return Config({})
    ids = {path: id for mode, id, path in entries if mode in vcs.FILE_MODES}

    def read(name: str, limit: int) -> bytes:
        if (id := ids.get(posixpath.normpath(name.replace(os.sep, "/")).encode())) is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
        with contextlib.closing(vcs.Blobs(".")) as blobs:
            return head(blobs.chunks(id), limit)[:limit]

    for name in (OWN_FILE, SHARED_FILE):
        if name.encode() in ids and (found := _parsed(name, read)) is not None:
            if "attributes" in found:
                message = _("'attributes' names a file on disk, which a revision may not choose")
                raise OperationError(_invalid(message, _("pass --attributes instead"), name))
            found.pop("jobs", None)  # How many processes to start is the machine's choice.
            return Config(found, read)
    return Config({})


def _parsed(path: str, read: Callable[[str, int], bytes]) -> dict[str, Any] | None:
    """Return `None` for a pyproject.toml that has nothing of ours."""
    name = os.path.basename(path)
    data = read(name, _LARGEST + 1)
    # Another tool's mistake in that file is not ours to fail on.
    if name == SHARED_FILE and not re.search(rb"tool\W+i18npath", data.replace(b"\0", b"")):
        return None
    import tomllib

    try:
        with prerequisite(path):
            limit_size(data, _LARGEST)
            table = tomllib.loads(decode_text(data))
    except (ValueError, RecursionError) as cause:
        message = _("this is not valid TOML: {reason}").format(reason=cause)
        raise OperationError(_invalid(message, _("correct the file"), path)) from None
    if name == SHARED_FILE:
        tools = table.get("tool")
        if not isinstance(tools, dict) or not isinstance(tools.get("i18npath"), dict):
            return None
        table = tools["i18npath"]
    options, problems = {}, list(_misshapen(table, path))
    for key, value in () if problems else table.items():
        try:
            options[key.replace("-", "_")] = _value(key, value, path, read)
        except I18nPathError as cause:
            problems += (_under_key(problem, key, path) for problem in cause.problems)
    if problems:
        raise OperationError(*problems)
    return options


def _misshapen(table: dict[str, Any], path: str) -> Iterator[Problem]:
    import difflib

    for key, value in table.items():
        like = _KEYS.get(key)
        if like is None:
            nearest = difflib.get_close_matches(key[:100].lower(), _KEYS, n=1, cutoff=0)[0]
            message = _("there is no key '{key}'").format(key=visible(key))
            yield _invalid(message, _("the nearest is '{key}'").format(key=nearest), path)
        elif not _is_like(value, like):
            message = _("'{key}' cannot be {value}").format(key=key, value=visible(repr(value)))
            hint = _("use a value such as {choices}").format(choices=_example(like))
            yield _invalid(message, hint, path)


def _example(like: object) -> str:
    if isinstance(like, range):
        return f"{like[0]} ... {like[-1]}"
    return ", ".join(map(json.dumps, sorted(like) if isinstance(like, set) else [like]))


def _is_like(value: object, like: object) -> bool:
    if isinstance(like, range | set):
        return type(value) is type(next(iter(like))) and value in like
    if isinstance(like, list):
        return isinstance(value, list) and all(_is_like(each, "") for each in value)
    if isinstance(like, str):
        return isinstance(value, str) and bool(value) and "\0" not in value
    return isinstance(value, bool)


def _value(key: str, value: Any, path: str, read: Callable[[str, int], bytes]) -> object:  # noqa: ANN401
    match key:
        case "target":
            return read_targets(value, read)
        case "charset" | "name-charset":
            return lookup_charset(value)
        case "charsets":
            return tuple(map(lookup_charset, value))
        case "attributes":
            return os.path.join(os.path.dirname(path) or ".", value)
        case "ignore":
            finding_codes(value)
        case "exempt":
            exemptions(value)
    return value


def _from_below(config: Config) -> Config:
    """Make the patterns of `exclude` start at the tree, and drop those that lie outside it."""
    if not config.within or "exclude" not in config.options:
        return config
    patterns = []
    for pattern in config.options["exclude"]:
        sign, glob = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
        if "/" not in glob.rstrip("/") or glob.startswith("**/"):
            patterns.append(pattern)
        elif glob.lstrip("/").startswith(f"{config.within}/"):
            patterns.append(sign + glob.lstrip("/").removeprefix(config.within))
    return config._replace(options=config.options | {"exclude": [p for p in patterns if p != "/"]})


def _under_key(problem: Problem, key: str, path: str) -> Problem:
    message = _("in '{key}', {problem}").format(key=key, problem=problem.message)
    return problem if problem.paths else attrs.evolve(problem, message=message, paths=(path,))


def _invalid(message: str, hint: str, path: str) -> Problem:
    return error("invalid-config", message, hint, path)
