"""Write i18npath/paths/_composable.json: the characters that the composed form may change."""

import json
from pathlib import Path

import icu

TARGET = Path(__file__).parent.parent / "i18npath/paths/_composable.json"
COMPOSABLE = r"[[:age=14.0:]-[[:NFC_QC=N:]&[\u2000-\u2FFF\uF900-\uFAFF\U0002F800-\U0002FAFF]]]"


def main() -> None:
    members = icu.UnicodeSet(COMPOSABLE)
    ranges = [
        [ord(members.getRangeStart(index)), ord(members.getRangeEnd(index))]
        for index in range(members.getRangeCount())
    ]
    TARGET.write_text(json.dumps(ranges, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
