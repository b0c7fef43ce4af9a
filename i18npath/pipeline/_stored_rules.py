"""The rules that a manifest brings along, read from its store and not from the disk."""

from collections.abc import Callable, Iterable

from i18npath._ids import has_id
from i18npath.attributes import MAX_FILE_BYTES, Attributes
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.manifest import Manifest, given_attributes
from i18npath.paths import basename, parent
from i18npath.pipeline._content import head
from i18npath.pipeline._settings import Settings
from i18npath.pipeline._store import Store, Verified, missing_content, stored
from i18npath.problems import InputError, Report, located, send


def stored_attributes(
    manifest: Manifest,
    store: Store,
    settings: Settings,
    report: Report,
    on_disk: Callable[[str], Iterable[bytes]] = lambda _path: (),
) -> Attributes:
    """Return a manifest's own rules. `on_disk` may offer copies of a file that the store lacks."""

    def read(path: str) -> bytes | None:
        id = manifest.files.get(path)
        if id is None or manifest.is_link(path):
            return None
        try:
            if store.has(id):
                return head(Verified(stored(store, id), id), MAX_FILE_BYTES)
            for copy in on_disk(path):
                if has_id(copy, id):
                    return copy
            raise InputError(missing_content(id))
        except InputError as cause:
            send(located(cause.problems, path), report)
            return None

    return Attributes(
        read,
        settings.environment,
        given=given_attributes(manifest),
        internal=True,
        outside=settings.outside,
        text_auto=settings.text_auto,
    )


def stored_conversions(
    manifest: Manifest, attributes: Attributes, paths: Iterable[str]
) -> dict[str, Conversion]:
    """Give the conversions of some of a manifest's files, under its `stored_attributes`."""
    siblings: dict[str, list[str]] = {}
    for path in paths:
        siblings.setdefault(parent(path), []).append(path)
    conversions: dict[str, Conversion] = {}
    for above, group in siblings.items():
        resolved = attributes.conversions(above, [basename(path) for path in group])
        conversions.update(zip(group, resolved, strict=True))
    conversions.update(dict.fromkeys(filter(manifest.is_link, conversions), NO_CONVERSION))
    return conversions
