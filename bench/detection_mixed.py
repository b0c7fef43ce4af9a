"""Measure what `convert` makes of files with lines in a second legacy charset, and of clean ones.

    python bench/detection_mixed.py CORPUS

CORPUS comes from corpus.py. Each file is written out in each charset of its language: once clean,
and for each other charset of the language with one line, and with a run of a third of its lines, in
that. Chinese files get their lines from a repository in the other script. A rule names the file's
main charset, or with --no-rules nothing does. The figures do not depend on the machine.
"""

import argparse
import collections
import itertools
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from corpus import CHARSETS, Repository, fits, repositories, texts

from i18npath import plan_convert

DOS = {"cp1252": ["cp850"], "cp1250": ["cp852"], "cp1254": ["cp857"]}
OTHER_SCRIPT = {"zh-Hans": "zh-Hant", "zh-Hant": "zh-Hans"}
MIXED_EACH = 12
FEWEST_LINES = 6
KINDS = ("clean", "one line", "a third")
OUTCOMES = ("right", "left alone", "wrong, with a warning", "wrong in silence")


class Case(NamedTuple):
    kind: str
    second: str
    data: bytes
    text: str


def codecs_of(language: str) -> list[str]:
    return CHARSETS[language] + DOS.get(CHARSETS[language][0], [])


def trees(corpus: Path) -> Iterator[tuple[Repository, str, dict[str, Case]]]:
    """Yield each repository in each main charset: clean, and then with some mixed files in it."""
    for source in repositories():
        files = texts(corpus, source)
        for main in codecs_of(source.language):
            chance = random.Random(source.repository + main)
            own = {path: text for path, text in files.items() if fits(text, main)}
            tree = {path: Case(KINDS[0], "", text.encode(main), text) for path, text in own.items()}
            yield source, main, tree
            long = [path for path, text in own.items() if len(foreign(text)) >= FEWEST_LINES]
            cases = {}
            for (second, donor), kind in itertools.product(
                seconds(corpus, source, main), KINDS[1:]
            ):
                for path in chance.sample(long, min(MIXED_EACH, len(long))):
                    if case := mixed(own[path], main, second, donor, kind, chance):
                        cases[f"{path}.{len(cases)}"] = case
            yield source, main, cases


def seconds(corpus: Path, source: Repository, main: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each second charset, with the lines to put in if they are not the file's own."""
    yield from ((codec, []) for codec in codecs_of(source.language) if codec != main)
    wanted = OTHER_SCRIPT.get(source.language), source.use
    if other := next((each for each in repositories() if each[2:] == wanted), None):
        lines = "".join(texts(corpus, other).values()).split("\n")
        yield CHARSETS[other.language][0], [line for line in lines if not line.isascii()]


def foreign(text: str) -> list[int]:
    return [at for at, line in enumerate(text.split("\n")) if not line.isascii()]


def mixed(
    text: str, main: str, second: str, donor: list[str], kind: str, chance: random.Random
) -> Case | None:
    """Return `None` if the lines that were drawn have the same bytes in both charsets."""
    lines, places = text.split("\n"), foreign(text)
    count = 1 if kind == KINDS[1] else len(places) // 3
    start, given = chance.randrange(len(places) - count + 1), chance.randrange(len(donor) or 1)
    data = [line.encode(main) for line in lines]
    for number, at in enumerate(places[start : start + count]):
        line = donor[(given + number) % len(donor)] if donor else lines[at]
        if fits(line, second):
            lines[at], data[at] = line, line.encode(second)
    case = Case(kind, second, b"\n".join(data), "\n".join(lines))
    return None if case.data.decode(main, "replace") == case.text else case


def outcomes(tree: dict[str, Case], rule: str | None) -> Iterator[tuple[Case, str]]:
    with tempfile.TemporaryDirectory() as root:
        paths = {f"{path}.txt": case for path, case in tree.items()}
        for path, case in paths.items():
            Path(root, path).parent.mkdir(parents=True, exist_ok=True)
            Path(root, path).write_bytes(case.data)
        if rule:
            Path(root, ".mt-attrs").write_text(f'glob "*.txt"\ncharconv "true"\ncharset "{rule}"\n')
        plan = plan_convert(root)
        warned = {
            each.paths[0] for each in plan.problems if each.code.endswith(("charset", "charsets"))
        }
        for path, case in paths.items():
            data = b"".join(plan._contents.get(path.encode(), [case.data]))
            wrong = OUTCOMES[2] if path in warned else OUTCOMES[3]
            is_right = data == case.text.encode()
            yield case, OUTCOMES[0] if is_right else OUTCOMES[1] if data == case.data else wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--no-rules", action="store_true")
    args = parser.parse_args()
    counts = collections.defaultdict(collections.Counter)
    for source, codec, tree in trees(args.corpus):
        for case, outcome in outcomes(tree, None if args.no_rules else codec):
            pair = [f"{case.second} in {codec}"] if case.second else []
            for row in ("all", *["held-out"] * (source.use == "held-out"), *pair):
                counts[KINDS.index(case.kind), row][outcome] += 1
    print(f"| | Files | {' | '.join(OUTCOMES)} |")
    for (kind, row), found in sorted(counts.items()):
        shares = (f"{found[each] / found.total():.2%} |" for each in OUTCOMES)
        print(f"| {KINDS[kind]}: {row} | {found.total()} |", *shares)


if __name__ == "__main__":
    main()
