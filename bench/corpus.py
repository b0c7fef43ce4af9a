"""Gather real UTF-8 source files in many languages, to measure detection on.

    python bench/corpus.py 'clones/{owner}/{name}' CORPUS

The first argument says where the clone of each repository in corpus.tsv is. CORPUS gets a
directory for each, with up to 80 of its non-ASCII files that fit a legacy charset of its language.
"""

import argparse
import csv
import hashlib
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# Python's codecs, so that the expected text owes nothing to our tables.
CHARSETS = {
    "ja": ["cp932", "euc_jp"],
    "zh-Hans": ["gbk"],
    "zh-Hant": ["cp950"],
    "ko": ["cp949"],
    "ru": ["cp1251", "koi8_r", "cp866"],
    "pt": ["cp1252"],
    "de": ["cp1252"],
    "es": ["cp1252"],
    "fr": ["cp1252"],
    "pl": ["cp1250", "iso8859_2"],
    "cs": ["cp1250", "iso8859_2"],
    "tr": ["cp1254"],
    "th": ["cp874"],
    "ar": ["cp1256"],
}
FILES_EACH = 80
LARGEST = 200_000
DECLARATION = re.compile(r"(?i)(?:coding|charset|code_page)\s*[:=(]\s*[\"']?[-\w]+", re.ASCII)


class Repository(NamedTuple):
    repository: str
    commit: str
    language: str
    use: str

    @property
    def directory(self) -> str:
        return self.repository.replace("/", "+")


def repositories() -> list[Repository]:
    with Path(__file__).with_name("corpus.tsv").open(newline="") as file:
        return [Repository(**row) for row in csv.DictReader(file, delimiter="\t")]


def fits(text: str, codec: str) -> bool:
    return text.encode(codec, "replace").decode(codec) == text


def texts(corpus: Path, source: Repository) -> dict[str, str]:
    """Read back what was gathered from one repository."""
    root = corpus / source.directory
    files = sorted(path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes().decode() for path in files}


def gather(clone: str, source: Repository) -> Iterator[tuple[str, str]]:
    """Yield the files that suit, in an order that is fixed but owes nothing to their names."""
    git = ["git", "-C", clone]
    listing = subprocess.check_output([*git, "ls-tree", "-rz", source.commit]).decode()
    entries = [entry.split("\t", 1) for entry in listing.split("\0") if entry.startswith("100")]
    for details, path in sorted(
        entries, key=lambda entry: hashlib.sha1(entry[1].encode()).digest()
    ):
        blob = subprocess.run([*git, "cat-file", "blob", details.split()[2]], capture_output=True)
        if len(blob.stdout) > LARGEST or b"\0" in blob.stdout or "/.git" in f"/{path}":
            continue
        try:
            text = DECLARATION.sub("", blob.stdout.decode("utf-8-sig"))
        except UnicodeDecodeError:
            continue
        if not text.isascii() and any(fits(text, codec) for codec in CHARSETS[source.language]):
            yield path, text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones")
    parser.add_argument("corpus", type=Path)
    args = parser.parse_args()
    for source in repositories():
        owner, name = source.repository.split("/")
        found = gather(args.clones.format(owner=owner, name=name), source)
        for _number, (path, text) in zip(range(FILES_EACH), found, strict=False):
            target = args.corpus / source.directory / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(text.encode())
        print(source.repository, len(texts(args.corpus, source)))


if __name__ == "__main__":
    main()
