"""Measure how often `init` names the right charset, beside two ways of using chardet.

    python bench/detection.py CORPUS

CORPUS comes from corpus.py. Each repository is written out in each legacy charset of its language.
An answer is right if it gives back the original text. The figures do not depend on the machine.
"""

import argparse
import collections
import functools
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import chardet
from corpus import CHARSETS, Repository, fits, repositories, texts

from i18npath._operations._init._plan import plan_init

CANDIDATES = [
    *"cp932 euc_jp gb18030 big5 cp949 cp874 koi8_r koi8_u cp866".split(),
    *(f"cp{page}" for page in range(1250, 1259)),
    *(f"iso8859_{part}" for part in (2, 5, 7)),
]
# chardet names the largest table of a family, and the corpus uses the Windows one.
CODECS = {"big5hkscs": "cp950", "euc_jis_2004": "euc_jp", "gb18030": "gbk"}
LAYOUTS = ("One charset", "Two, by directory", "Two, file by file", "A few stray files")


class File(NamedTuple):
    data: bytes
    text: str
    source: Repository
    counts: bool = True


class Answer(NamedTuple):
    codec: str | None
    sure: bool = True


Tree = dict[str, File]


def trees(corpus: Path) -> Iterator[tuple[str, Tree]]:
    """Yield each layout's trees. Repositories for tuning and held-out ones never share a tree."""
    cases = [
        (source, codec, encoded(corpus, source, codec))
        for source in repositories()
        for codec in CHARSETS[source.language]
    ]
    for source, codec, tree in cases:
        chance = random.Random(source.repository + codec)
        yield LAYOUTS[0], tree
        others = [case for case in cases if case[1] != codec and case[0].use == source.use]
        foreign = chance.choice([case[2] for case in others if case[0] != source])
        yield LAYOUTS[1], beneath("a", tree) | beneath("b", foreign)
        yield LAYOUTS[2], tree | among(tree, list(foreign.items()), chance)
        # The same files in a second charset of their language, as in a tree that changed hands.
        for twin in (case[2] for case in others if case[0] == source):
            folders = sorted({folder(path) for path in tree})
            moved = set(chance.sample(folders, len(folders) // 2))
            yield LAYOUTS[1], tree | {path: twin[path] for path in twin if folder(path) in moved}
            yield LAYOUTS[2], tree | {path: twin[path] for path in twin if chance.random() < 0.5}
        hosts = {path: file._replace(counts=False) for path, file in tree.items()}
        for _repeat in range(3):
            strays = [chance.choice(list(case[2].items())) for case in chance.sample(others, 3)]
            yield LAYOUTS[3], hosts | among(tree, strays, chance)


def encoded(corpus: Path, source: Repository, codec: str) -> Tree:
    found = texts(corpus, source).items()
    return {
        path: File(text.encode(codec), text, source) for path, text in found if fits(text, codec)
    }


def folder(path: str) -> str:
    return path.rpartition("/")[0]


def beneath(directory: str, tree: Tree) -> Tree:
    return {f"{directory}/{path}": file for path, file in tree.items()}


def among(tree: Tree, guests: list[tuple[str, File]], chance: random.Random) -> Tree:
    """Put each guest beside some file of the tree."""
    return {
        str(PurePosixPath(chance.choice(list(tree))).with_name(f"{n}-{Path(path).name}")): file
        for n, (path, file) in enumerate(guests)
    }


@functools.cache
def ask_chardet(data: bytes) -> str | None:
    lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    name = chardet.detect(lines, compat_names=False, include_encodings=CANDIDATES)["encoding"]
    return CODECS.get(name, name)


def each_file_alone(tree: Tree) -> dict[str, Answer]:
    return {path: Answer(ask_chardet(file.data)) for path, file in tree.items()}


def directory_vote(tree: Tree) -> dict[str, Answer]:
    """Files with 40 high bytes keep their answer and vote; the rest take the nearest vote."""
    answers, votes = each_file_alone(tree), collections.defaultdict(collections.Counter)
    short = {path for path, file in tree.items() if sum(byte > 127 for byte in file.data) < 40}
    for path in sorted(tree.keys() - short):
        for above in PurePosixPath(path).parents:
            votes[above][answers[path]] += 1
    for path in short:
        if nearest := next(filter(None, map(votes.get, PurePosixPath(path).parents)), None):
            answers[path] = nearest.most_common(1)[0][0]
    return answers


def init(tree: Tree) -> dict[str, Answer]:
    with tempfile.TemporaryDirectory() as root:
        for path, file in tree.items():
            Path(root, path).parent.mkdir(parents=True, exist_ok=True)
            Path(root, path).write_bytes(file.data)
        found = plan_init(root).files
    return {file.path: Answer(file.charset and file.charset.name, file.sure) for file in found}


def is_right(file: File, answer: Answer) -> bool:
    return answer.codec is not None and file.data.decode(answer.codec, "replace") == file.text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    methods = (each_file_alone, directory_vote, init)
    counts = collections.Counter()
    for layout, tree in trees(parser.parse_args().corpus):
        for method in methods:
            for path, answer in method(tree).items():
                right = is_right(tree[path], answer)
                facts = {"files": 1, "right": right, "unsure": not answer.sure}
                facts["wrong yet sure"] = answer.sure and not right
                for use in ("all", tree[path].source.use) if tree[path].counts else ():
                    counts.update({(use, method, fact, layout): n for fact, n in facts.items()})
    for use in ("all", "held-out"):
        print(f"\n| {use} | {' | '.join(LAYOUTS)} |")
        print("| files |", *(f"{counts[use, init, 'files', each]} |" for each in LAYOUTS))
        rows = [(each, "right") for each in methods] + [(init, "wrong yet sure"), (init, "unsure")]
        for method, fact in rows:
            shares = (
                counts[use, method, fact, each] / counts[use, method, "files", each]
                for each in LAYOUTS
            )
            print(f"| {method.__name__}: {fact} |", *(f"{share:.2%} |" for share in shares))


if __name__ == "__main__":
    main()
