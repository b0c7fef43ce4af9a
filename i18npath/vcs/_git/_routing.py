"""Which files git sends through the filter."""

from collections.abc import Iterable

from i18npath.attributes import Cascade
from i18npath.problems import InputError, _, error, visible
from i18npath.vcs._disk import replace_file
from i18npath.vcs._git._block import as_block, without_block
from i18npath.vcs._git._lines import attribute_lines, turns_on
from i18npath.vcs._git._repository import STATE_FILE, Repository, read_state
from i18npath.vcs._git._rules import Rules

_NO_OTHER = (b"unspecified", b"unset", b"set", b"i18npath")


def write_attribute_lines(repository: Repository, *, remove: bool = False) -> None:
    common = repository.common_dir
    place = (common / "info/attributes").resolve()
    old = place.read_bytes() if place.exists() else b""
    new = without_block(old)
    if not remove:
        files = [common / STATE_FILE, *sorted(common.glob(f"worktrees/*/{STATE_FILE}"))]
        new += b"\n" if new and not new.endswith(b"\n") else b""
        new += as_block(attribute_lines(map(read_state, files)))
    if new and new != old:
        replace_file(place, [new])
    elif old and not new:
        place.unlink()


def refuse_other_filters(repository: Repository, rules: Rules, paths: Iterable[bytes]) -> None:
    """Git runs one filter a file, so ours would displace another, such as LFS."""
    stanzas = list(filter(turns_on, rules.stanzas))
    if not stanzas:
        return
    question = b"".join(path + b"\0" for path in paths)
    fields = repository.git("check-attr", "-z", "--stdin", "filter", input=question).split(b"\0")
    cascade = Cascade(lambda directory: () if directory else stanzas, by_byte=False)
    problems = []
    for path, other in zip(fields[::3], fields[2::3], strict=False):
        if other in _NO_OTHER:
            continue
        directory, _slash, name = rules.name(path).rpartition("/")
        if any(cascade.matches(directory, [name]) or ()):
            message = _("the file already has the filter '{name}', and git runs only one")
            message = message.format(name=visible(other))
            hint = _("narrow the patterns in .mt-attrs so that they leave this file out")
            problems.append(error("other-filter", message, hint, rules.name(path)))
    if problems:
        raise InputError(*problems)
