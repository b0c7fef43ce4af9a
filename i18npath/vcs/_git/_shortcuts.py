"""How a hook's shell lines find out that there is no work.

Python takes longer to start than git takes to commit. So we leave notes in our directory, and
the shell starts Python unless they show that it has nothing to do.
"""

import contextlib
from pathlib import Path
from typing import NamedTuple

from i18npath.vcs._applied import UTF8_DIRECTORY
from i18npath.vcs._disk import replace_file
from i18npath.vcs._git._repository import OUR_DIRECTORY
from i18npath.vcs._git._running import listed

# A copy of `.mt-attrs`, which exists while a sync would have nothing to do.
_SETTLED = "settled"
# The blobs that the filter has made by their rules, as `git diff-index` ends their lines.
_CHECKED = "checked"
_MOST_CHECKED_BYTES = 1 << 20
# A line for each commit of a merge, a pick or a rebase, from the first that takes in unconverted
# blobs: its tree, and if it takes in any, the commits that it is made from.
_UNFINISHED = "unfinished"
# The id and the path of each text that `switch -m` has merged, and written by the old rules.
CARRIED = "carried"
# The same of each blob that git has written, and that an uncommitted adoption would convert.
RESTORED = "restored"

# Git sets this for a hook unless it is `.git`. If we miss our directory, Python is started.
_OURS = f'"${{GIT_DIR:-.git}}"/{OUR_DIRECTORY}'
IS_UNSETTLED = f"! cmp -s .mt-attrs {_OURS}/{_SETTLED} 2>/dev/null"
# Grep takes long to load the thousands of blobs that one `git add` may note, so a commit ends them.
IS_UNSETTLED_AFTER_COMMIT = f"{{ rm -f {_OURS}/{_CHECKED} 2>/dev/null; {IS_UNSETTLED}; }}"
HAS_BLOBS_TO_CHECK = f"""{{ {IS_UNSETTLED} ||
    [ -n "$(ls {_OURS}/{UTF8_DIRECTORY} 2>/dev/null)" ] ||
    [ "$({{ git diff-index --cached HEAD -- || echo; }} 2>/dev/null |
        LC_ALL=C grep -cvFf {_OURS}/{_CHECKED} 2>/dev/null)" != 0 ]; }}"""
HAS_NAMES_TO_CHECK = """{ ! git diff --cached --quiet --no-renames --diff-filter=A 2>/dev/null ||
    git config i18npath.checkOption >/dev/null || [ -e .i18npath.toml ] ||
    { [ -e pyproject.toml ] && grep -q i18npath pyproject.toml; }; }"""
# A rebase that only fast-forwards ends with no other hook, and a fetch may bring the first rules.
REBASE_ENDS_OR_RULES_ARRIVE = """[ "${1-}" = committed ] && {
    { [ -d "${GIT_DIR:-.git}/rebase-merge" ] &&
        [ ! -s "${GIT_DIR:-.git}/rebase-merge/git-rebase-todo" ]; } ||
    { [ ! -e .mt-attrs ] && git cat-file -e "@{upstream}:.mt-attrs" 2>/dev/null; }; }"""


def settle(directory: Path, rules: bytes) -> None:
    if not is_unfinished(directory):
        replace_file(directory / _SETTLED, [rules])


def unsettle(directory: Path) -> None:
    for name in (_SETTLED, _CHECKED, RESTORED):
        (directory / name).unlink(missing_ok=True)


class Unfinished(NamedTuple):
    """`trees` tell a command's own commits from any that came after it was aborted.

    `sources` begin with the commit that the first of them was made on.
    """

    trees: set[bytes]
    sources: list[bytes]


def is_unfinished(directory: Path) -> bool:
    return (directory / _UNFINISHED).exists()


def note_unfinished(directory: Path, tree: bytes, sources: list[bytes]) -> None:
    unsettle(directory)
    with open(directory / _UNFINISHED, "ab") as file:
        file.write(b" ".join([tree, *sources]) + b"\n")


def take_unfinished(directory: Path) -> Unfinished | None:
    if not is_unfinished(directory):
        return None
    lines = [line.split(b" ") for line in (directory / _UNFINISHED).read_bytes().splitlines()]
    (directory / _UNFINISHED).unlink()
    sources = [id for line in lines for id in line[1:]]
    return Unfinished({line[0] for line in lines}, sources) if sources else None


def note_text(note: Path, path: bytes, id: bytes) -> None:
    with contextlib.suppress(OSError), open(note, "ab") as file:
        file.write(b"%b %b\0" % (id, path))


def noted_texts(note: Path) -> dict[bytes, bytes]:
    entries = (each.partition(b" ") for each in listed(note.read_bytes() if note.exists() else b""))
    return {path: id for id, _space, path in entries}


def note_checked(directory: Path, path: bytes, id: bytes) -> None:
    """Spare the commit hook from reading a blob again."""
    if b"\n" in path:
        return
    with contextlib.suppress(OSError), open(directory / _CHECKED, "ab", buffering=0) as file:
        if file.tell() > _MOST_CHECKED_BYTES:
            file.truncate(0)
        file.write(b"%b A\t%b\n%b M\t%b\n" % (id, path, id, path))
