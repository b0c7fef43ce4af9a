"""Measure how often `check --contents` and ftfy flag clean files, and catch a garbled line.

    python bench/garbling.py CORPUS

bench/corpus.py makes CORPUS. In each file one non-ASCII line, chosen by a seed, is written as
UTF-8 and read in a wrong charset. Programs differ in what they do with a byte that the charset
lacks, so each way is counted by itself:

exact      no byte is lost; the line is chosen among those where that is so
U+FFFD     the byte becomes U+FFFD
?          it becomes a question mark
dropped    it is left out
"""

import argparse
import collections
import functools
import random
from pathlib import Path

from corpus import CHARSETS, fits, repositories, texts
from ftfy.badness import is_bad

from i18npath._evidence._faults._file import find_faults
from i18npath._evidence._faults._subject import Subject
from i18npath._evidence._mojibake._verdict import find_mojibake
from i18npath.contents import Conversion

MISREAD_AS = ("cp1252", "cp1251", "gbk", "cp932")
WAYS = {"exact": "", "U+FFFD": "\ufffd", "?": "?", "dropped": ""}


def codes(path: str, text: str, charset: str | None = None) -> set[str]:
    subject = Subject(path, [text.encode(charset or "utf-8")], Conversion(charset))
    return {each.code for each in find_faults(subject)}


def garbled(lines: list[str], charset: str, way: str, rng: random.Random) -> tuple[str, str] | None:
    for line in rng.sample(lines, len(lines)):
        text = line.encode().decode(charset, "replace")
        if way != "exact" or "\ufffd" not in text:
            text = text.replace("\ufffd", WAYS[way])
            # With nothing but ASCII left, only the last commit can show the loss.
            if not text.isascii():
                return line, text
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus, rng = parser.parse_args().corpus, random.Random(1)
    clean, caught = collections.Counter[str](), collections.defaultdict(collections.Counter[str])
    for source in repositories():
        for path, text in texts(corpus, source).items():
            lines = [line for line in text.split("\n") if not line.isascii()]
            if found := codes(path, text):
                print(source.directory, path, *sorted(found))
            clean.update(files=1, ours=bool(found), ftfy=any(map(is_bad, lines)))
            for charset in filter(functools.partial(fits, text), CHARSETS[source.language]):
                if more := codes(path, text, charset) - found:
                    print(source.directory, path, charset, *sorted(more))
                clean.update(legacy=1, legacy_flagged=bool(more))
            for charset in MISREAD_AS:
                for way in WAYS:
                    if (pair := garbled(lines, charset, way, rng)) is None:
                        continue
                    (line, bad), meant = pair, find_mojibake(pair[1])
                    caught[charset, way].update(
                        files=1,
                        ours=not codes(path, bad).isdisjoint({"mojibake", "replacement-character"}),
                        ftfy=is_bad(bad),
                        restored=bool(meant)
                        and bad[: meant.start] + meant.meant + bad[meant.end :] == line,
                    )
    print(f"clean files: {clean['files']}; flagged: {clean['ours']}; by ftfy: {clean['ftfy']}")
    print(f"in a legacy charset with its rule: {clean['legacy']}; more: {clean['legacy_flagged']}")
    print("read as  bytes    files  caught  by ftfy  restored")
    for (charset, way), counts in sorted(caught.items()):
        shares = (f"{counts[key] / counts['files']:8.1%}" for key in ("ours", "ftfy", "restored"))
        print(f"{charset:8} {way:8} {counts['files']:5}", *shares)


if __name__ == "__main__":
    main()
