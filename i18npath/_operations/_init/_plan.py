"""The stages of `init`: list, sample, detect, prove, and choose the rules."""

import os
from collections.abc import Iterable

import attrs

from i18npath._disk import write_atomically
from i18npath._operations._init._census import Census
from i18npath._operations._init._files import DetectedFile
from i18npath._operations._init._listing import LegacyNames
from i18npath._operations._init._needs import new_rules
from i18npath._operations._init._syntax import NATIVE, RULE_SYNTAXES, Destination
from i18npath._operations._local_tree import LocalTree
from i18npath._operations._rules_above import refuse_rules_above
from i18npath._operations._settings import Options
from i18npath.attributes import MAX_FILE_BYTES
from i18npath.charsets import Charset, LineEnd, lookup_charset
from i18npath.paths import AnyPath
from i18npath.pipeline import OnProgress
from i18npath.problems import OperationError, Problem, _, error, in_order
from i18npath.worktree import Directory, own_errors, require_name_charset


@attrs.frozen
class InitPlan:
    """What a tree holds, and the `rules` to add to its `rule_file`; `apply` adds them.

    `ignored` counts the files and directories that were left out because git ignores them.
    """

    root: str
    files: tuple[DetectedFile, ...]
    names: LegacyNames | None
    ignored: int
    rule_file: str
    rules: str
    problems: tuple[Problem, ...]
    _before: bytes = attrs.field(repr=False)
    _after: bytes = attrs.field(repr=False)

    def apply(self) -> None:
        directory = Directory(self.root)
        if _rules_on_disk(directory, self.rule_file) != self._before:
            message = _("the file has changed since the tree was read")
            hint = _("run this again")
            raise OperationError(error("file-changed", message, hint, self.rule_file))
        if self.rules:
            with own_errors():
                write_atomically(
                    directory.path(self.rule_file.encode()), [self._after], durable=True
                )


def plan_init(
    root: AnyPath | None = None,
    options: Options | None = None,
    *,
    charsets: Iterable[str | Charset] = (),
    lineend: LineEnd | str | None = None,
    format: str = "mt-attrs",
    progress: OnProgress | None = None,
) -> InitPlan:
    """Work out the rules for the files that have none. Nothing is written.

    `charsets` replaces the usual legacy candidates. `lineend` is what checkout is to write, or
    "native" for the platform's; by default each file keeps its own.
    """
    wanted = lineend.name if isinstance(lineend, LineEnd) else lineend and lineend.upper()
    if format not in RULE_SYNTAXES or wanted not in (None, "LF", "CRLF", "CR", NATIVE):
        raise ValueError(f"no such format or line end: {format!r}, {lineend!r}")
    if (format, wanted) == ("gitattributes", "CR"):
        message = _("git cannot convert line ends that are CR alone")
        raise OperationError(error("invalid-attribute", message, _("choose LF or CRLF")))
    tree = LocalTree(root, options)
    tree.directory.require()
    hint = _("run `init` there; or make this a tree of its own, with an empty .mt-attrs")
    refuse_rules_above(tree.directory, hint)
    require_name_charset(tree.settings)
    name = Destination.name_for(format)
    target = Destination(name, _rules_on_disk(tree.directory, name))
    candidates = tuple(map(lookup_charset, charsets))
    census = Census(tree, target, candidates, progress)
    files = census.take()
    wanted = wanted or target.lineend
    rules, after = target.extended(new_rules(files, wanted, for_git=target.is_git), wanted, files)
    found = sorted((file for file, _standing in files.values()), key=lambda file: file.path)
    ignored, problems = len(census.listing.ignored), in_order(census.problems)
    return InitPlan(
        tree.root, (*found,), census.names, ignored, name, rules, problems, target.data, after
    )


def _rules_on_disk(directory: Directory, name: str) -> bytes:
    if not os.path.lexists(path := directory.path(name.encode())):
        return b""
    if os.path.islink(path) or not os.path.isfile(path):
        message = _("rules are written only to a plain file, and this is not one")
        hint = _("move it away, or replace a link by a copy of its file")
        raise OperationError(error("unwritable-rules", message, hint, name))
    with own_errors():
        return directory.read(name.encode(), MAX_FILE_BYTES)
