"""Doors that import on first use, so that a hook or a filter pays only for what it calls."""

import importlib
import sys

TYPE_CHECKING = False  # The top level uses this file, and must import next to nothing.
if TYPE_CHECKING:
    from collections.abc import Callable


def lazily(package: str) -> "Callable[[str], object]":
    """Make a `__getattr__` that offers what the package imports under `if TYPE_CHECKING:`."""
    homes = _homes(sys._getframe(1).f_code.co_names)

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(importlib.import_module(homes[name]), name)
        setattr(sys.modules[package], name, found)
        return found

    return find


def _homes(names: tuple[str, ...]) -> dict[str, str]:
    """Map each name to its module. Compiled code lists a module, and then what is imported from it.

    The source would not do: a frozen program has none, and parsing it would slow every start.
    """
    homes, module = {}, ""
    for name in names[names.index("TYPE_CHECKING") + 1 : names.index("__getattr__")]:
        if "." in name:
            module = name
        elif module and not name.startswith("__"):
            homes[name] = module
    return homes
