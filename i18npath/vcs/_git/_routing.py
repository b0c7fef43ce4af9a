"""Which files git sends through the filter: our lines in `info/attributes`."""

from collections.abc import Iterable, Iterator

from i18npath.attributes import KEYS, Cascade, Rule
from i18npath.problems import InputError, _, error, visible
from i18npath.vcs._applied import RECORD_FILE, RULES_PATH, TreeRules, load_applied
from i18npath.vcs._disk import replace_file
from i18npath.vcs._git._hooks import as_block, without_block
from i18npath.vcs._git._patterns import escaped, git_patterns, quoted
from i18npath.vcs._git._repository import OUR_DIRECTORY, Repository
from i18npath.vcs._git._running import listed
from i18npath.vcs._git._work_tree import GitWorkTree

_UNCONVERTED = b" -text !eol !working-tree-encoding\n"
_FILTERED = b" filter=i18npath" + _UNCONVERTED
_HARMLESS = {b"filter": (b"unspecified", b"unset", b"set", b"i18npath")}
_MOST_REFS = 100


def write_attribute_lines(repository: Repository, *, remove: bool = False) -> None:
    place = (repository.common_dir / "info/attributes").resolve()
    old = place.read_bytes() if place.exists() else b""
    new = without_block(old)
    if not remove:
        new += b"\n" if new and not new.endswith(b"\n") else b""
        new += as_block(b"".join(dict.fromkeys(_lines(repository))))
    if new and new != old:
        replace_file(place, [new])
    elif old and not new:
        place.unlink()


def rules_elsewhere(repository: Repository) -> TreeRules:
    """Find the rules that a branch without any will meet: the newest branch's, or a stash's."""
    options = (f"--count={_MOST_REFS}", "--sort=-committerdate", "--format=%(objectname)")
    tips = repository.git("for-each-ref", *options, "refs/heads", "refs/remotes").split()
    tips += _stashes(repository)
    question = b"".join(tip + b":" + RULES_PATH + b"\n" for tip in tips)
    answers = repository.git("cat-file", "--batch-check", input=question, allow=[128]).splitlines()
    found = (tip for tip, answer in zip(tips, answers, strict=False) if b" blob " in answer)
    with GitWorkTree(repository) as tree:
        return tree.rules_of(next(found, b"HEAD"))


def _stashes(repository: Repository) -> list[bytes]:
    """An adoption may be stashed before it is committed. A third parent has the untracked files."""
    command = ("rev-list", "--walk-reflogs", f"--max-count={_MOST_REFS}", "refs/stash", "--")
    notes = repository.git_dir.glob("rebase-*/autostash")
    found = [b"MERGE_AUTOSTASH", *(note.read_bytes().strip() for note in notes)]
    found += repository.git(*command, allow=[128]).split()
    return [stash + parent for stash in found for parent in (b"", b"^3")]


def refuse_other_conversions(
    repository: Repository, rules: TreeRules, paths: Iterable[bytes]
) -> None:
    """Git runs one filter a file, so ours would displace LFS. And `ident` hides a file's text."""
    stanzas = list(filter(_turns_on, rules.stanzas))
    if not stanzas:
        return
    question = b"".join(path + b"\0" for path in paths)
    said = listed(repository.git("check-attr", "-z", "--stdin", "filter", "ident", input=question))
    cascade = Cascade(lambda directory: () if directory else stanzas, by_byte=False)
    problems = []
    for path, key, value in zip(said[::3], said[1::3], said[2::3], strict=True):
        if value in _HARMLESS.get(key, (b"unspecified", b"unset")):
            continue
        directory, _slash, name = rules.name(path).rpartition("/")
        if any(cascade.matches(directory, [name]) or ()):
            message = _("the file already has the filter '{name}', and can have only one")
            message = message.format(name=visible(value if key == b"filter" else key))
            hint = _(
                "narrow the patterns in .mt-attrs or .gitattributes, so that one leaves it out"
            )
            problems.append(error("other-filter", message, hint, rules.name(path)))
    if problems:
        raise InputError(*problems)


def _lines(repository: Repository) -> Iterator[bytes]:
    """Cover the applied rules of every work tree, since they all share the one file."""
    yield quoted(b"/" + RULES_PATH) + _FILTERED
    common = repository.common_dir
    linked = sorted(common.glob(f"worktrees/*/{OUR_DIRECTORY}/{RECORD_FILE}"))
    for record in map(load_applied, [common / OUR_DIRECTORY, *(file.parent for file in linked)]):
        rules = TreeRules(record.files, record.environment)
        # A merge reads these lines before it brings the rules, and must find the filter there.
        ahead = None if rules.stanzas else rules_elsewhere(repository)
        for stanza in (ahead or rules).stanzas:
            # A stanza that turns nothing on leaves its files to other filters, such as LFS.
            ending = _FILTERED if _turns_on(stanza) else _UNCONVERTED
            is_ours = any(key in KEYS for key, _value, _line in stanza.settings)
            if is_ours and (not ahead or ending == _FILTERED):
                patterns = git_patterns(stanza, (ahead or rules).environment.name_charset)
                yield from (quoted(pattern) + ending for pattern in patterns)
        unnamed = (path for path in record.doubts if rules.conversion(path).charset is None)
        yield from (quoted(b"/" + escaped(path)) + _FILTERED for path in unnamed)


def _turns_on(stanza: Rule) -> bool:
    values = (str(value) for key, value, _line in stanza.settings if key in KEYS)
    return any(value.strip().lower() == "true" for value in values)
