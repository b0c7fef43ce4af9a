"""Which names `--exclude` and the tree's own `.gitignore` files leave out."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from i18npath.attributes._cascade import Cascade
from i18npath.attributes._git_lines import git_lines, git_pattern
from i18npath.attributes._rules import component_problem, usable
from i18npath.paths import composed
from i18npath.problems import InputError, Problem, Report, in_order, located

GITIGNORE = ".gitignore"


class Exclusion(NamedTuple):
    """One pattern. `text` is how it was written; `source` and `line` are None for `--exclude`."""

    text: str
    source: str | None
    line: int | None

    @property
    def pattern(self) -> str:
        return self.text.removeprefix("!").removesuffix("/")

    @property
    def exact(self) -> bool:
        return False

    @property
    def effect(self) -> str:
        return self.text


class Ignores:
    """`read(path)` returns a `.gitignore` file's bytes, or None. `exclude` wins over the files."""

    def __init__(
        self,
        read: Callable[[str], bytes | None],
        *,
        exclude: Sequence[str] = (),
        gitignore: bool = False,
    ) -> None:
        self._read = read
        self._problems: list[Problem] = []
        self._cascades: list[Cascade[Exclusion]] = []
        if gitignore:
            self._cascades.append(Cascade(self._load, by_byte=True))
        if exclude:
            given = (Exclusion(composed(text), None, None) for text in exclude)
            rules = _collected(given, self._problems)
            self._problems += filter(None, (component_problem(r.pattern, None) for r in rules))
            self._cascades.append(Cascade(lambda path: () if path else rules, by_byte=False))

    @property
    def problems(self) -> tuple[Problem, ...]:
        return in_order(self._problems)

    def keep(self, directory: str, names: Sequence[str], is_directory: bool) -> list[bool]:
        """Judge the files, or the subdirectories, of a directory that was itself kept."""
        if not self._cascades:
            return [True] * len(names)
        return [rule is None for rule in self._dropping(directory, names, is_directory)]

    def explain(self, path: str, is_directory: bool) -> Exclusion | None:
        """Return the pattern that drops a path, or a directory above it."""
        *parents, name = path.split("/")
        directory = ""
        for parent in parents:
            if rule := self._dropping(directory, [parent], True)[0]:
                return rule
            directory = f"{directory}/{parent}" if directory else parent
        return self._dropping(directory, [name], is_directory)[0]

    def _dropping(
        self, directory: str, names: Sequence[str], is_directory: bool
    ) -> list[Exclusion | None]:
        verdicts: list[Exclusion | None] = [None] * len(names)
        for cascade in self._cascades:
            for index, numbers in enumerate(cascade.matches(directory, names) or ()):
                for number in sorted(numbers, reverse=True) if numbers else ():
                    rule = cascade.rules[number]
                    if is_directory or not rule.text.endswith("/"):
                        verdicts[index] = None if rule.text.startswith("!") else rule
                        break
        return verdicts

    def _load(self, directory: str) -> list[Exclusion]:
        source = f"{directory}/{GITIGNORE}" if directory else GITIGNORE
        data = self._read(source)
        if data is None:
            return []
        found: list[Problem] = []
        rules = _collected(_parse(data, source, found.append), found)
        self._problems += located(found, source)
        return rules


def _collected(rules: Iterator[Exclusion], problems: list[Problem]) -> list[Exclusion]:
    try:
        return list(usable(rules, problems.append))
    except InputError as refusal:
        problems += refusal.problems
        return []


def _parse(data: bytes, source: str, report: Report) -> Iterator[Exclusion]:
    for number, line in git_lines(data, report):
        text = line.rstrip(b" ")
        if (len(text) - len(text.rstrip(b"\\"))) % 2:
            text = line[: len(text) + 1]  # The first of the spaces is escaped.
        if text and not text.startswith(b"#"):
            sign = "!" if text.startswith(b"!") else ""
            end = "/" if text.endswith(b"/") else ""
            pattern = git_pattern(text.removeprefix(b"!").removesuffix(b"/"), number, report)
            yield Exclusion(sign + pattern + end, source, number)
