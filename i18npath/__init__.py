"""One identity for a source tree on every machine."""

__version__ = "1.0.0"
