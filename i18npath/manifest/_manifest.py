"""A tree's names, contents and attributes as one value."""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Literal

import attrs

from i18npath._ids import HASHES, SHA1, Hash, hash_named, hash_of
from i18npath.charsets import decode_text
from i18npath.manifest import _classic
from i18npath.manifest._entries import EXECUTE, LINK, Entries, malformed
from i18npath.manifest._lines import FileLines
from i18npath.paths import parent
from i18npath.problems import InputError, Report, _, discard, limit_size, strings

Format = Literal["classic", "basic_io", "json"]

MAX_MANIFEST_SIZE = 512 << 20


def _as_dict(files: dict[str, str] | FileLines) -> dict[str, str]:
    return files if isinstance(files, dict) else files.files


@attrs.frozen(init=False, repr=False, unsafe_hash=False)
class Manifest:
    """A valid tree: building or parsing one that breaks a rule raises `InputError`.

    `files` maps each file's or link's path to the id of its internal form. The directories
    above them are implied, so `directories` need only name the empty ones. The ids show their hash
    by their length, so only a tree without files needs `hash`.
    """

    _files: dict[str, str] | FileLines = attrs.field(eq=_as_dict)
    _directories: frozenset[str]
    _attributes: dict[str, dict[str, str]]
    has_metadata: bool
    """False for a classic manifest, which cannot tell of modes, links or empty directories."""
    hash: str
    """`"sha1"` or `"sha256"`."""

    def __init__(
        self,
        files: Mapping[str, str] = MappingProxyType({}),
        directories: Iterable[str] = (),
        attributes: Mapping[str, Mapping[str, str]] = MappingProxyType({}),
        *,
        hash: str | None = None,
    ) -> None:
        entries = Entries()
        entries.hash = hash_named(hash) if hash else None
        for path, content in files.items():
            entries.add(path, content)
        for path in sorted(set(strings(directories, "directories"))):
            entries.add(path, None)
        for path, values in attributes.items():
            entries.set(path, values)
        _fill(self, entries.finish())

    @classmethod
    def parse(cls, data: bytes, report: Report | None = None) -> "Manifest":
        """Read any of the three formats, also if saved with CRLF, a BOM or as UTF-16."""
        limit_size(data, MAX_MANIFEST_SIZE)
        text = decode_text(data)
        start = text.lstrip(" \t\n")[:14].lower()
        if start == "format_version":
            from i18npath.manifest import _basic_io

            return from_entries(_basic_io.parse(text))
        if not start.startswith("{"):
            return from_entries(_classic.parse(text, report or discard))
        from i18npath.manifest import _json

        entries, claimed = _json.parse(text)
        entries.hash = entries.hash or hash_of(str(claimed.get("id")))
        manifest = from_entries(entries)
        if any(str(value).lower() != getattr(manifest, key) for key, value in claimed.items()):
            raise InputError(malformed(_("the entries do not have the id that is stated"), 1))
        return manifest

    def dump(self, format: Format = "classic") -> bytes:
        """Return the manifest's text, which is always UTF-8 with LF."""
        if format == "classic":
            return b"".join(classic_blocks(self))
        if format == "basic_io":
            from i18npath.manifest import _basic_io

            return _basic_io.dump(self)
        if format != "json":
            raise ValueError(f"unknown manifest format: {format!r}")
        from i18npath.manifest import _json

        return _json.dump(self)

    @property
    def id(self) -> str:
        """The hash of the classic text: names and contents, the same on every system."""
        return HASHES[self.hash].id_of_chunks(classic_blocks(self))

    @property
    def snapshot_id(self) -> str:
        """The hash of the basic_io text, which adds modes, links and empty directories."""
        return HASHES[self.hash].id_of(self.dump("basic_io"))

    @property
    def files(self) -> Mapping[str, str]:
        return MappingProxyType(_as_dict(self._files))

    @property
    def directories(self) -> frozenset[str]:
        """Every directory, with the root as `""`."""
        return self._directories

    def attributes(self, path: str) -> Mapping[str, str]:
        return MappingProxyType(self._attributes.get(path, {}))

    def is_executable(self, path: str) -> bool:
        return path in self._attributes and self._attributes[path].get(EXECUTE) == "true"

    def is_link(self, path: str) -> bool:
        return path in self._attributes and self._attributes[path].get(LINK) == "true"

    def __hash__(self) -> int:
        return hash((frozenset(self.files.items()), self._directories))

    def __repr__(self) -> str:
        return f"<Manifest {self.id} of {len(self.files)} files>"


def from_entries(entries: Entries) -> Manifest:
    """Make a manifest of entries that are known to be valid, without checking them again."""
    manifest = Manifest.__new__(Manifest)
    _fill(manifest, entries)
    return manifest


def classic_blocks(manifest: Manifest) -> Iterator[bytes]:
    """Yield the classic text in pieces, so that it need not be held whole."""
    files = manifest._files
    return _classic.blocks(files) if isinstance(files, dict) else files.blocks()


def with_hash(manifest: Manifest, hash: Hash) -> Manifest:
    """Tell a manifest that was read from text its hash, which one without files cannot show."""
    if manifest.files or not manifest.has_metadata:
        return manifest
    return Manifest({}, manifest.directories, manifest._attributes, hash=hash.name)


def given_attributes(manifest: Manifest) -> dict[str, dict[str, str]]:
    """Return the attributes that a caller passed in, as opposed to those read off the disk."""
    kept = (
        (path, {key: value for key, value in values.items() if key not in (EXECUTE, LINK)})
        for path, values in manifest._attributes.items()
    )
    return {path: values for path, values in kept if values}


def with_attributes(manifest: Manifest, *layers: Mapping[str, Mapping[str, str]]) -> Manifest:
    """Replace the attributes by these layers, of which later ones win; absent paths are skipped."""
    entries = Entries()
    entries.files, entries.directories = _as_dict(manifest._files), set(manifest.directories)
    entries.hash = HASHES[manifest.hash]
    for layer in layers:
        for path in layer.keys() & (manifest.directories | manifest.files.keys()):
            entries.set(path, layer[path])
    entries.has_metadata = manifest.has_metadata or bool(entries.attributes)
    return from_entries(entries.finish())


def all_attributes(manifest: Manifest) -> Mapping[str, Mapping[str, str]]:
    return manifest._attributes


def empty_directories(manifest: Manifest) -> frozenset[str]:
    return manifest.directories - {"", *map(parent, [*manifest.files, *manifest.directories])}


def _fill(manifest: Manifest, entries: Entries) -> None:
    manifest.__attrs_init__(
        FileLines(entries.runs, entries.files) if entries.runs else entries.files,
        frozenset(entries.directories),
        entries.attributes,
        entries.has_metadata,
        (entries.hash or SHA1).name,
    )
