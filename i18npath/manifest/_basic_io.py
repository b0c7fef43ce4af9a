"""Monotone's basic_io format, which also holds directories and attributes."""

import io

from i18npath.manifest._entries import Entries, depth_first, malformed
from i18npath.manifest._manifest import Manifest, all_attributes
from i18npath.paths import parent
from i18npath.problems import InputError, _, unknown_version
from i18npath.stanzas import Item, parse_stanzas, quote

_VALUES = {"dir": 1, "file": 1, "content": 1, "attr": 2}


def dump(manifest: Manifest) -> bytes:
    files, attributes = manifest.files, all_attributes(manifest)
    text = io.BytesIO()
    text.write(b'format_version "1"\n')
    for path in sorted([*files, *manifest.directories], key=depth_first):
        # A path holds nothing that needs an escape.
        if path in files:
            stanza = f'\n   file "{path}"\ncontent [{files[path]}]\n'
        else:
            stanza = f'\n{" dir" if path in attributes else "dir"} "{path}"\n'
        for key, value in sorted(attributes[path].items()) if path in attributes else ():
            stanza += f"{'   attr' if path in files else 'attr'} {quote(key)} {quote(value)}\n"
        text.write(stanza.encode())
    return text.getvalue()


def parse(text: str) -> Entries:
    items = parse_stanzas(text)
    head = next(items)
    if head.values != ("1",):
        raise InputError(unknown_version(" ".join(head.values), line=head.line))
    entries = Entries(order=depth_first)
    path = None
    for item in items:
        key = item.key.lower()
        if len(item.values) != _VALUES.get(key) or key == "content":
            raise _unexpected(item)
        if key != "attr":
            if (path is None) != (key == "dir" and not item.values[0]):
                raise InputError(malformed(_('the first entry must be  dir ""'), item.line))
            path = item.values[0]
            _add(entries, item, next(items, item) if key == "file" else None)
        elif path is None or item.values[0] in entries.attributes.get(path, ()):
            raise _unexpected(item)
        else:
            entries.set(path, {item.values[0]: item.values[1]}, item.line)
    if path is None:
        raise InputError(malformed(_('the first entry must be  dir ""'), head.line))
    return entries.finish()


def _add(entries: Entries, item: Item, content: Item | None) -> None:
    path = item.values[0]
    has_parent = (above := parent(path)) in entries.directories or above in entries.files
    if content is not None and (content.key.lower() != "content" or len(content.values) != 1):
        entries.refuse_id(item.line, path)
        entries.finish()
    entries.add(path, content.values[0] if content else None, item.line)
    if not has_parent:
        entries.refuse(_("the directory of '{path}' is not listed before it"), item.line, path)


def _unexpected(item: Item) -> InputError:
    message = _("'{key}' does not belong here, or has the wrong number of values")
    return InputError(malformed(message.format(key=item.key[:40]), item.line))
