"""From `.mt-attrs`, `.gitattributes` and an embedder's attributes to each file's `Conversion`."""

from i18npath.attributes._attributes import Attribute, Attributes

__all__ = ["Attribute", "Attributes"]
