"""A manifest's names as a checkout must write them, and the ones that it never may."""

from collections.abc import Iterator

from i18npath.manifest import Manifest
from i18npath.paths import (
    BOOKKEEPING,
    OLD_MONOTONE,
    RENAME_SUFFIX,
    NameConverter,
    bookkeeping_alias,
    encode_name,
    holds_old_monotone,
    loose_spelling,
    reserved_for_bookkeeping,
)
from i18npath.pipeline._folders import beneath
from i18npath.problems import InputError, Problem, Report, _, error


def locations(manifest: Manifest, names: NameConverter, report: Report) -> dict[str, bytes]:
    """Spell each path, parents first. One that cannot be spelled is reported and left out."""
    result = {"": b""}
    for path in [*sorted(manifest.directories - {""}), *manifest.files]:
        directory, _slash, name = path.rpartition("/")
        try:
            raw = _component(names, name, path)
        except InputError as cause:
            report(cause.problems[0])
            continue
        if directory in result:
            result[path] = beneath(result[directory], raw)
    return result


def bookkeeping_problems(
    manifest: Manifest, bookkeeping: frozenset[str] = BOOKKEEPING
) -> Iterator[Problem]:
    """Find the paths that some file system would take for a repository's own directory."""
    monotone = set(filter(_is_old_monotone, manifest.directories))
    for path in [*manifest.directories, *manifest.files]:
        directory, _slash, name = path.rpartition("/")
        if alias := bookkeeping_alias(name, bookkeeping):
            yield reserved_for_bookkeeping(alias, path)
        elif directory in monotone and holds_old_monotone([loose_spelling(name)]):
            yield reserved_for_bookkeeping(OLD_MONOTONE, path)
        elif path.endswith(RENAME_SUFFIX):
            message = _("a checkout uses names that end like this for files that it is renaming")
            hint = _("rename it; no checkout may write there")
            yield error("bookkeeping-name", message, hint, path)


def _is_old_monotone(directory: str) -> bool:
    return "/" not in directory and loose_spelling(directory) == OLD_MONOTONE.lower()


def _component(names: NameConverter, name: str, path: str) -> bytes:
    raw = encode_name(names, name, path)
    # Stateful charsets spell letters with ASCII's bytes, the slash among them.
    if b"/" in raw or (names.environment.windows and b"\\" in raw):
        message = _("in {charset} this name holds the byte of a separator")
        message = message.format(charset=names.environment.name_charset.name)
        hint = _("use a locale or --name-charset that has it, such as UTF-8")
        raise InputError(error("unencodable-name", message, hint, path))
    return raw
