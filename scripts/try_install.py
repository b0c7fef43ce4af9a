"""Run the main job with the i18npath that is installed: adopt, commit, check out and compare.

With `--native`, also fail unless the kernel in C was built.
"""

import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TEXT = "// 設定ファイルを読み込みます。見つからないときは、既定の値を使います。\r\nint a;\r\n"


def i18npath(*arguments: str) -> str:
    command = [sys.executable, "-P", "-m", "i18npath", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode()


def main() -> None:
    if "--native" in sys.argv:
        importlib.import_module("i18npath._kernel._native")
    with tempfile.TemporaryDirectory() as place:
        os.chdir(place)
        Path("tree").mkdir()
        Path("tree/読む.c").write_bytes(TEXT.encode("cp932"))
        i18npath("init", "tree", "--apply")
        id = i18npath("commit", "tree", "--strict", "--store", "store.db").strip()
        i18npath("checkout", id, "copy", "--store", "store.db", "--lineend", "CR")
        i18npath("diff", "tree", "copy")
        i18npath("check", "copy", "--contents", "--strict")
        is_same = Path("copy/読む.c").read_bytes() == TEXT.encode("cp932")
        os.chdir(Path(place).parent)  # Windows cannot remove the current directory.
    if not is_same:
        sys.exit("the checkout did not give the bytes back")
    print(f"committed and checked out {id}")


if __name__ == "__main__":
    main()
