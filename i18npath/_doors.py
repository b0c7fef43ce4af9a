"""Doors that import on first use, so that a hook or a filter pays only for what it calls."""

import importlib
import sys

TYPE_CHECKING = False  # The top level uses this file, and must import next to nothing.
if TYPE_CHECKING:
    from collections.abc import Callable


def lazily(package: str, offers: dict[str, str]) -> "Callable[[str], object]":
    """Make a package's `__getattr__`. `offers` gives each file's names, separated by spaces."""

    def find(name: str) -> object:
        for module, names in offers.items():
            if name in names.split():
                found = getattr(importlib.import_module(f"{package}.{module}"), name)
                setattr(sys.modules[package], name, found)
                return found
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
