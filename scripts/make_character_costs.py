"""Write how rare each character is, counted in the message catalogs of a Linux system.

    python scripts/make_character_costs.py /usr/share/locale

Messages are the kind of text that source trees hold, in every language that has a translator.
A letter is counted among the letters of its script, and any other character among all.
"""

import gettext
import json
import math
import sys
from collections import Counter, defaultdict
from pathlib import Path

from i18npath._evidence._mojibake._cost import TABLE, script_of

# A character that is rarer than this says more about the catalogs than about text.
LEAST_COUNT = 5
MOST_BITS = 16


def count_characters(root: Path) -> Counter[str]:
    counts = Counter[str]()
    for path in sorted(root.glob("*/LC_MESSAGES/*.mo")):
        # The ISO catalogs are lists of foreign names, which are not ordinary text.
        if not path.name.startswith("iso"):
            with path.open("rb") as file:
                try:
                    counts.update("".join(gettext.GNUTranslations(file)._catalog.values()))
                except (ValueError, IndexError):
                    print(f"passed over {path}", file=sys.stderr)
    return counts


def main() -> None:
    counts, totals = count_characters(Path(sys.argv[1])), Counter[str]()
    for char, count in counts.items():
        totals[script_of(char)] += count
    totals[""] = counts.total() // 10
    table = defaultdict[int, str](str)
    for char, count in sorted(counts.items()):
        bits = round(math.log2(totals[script_of(char)] / count))
        if count >= LEAST_COUNT and bits <= MOST_BITS and totals[script_of(char)] > 5000:
            table[bits] += "" if char.isascii() else char
    rows = {bits: chars for bits, chars in sorted(table.items()) if chars}
    Path(TABLE).write_text(json.dumps(rows, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
