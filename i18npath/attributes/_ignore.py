"""Which names `--exclude` and the tree's own `.gitignore` files leave out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from i18npath.attributes._cascade import Cascade
from i18npath.attributes._rules import Rule, collected, component_problem, git_lines, git_pattern
from i18npath.paths import composed, join
from i18npath.problems import Problem, Report, in_order, located

GITIGNORE = ".gitignore"


class Exclusion(NamedTuple):
    """One pattern. `text` is how it was written; `source` and `line` are None for `--exclude`."""

    text: str
    source: str | None
    line: int | None


class Ignores:
    """`read(path)` returns a `.gitignore` file's bytes, or None. `exclude` wins over the files.

    The `tracked` paths are kept whatever matches them, as in git. So are the directories above
    them, but nothing else in such a directory if a pattern drops it.
    """

    def __init__(
        self,
        read: Callable[[str], bytes | None],
        *,
        exclude: Sequence[str] = (),
        gitignore: bool = False,
        tracked: Iterable[str] = (),
    ) -> None:
        self._read = read
        self._problems: list[Problem] = []
        self._cascades: list[Cascade] = []
        if gitignore:
            self._cascades.append(Cascade(self._load, by_byte=True))
        if exclude:
            given = (_rule(composed(text), None, None) for text in exclude)
            rules = collected(given, self._problems)
            self._problems += filter(None, (component_problem(r.pattern, None) for r in rules))
            self._cascades.append(Cascade(lambda path: () if path else rules, by_byte=False))
        self._tracked = set(map(composed, tracked)) if self._cascades else set()
        self._above_tracked: set[str] = set()
        for path in self._tracked:
            while (path := path.rpartition("/")[0]) and path not in self._above_tracked:
                self._above_tracked.add(path)
        # The directories that stay only for what is tracked in them, and what would drop each.
        self._spared: dict[str, Rule] = {}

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
        directory, names = "", path.split("/")
        for depth, name in enumerate(names, 1):
            if rule := self._dropping(directory, [name], is_directory or depth < len(names))[0]:
                return Exclusion(rule.text, rule.source, rule.line)
            directory = join(directory, name)
        return None

    def _dropping(
        self, directory: str, names: Sequence[str], is_directory: bool
    ) -> list[Rule | None]:
        verdicts = self._matching(directory, names, is_directory)
        if spared := self._above_tracked if is_directory else self._tracked:
            for index, (name, rule) in enumerate(zip(names, verdicts, strict=True)):
                if rule and composed(path := join(directory, name)) in spared:
                    verdicts[index] = None
                    if is_directory:
                        self._spared[path] = rule
        return verdicts

    def _matching(
        self, directory: str, names: Sequence[str], is_directory: bool
    ) -> list[Rule | None]:
        inherited = self._spared.get(directory)
        verdicts = [inherited] * len(names)
        for cascade in () if inherited else self._cascades:
            for index, numbers in enumerate(cascade.matches(directory, names) or ()):
                for number in sorted(numbers, reverse=True) if numbers else ():
                    rule = cascade.rules[number]
                    if is_directory or not rule.text.endswith("/"):
                        verdicts[index] = None if rule.text.startswith("!") else rule
                        break
        return verdicts

    def _load(self, directory: str) -> list[Rule]:
        source = join(directory, GITIGNORE)
        data = self._read(source)
        if data is None:
            return []
        found: list[Problem] = []
        rules = collected(_parse(data, source, found.append), found)
        self._problems += located(found, source)
        return rules


def _rule(text: str, source: str | None, line: int | None) -> Rule:
    return Rule(text.removeprefix("!").removesuffix("/"), False, (), source, line, text=text)


def _parse(data: bytes, source: str, report: Report) -> Iterator[Rule]:
    for number, line in git_lines(data, report):
        text = line.rstrip(b" ")
        if (len(text) - len(text.rstrip(b"\\"))) % 2:
            text = line[: len(text) + 1]  # The first of the spaces is escaped.
        if text and not text.startswith(b"#"):
            sign = "!" if text.startswith(b"!") else ""
            end = "/" if text.endswith(b"/") else ""
            pattern = git_pattern(text.removeprefix(b"!").removesuffix(b"/"), number, report)
            yield _rule(sign + pattern + end, source, number)
