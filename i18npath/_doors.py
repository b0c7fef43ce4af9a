"""Doors that import on first use, so that a hook or a filter pays only for what it calls."""

import importlib
import sys

TYPE_CHECKING = False  # The top level uses this file, and must import next to nothing.
if TYPE_CHECKING:
    from collections.abc import Callable


def lazily(package: str) -> "Callable[[str], object]":
    """Make a `__getattr__` that offers what the package imports under `if TYPE_CHECKING:`."""
    homes = _homes(sys.modules[package].__file__ or "")

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(importlib.import_module(homes[name]), name)
        setattr(sys.modules[package], name, found)
        return found

    return find


def _homes(door: str) -> dict[str, str]:
    """Map each name to its module. Importing `ast` for this would slow every start."""
    with open(door, "rb") as file:
        block = file.read().decode().partition("\nif TYPE_CHECKING:")[2].partition("\nelse:")[0]
    homes: dict[str, str] = {}
    for statement in block.split("\n    from ")[1:]:
        module, _import, *words = statement.split()
        homes |= {word.rstrip(","): module for word in words if word not in ("(", ")")}
    return homes
