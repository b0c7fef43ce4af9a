"""What a check looks for, and what it lets pass."""

import functools
import os
from collections.abc import Callable, Collection, Iterable, Sequence

import attrs

from i18npath._operations._inputs import prerequisite, read_file
from i18npath.attributes import Ignores
from i18npath.charsets import Charset, lookup_charset
from i18npath.portability import (
    MAX_PROFILE_BYTES,
    TARGET_NAMES,
    Baseline,
    Profile,
    parse_profile,
    resolve_targets,
)
from i18npath.problems import OperationError, Problem, Severity, _, codes, error, strings, visible


def exemptions(texts: Iterable[str]) -> tuple[str, ...]:
    """Vet the values of `--exempt`."""
    checked = strings(texts, "exempt")
    if problems := [problem for text in checked for problem in _exemption(text)[0].problems]:
        raise OperationError(*(attrs.evolve(each, severity=Severity.ERROR) for each in problems))
    return checked


@functools.cache
def _exemption(text: str) -> tuple[Ignores, frozenset[str]]:
    """Read `GLOB` or `GLOB:CODE[,CODE...]`. No portable name holds a colon."""
    pattern, _colon, listed = text.partition(":")
    return Ignores(lambda _path: None, exclude=[pattern]), finding_codes([listed])


def finding_codes(values: Iterable[str]) -> frozenset[str]:
    """Read the values of `--ignore`."""
    words = (code for value in strings(values, "ignore") for code in value.split(","))
    given = frozenset(word.strip().lower() for word in words) - {""}
    known = [code.name for code in codes().values() if code.is_finding] if given else []
    if unknown := sorted(given.difference(known)):
        raise OperationError(*(_unknown_code(code, known) for code in unknown))
    return given


def _unknown_code(code: str, known: list[str]) -> Problem:
    import difflib

    nearest = difflib.get_close_matches(code[:100], known) or sorted(known)
    message = _("`check` has no finding with the code '{code}'").format(code=visible(code))
    hint = _("use a value such as {choices}").format(choices=", ".join(nearest))
    return error("unknown-code", message, hint)


def read_targets(
    values: Iterable[str], read: Callable[[str, int], bytes] = read_file
) -> tuple[Profile, ...]:
    """Read the values of `--target`, each a profile's file, or names and files with commas."""

    def target(word: str) -> str | Profile:
        # A built-in name wins, so that a file called `windows` changes nothing.
        if word.strip().lower() in map(str.lower, TARGET_NAMES):
            return word
        if not (word.lower().endswith(".json") or os.path.dirname(word) or os.path.isfile(word)):
            return word
        with prerequisite(word):
            return parse_profile(read(word, MAX_PROFILE_BYTES + 1))

    words = (
        word for each in values for word in ([each] if os.path.isfile(each) else each.split(","))
    )
    with prerequisite():
        return resolve_targets(list(map(target, words)) or "portable")


def _charsets(names: Sequence[str | Charset]) -> tuple[Charset, ...]:
    return tuple(map(lookup_charset, [names] if isinstance(names, str) else names))


@attrs.frozen(kw_only=True)
class Policy:
    """The options of `check`, under their names.

    `within` is the tree's own path, if `exempt` and `baseline` are written for a directory above.
    """

    target: tuple[Profile, ...] = attrs.field(default="portable", converter=resolve_targets)
    root_length: int = attrs.field(default=0, validator=attrs.validators.ge(0))
    contents: bool = False
    ignore: frozenset[str] = attrs.field(default=(), converter=finding_codes)
    exempt: tuple[str, ...] = attrs.field(default=(), converter=exemptions)
    baseline: Baseline | None = None
    charsets: tuple[Charset, ...] = attrs.field(default=(), converter=_charsets)
    within: str = ""


def is_allowed(policy: Policy, code: str, paths: Collection[str]) -> bool:
    for patterns, listed in map(_exemption, policy.exempt):
        applies = code in listed if listed else codes()[code].is_finding
        # A finding does not say whether its path is a directory.
        if applies and any(patterns.explain(p, False) or patterns.explain(p, True) for p in paths):
            return True
    return code in policy.ignore
