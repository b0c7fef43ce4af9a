"""File names, between their external and their internal form."""

from i18npath.paths._form import Form, composed
from i18npath.paths._names import NameConverter
from i18npath.paths._restrictions import InternalPath, internal_path

__all__ = ["Form", "InternalPath", "NameConverter", "composed", "internal_path"]
