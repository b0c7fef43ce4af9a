"""The stanza syntax that basic_io manifests and `.mt-attrs` share. Nothing here is public."""

from i18npath.stanzas._syntax import Item, parse_stanzas, quote

__all__: list[str] = []
