"""Write a seeded benchmark tree: make_tree.py KIND DIR [--files N] [--size BYTES] [--seed S].

plain   source-like files (median 4 KB), no attributes
crlf    the same with CRLF line ends, marked as text
sjis    Japanese text in CP932 with CRLF line ends, marked for both conversions
large   files of 256 MiB with CRLF line ends, marked as text
names   no tree: a NUL-separated list of paths, written to the file DIR

One name in ten is not ASCII. Attributes go into .gitattributes, so git does the same work.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

ASCII = "core util parse test net index store view model build codec table".split()
OTHER = "résumé größe данные 資料 설정 δοκιμή ملف çığır".split()
JAPANESE = "表示 設定 ソース 変換 能力 ファイル 文字 改行 index = 0; return".split()
DEFAULT_FILES = {"plain": 50_000, "crlf": 50_000, "sjis": 20_000, "large": 2, "names": 1_000_000}
LARGE_SIZE = 256 << 20
ATTRIBUTES = {
    "crlf": "*.txt text eol=crlf\n",
    "large": "*.txt text eol=crlf\n",
    "sjis": "*.txt text eol=crlf working-tree-encoding=CP932\n",
}


def paths(rng: random.Random, count: int) -> Iterator[str]:
    """Yield distinct paths, about fifteen to a folder and up to six folders deep."""
    folders, folder = [""], ""
    for number in range(count):
        word = rng.choice(OTHER if rng.random() < 0.1 else ASCII)
        if number % 15 == 14:
            parent = rng.choice(folders)
            folder = f"{parent}{word}{number}/"
            if folder.count("/") < 6:
                folders.append(folder)
        yield f"{folder}{word}_{number}.txt"


def lines(rng: random.Random, kind: str) -> list[bytes]:
    words, charset = (JAPANESE, "cp932") if kind == "sjis" else (ASCII, "ascii")
    end = "\n" if kind == "plain" else "\r\n"
    return [
        (" ".join(rng.choices(words, k=rng.randint(1, 12))) + end).encode(charset)
        for _ in range(50_000)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=DEFAULT_FILES)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--files", type=int)
    parser.add_argument("--size", type=int, default=LARGE_SIZE, help="of each large file")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    names = paths(rng, args.files or DEFAULT_FILES[args.kind])
    if args.kind == "names":
        args.dir.write_bytes(b"".join(name.encode() + b"\0" for name in names))
        return
    pool = lines(rng, args.kind)
    args.dir.mkdir(parents=True)
    if args.kind in ATTRIBUTES:
        (args.dir / ".gitattributes").write_text(ATTRIBUTES[args.kind])
    for number, name in enumerate(names):
        if args.kind == "large":
            block = b"".join(pool)
            body = block * max(args.size // len(block), 1)
        else:
            count = min(int(rng.lognormvariate(4.7, 1.3)) + 1, 20_000)
            start = rng.randrange(len(pool) - count)
            body = b"".join(pool[start : start + count])
        target = args.dir / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(b"%d " % number + body)


if __name__ == "__main__":
    main()
