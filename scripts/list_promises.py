"""Print the public interface, one promise to a line, as tests/fixtures/api*.txt record it.

A compatible change only adds lines. `python scripts/list_promises.py` prints those that no file has
yet; append them to the file of the coming release, such as tests/fixtures/api-1.1.txt.
"""

import argparse
import enum
import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from pathlib import Path

import attrs

import i18npath
from i18npath.cli._parser import build_parser

NEED_EXTRAS = ("i18npath.vcs.hg", "i18npath.vcs.dulwich")
# Only the library makes these, so their constructors are no promise and they can gain fields.
RESULTS = (
    *("Attribute", "Baseline", "Behaviour", "Charset", "CheckoutPlan"),
    *("IdentReply", "ManifestDiff", "Scan", "Snapshot"),
    *("CheckResult", "ConvertPlan", "ConvertedFile", "Explanation", "FixPlan", "InitPlan"),
    *("Migration", "OpenSource", "Progress", "Rename", "Status"),
    *("CharsetReading", "DetectedFile", "Doubt", "LegacyNames", "Restatement"),
)
_PROTOCOLS = ("__bool__", "__contains__", "__enter__", "__iter__", "__len__")


def public_modules() -> list[str]:
    found = pkgutil.walk_packages(i18npath.__path__, "i18npath.")
    return ["i18npath", *(module.name for module in found if "._" not in module.name)]


def module_promises(name: str) -> Iterator[str]:
    module = importlib.import_module(name)
    for member in module.__all__:
        yield f"{name}.{member}"
        value = getattr(module, member)
        # The top level repeats some of what the packages export.
        if name != "i18npath" or member not in _exported_by_package(value):
            yield from _object_promises(f"{name}.{member}", value)


def _exported_by_package(value: object) -> list[str]:
    package = value.__module__.split(".")[1]
    return [] if package.startswith("_") else importlib.import_module(f"i18npath.{package}").__all__


def command_promises(parser: argparse.ArgumentParser) -> Iterator[str]:
    yield f"$ {parser.prog}"
    for position, action in enumerate(parser._get_positional_actions()):
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from command_promises(command)
        else:
            optional = " optional" if action.nargs in ("?", "*") else ""
            yield from _choices(f"$ {parser.prog} argument {position}{optional}", action)
    for action in parser._get_optional_actions():
        for flag in action.option_strings:
            yield from _choices(f"$ {parser.prog} {flag}{'' if action.nargs == 0 else '='}", action)


def _choices(line: str, action: argparse.Action) -> list[str]:
    return [line, *(f"{line} {choice}" for choice in action.choices or ())]


def _object_promises(name: str, value: object) -> Iterator[str]:
    if isinstance(value, enum.EnumType):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in value)
    elif inspect.isclass(value):
        yield from (
            f"{name} is a {base.__name__}"
            for base in value.__mro__[1:]
            if issubclass(base, Exception)
        )
        fields = [field.name for field in attrs.fields(value)] if attrs.has(value) else []
        if value.__name__ not in RESULTS:
            yield from _parameters(name, vars(value).get("__init__"))
        for member in {*vars(value), *fields, *inspect.get_annotations(value)}:
            if member in _PROTOCOLS:
                yield f"{name}.{member}"
            elif not member.startswith("_"):
                yield f"{name}.{member}"
                yield from _parameters(f"{name}.{member}", getattr(value, member, None))
    else:
        yield from _parameters(name, value)


def _parameters(name: str, function: object) -> Iterator[str]:
    if not inspect.isfunction(function) and not inspect.ismethod(function):
        return
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, each in enumerate(parameters):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        place = "keyword" if each.kind is each.KEYWORD_ONLY else position
        is_plain = isinstance(each.default, str | int | tuple | enum.Enum | None)
        is_plain &= each.default is not attrs.NOTHING
        default = "" if each.default is each.empty else f"={each.default!r}" if is_plain else "=..."
        label = "" if each.kind is each.POSITIONAL_ONLY else each.name
        yield f"{name}({place}: {label}{default})"


def main() -> None:
    lines = {line for name in public_modules() for line in module_promises(name)}
    lines.update(command_promises(build_parser()))
    for file in (Path(__file__).parent.parent / "tests/fixtures").glob("api*.txt"):
        lines.difference_update(file.read_text("utf-8").splitlines())
    print("".join(f"{line}\n" for line in sorted(lines)), end="")


if __name__ == "__main__":
    main()
