"""Adapters for version-control tools. None of them holds a conversion rule."""

from i18npath.vcs._git_revision import GitRevision

__all__ = ["GitRevision"]
