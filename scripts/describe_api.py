"""The API reference.

Signatures are read from the source, because their form at run time changes with Python's version.
"""

import ast
import copy
import functools
import importlib.util
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import i18npath
from scripts.list_promises import _PROTOCOLS, RESULTS, public_modules

INTRODUCTION = """# Python API

This page lists every public name. [The guide](../guides/embedding.md) shows how they work together,
and [The library](library.md) says what stays the same between releases. A name that `i18npath`
shares with one of its packages is described under that package.
"""
_WIDTH = 80


def api_reference() -> str:
    parts = [INTRODUCTION.rstrip()]
    for module in public_modules():
        names = sorted(_exports(module), key=lambda name: (name.lower(), name))
        shared = [name for name in names if module == "i18npath" and _has_a_package(name)]
        if names:
            parts += [f"## {module}", ast.get_docstring(_parsed(module)).split("\n\n")[0]]
        if shared:
            links = ", ".join(f"[`{name}`](#{name.lower()})" for name in shared)
            parts.append(f"It also offers {links}.")
        for name in names:
            if name not in shared:
                parts += [f"### `{name}`", *_description(module, name)]
    text = "\n\n".join(filter(None, parts)) + "\n"
    # A member without a docstring shares the next one's block.
    return text.replace("```\n\n```python\n", "\n")


def _exports(module: str) -> list[str]:
    return ast.literal_eval(_definitions(module)["__all__"].value)


def _has_a_package(name: str) -> bool:
    package = getattr(i18npath, name).__module__.split(".")[1]
    return not package.startswith("_") and name in _exports(f"i18npath.{package}")


def _description(module: str, name: str) -> Iterator[str]:
    # An adapter defines its own functions, so its host need not be installed.
    node = _definitions(module).get(name)
    if not isinstance(node, ast.FunctionDef):
        value = getattr(importlib.import_module(module), name)
        if inspect.isclass(value):
            yield from _class_description(name, value)
            return
        node = _definition(value) if inspect.isfunction(value) else _assignment(module, name)
    if isinstance(node, ast.FunctionDef):
        yield from _function_description(name, node)
    else:
        yield _code(ast.unparse(node))


def _class_description(name: str, value: type) -> Iterator[str]:
    node, members = _definition(value), {}
    for each in reversed(value.__mro__):
        if each.__module__.startswith("i18npath."):
            members |= {_name(member): member for member in _definition(each).body}
    public = [each for key, each in members.items() if key in _PROTOCOLS or key[0] != "_"]
    bases = ", ".join(base for base in map(ast.unparse, node.bases) if base[0] != "_")
    fields = [_field(each) for each in public if not isinstance(each, ast.FunctionDef)]
    header = f"class {name}({bases})" if bases else f"class {name}"
    yield _code("\n    ".join([header + ":" * bool(fields), *fields]))
    yield ast.get_docstring(node) or ""
    if "__init__" in members and name not in RESULTS:
        yield from _function_description(name, members["__init__"])
    for member in public:
        if isinstance(member, ast.FunctionDef):
            yield from _function_description(f"{name}.{member.name}", member)


def _function_description(label: str, node: ast.FunctionDef) -> tuple[str, str]:
    return _code(_signature(label, node)), ast.get_docstring(node) or ""


def _field(node: ast.Assign | ast.AnnAssign) -> str:
    """Show an attrs field as a plain one with its default."""
    node = copy.copy(node)
    if isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "attrs.field":
        given = {each.arg: each.value for each in node.value.keywords}
        factory = given.get("factory")
        node.value = ast.Call(factory, [], []) if factory else given.get("default")
    return re.sub(r"attrs\.Factory\(.*|enum\.auto\(\)", "...", ast.unparse(node))


def _signature(label: str, node: ast.FunctionDef) -> str:
    if any(ast.unparse(each).endswith("property") for each in node.decorator_list):
        return f"{label}: {_type(node.returns)}"
    returns = "" if node.name == "__init__" else f" -> {_type(node.returns)}"
    parameters = [each for each in _parameters(node.args) if each not in ("self", "cls")]
    line = f"{label}({', '.join(parameters)}){returns}"
    if len(line) <= _WIDTH:
        return line
    return "\n".join([f"{label}(", *(f"    {each}," for each in parameters), f"){returns}"])


def _parameters(arguments: ast.arguments) -> Iterator[str]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for parameter, default in zip(positional, defaults, strict=True):
        yield _parameter(parameter, default)
        if [parameter] == arguments.posonlyargs[-1:]:
            yield "/"
    if arguments.vararg or arguments.kwonlyargs:
        yield "*" + (_parameter(arguments.vararg) if arguments.vararg else "")
    yield from map(_parameter, arguments.kwonlyargs, arguments.kw_defaults)
    if arguments.kwarg:
        yield "**" + _parameter(arguments.kwarg)


def _parameter(node: ast.arg, default: ast.expr | None = None) -> str:
    text = f"{node.arg}: {_type(node.annotation)}" if node.annotation else node.arg
    return f"{text} = {ast.unparse(default)}" if default else text


def _type(node: ast.expr) -> str:
    """Drop the quotes of a forward reference."""
    return str(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)


def _assignment(package: str, name: str) -> ast.stmt:
    """Find a constant or a type alias, which does not know where it was defined."""
    modules = pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
    return next(filter(None, (_definitions(each.name).get(name) for each in modules)))


def _definition(value: type | Callable[..., object]) -> ast.ClassDef | ast.FunctionDef:
    return _definitions(value.__module__)[value.__name__]


def _definitions(module: str) -> dict[str, ast.stmt]:
    return {_name(node): node for node in _parsed(module).body}


@functools.cache
def _parsed(module: str) -> ast.Module:
    return ast.parse(Path(importlib.util.find_spec(module).origin).read_bytes())


def _name(node: ast.stmt) -> str:
    match node:
        case (
            ast.ClassDef(name=name)
            | ast.FunctionDef(name=name)
            | ast.AnnAssign(target=ast.Name(id=name))
            | ast.Assign(targets=[ast.Name(id=name)])
        ):
            return name
    return "_"


def _code(text: str) -> str:
    return f"```python\n{text}\n```"
