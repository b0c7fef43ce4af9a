"""The stanza syntax that basic_io manifests and `.mt-attrs` share. Nothing here is public."""

__all__: list[str] = []
