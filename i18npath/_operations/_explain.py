"""Each stage's result for one file, and why it differs from the base."""

import contextlib
import enum
import os
from collections.abc import Iterable, Mapping

import attrs

from i18npath._evidence import (
    CharsetReading,
    Detection,
    describe,
    detect,
    detect_tree,
    proofread,
    take_sample,
)
from i18npath._operations._local_tree import LocalTree, enclosing
from i18npath._operations._rules_above import TOPS
from i18npath._operations._settings import Options
from i18npath.attributes import Attribute, Exclusion, near_misses
from i18npath.charsets import Charset, LineEnd
from i18npath.contents import (
    ATTRIBUTES_FILE,
    NO_CONVERSION,
    Conversion,
    count_line_ends,
    same_external_form,
)
from i18npath.manifest import Manifest
from i18npath.paths import BOOKKEEPING, AnyPath, absolute, best_reading, exact_text
from i18npath.pipeline import Survey, beneath, content_id, stored, stored_attributes
from i18npath.problems import InputError, OperationError, Problem, _, discard, error
from i18npath.worktree import SEPARATOR, own_errors

_NEIGHBOURS = 100


class ChangeKind(enum.Enum):
    """How a file differs from the work tree's base."""

    NONE = enum.auto()
    NEW = enum.auto()
    MODE = enum.auto()
    CONVERSION = enum.auto()
    LINE_ENDS = enum.auto()
    CONTENT = enum.auto()


@attrs.frozen
class Explanation:
    """What happens to one file. `location` is its name on disk, from `root`, in `name_charset`.

    `readings` are the best readings of its bytes, whatever the rules say, and `charset_found` puts
    that in words. `line_ends` is `None` if the file does not decode, and `change` if the tree has
    no base.
    """

    root: str
    location: bytes
    name_charset: Charset
    path: str
    is_remembered: bool
    problems: tuple[Problem, ...] = ()
    exclusion: Exclusion | None = None
    is_bookkeeping: bool = False
    is_link: bool = False
    attributes: tuple[Attribute, ...] = ()
    conversion: Conversion = NO_CONVERSION
    readings: tuple[CharsetReading, ...] = ()
    charset_found: str = ""
    line_ends: Mapping[LineEnd, int] | None = None
    id: str | None = None
    change: ChangeKind | None = None


def explain(
    file: AnyPath, options: Options | None = None, *, root: AnyPath | None = None
) -> Explanation:
    """Follow one file through each stage. By default, the tree's root is sought above the file."""
    target = absolute(file)
    tree = LocalTree(_root(target) if root is None else root, options)
    location = _location(target, tree)
    names = [best_reading(tree.settings.names, raw) for raw in location.split(b"/")]
    path, charset = "/".join(names), tree.settings.environment.name_charset
    result = Explanation(os.path.abspath(tree.root), location, charset, path, bool(tree.state))
    if not BOOKKEEPING.isdisjoint(names):
        return attrs.evolve(result, is_bookkeeping=True)
    tree.settings = tree.settings._replace(only=[path])
    survey = Survey(tree.directory, tree.settings)
    list(survey.folders())  # The rules are read on the way down.
    if exclusion := survey.ignores.explain(path, is_directory=False):
        return attrs.evolve(result, exclusion=exclusion)
    with tree.worktree(None) as worktree:
        scan = worktree.scan()
    id = scan.manifest.files.get(path) if scan.ok else None
    problems = tuple(dict.fromkeys([*scan.problems, *near_misses(survey.attributes, [path])]))
    is_link = os.path.islink(target) or (id is not None and scan.manifest.is_link(path))
    result = attrs.evolve(result, problems=problems, is_link=is_link, id=id)
    chunks = tree.directory.chunks(location)
    with own_errors():
        if not is_link:
            conversion = survey.attributes.conversion(path)
            found = _detection(tree, location, conversion)
            found = proofread(found, chunks, rule=conversion.charset)
            ends = _line_ends(chunks, conversion)
            result = attrs.evolve(
                result,
                attributes=survey.attributes.explain(path),
                conversion=conversion,
                readings=found.readings,
                charset_found=_in_words(found, conversion, decodes=ends is not None),
                line_ends=ends,
            )
        return attrs.evolve(result, change=_change(result, scan.manifest, tree)) if id else result


def _root(path: bytes) -> str:
    above = exact_text(os.path.dirname(path))
    marked = enclosing(above, TOPS)
    return marked or ("." if path.startswith(os.path.join(os.getcwdb(), b"")) else above)


def _location(path: bytes, tree: LocalTree) -> bytes:
    prefix = os.path.join(absolute(tree.root), b"")
    if not os.path.normcase(path).startswith(os.path.normcase(prefix)):
        message = _("the file is not beneath the root")
    elif not os.path.islink(path) and not os.path.isfile(path):
        message = _("there is no such file")
    else:
        return path[len(prefix) :].replace(SEPARATOR, b"/")
    hint = _("check the path, then run this again")
    raise OperationError(error("no-file", message, hint, os.fsdecode(path.removeprefix(prefix))))


def _detection(tree: LocalTree, location: bytes, rule: Conversion) -> Detection:
    """Ask the files beside it too, if this one has too little text to speak for itself."""
    directory = tree.directory
    sample = take_sample(directory.chunks(location), location.decode("latin-1"))
    sample = sample.under(rule)
    if (alone := detect(sample)).sure:
        return alone
    above, files = location.rpartition(b"/")[0], [("", sample)]
    for raw in directory.children(above).files[:_NEIGHBOURS]:
        with contextlib.suppress(OSError):
            if (other := beneath(above, raw)) != location:
                files.append(("", take_sample(directory.chunks(other), other.decode("latin-1"))))
    return detect_tree(files)[0]


def _in_words(found: Detection, rule: Conversion, *, decodes: bool) -> str:
    is_sound = decodes and not found.doubt and rule != ATTRIBUTES_FILE
    if rule.charset and is_sound and found.allows(rule.charset):
        return _("valid {charset}").format(charset=rule.charset.name)
    return describe(found)


def _line_ends(chunks: Iterable[bytes], conversion: Conversion) -> Mapping[LineEnd, int] | None:
    try:
        text = Conversion(conversion.charset).to_internal(chunks)
        return count_line_ends(text, nel=conversion.lineend is LineEnd.NEL)
    except InputError:
        return None


def _change(file: Explanation, now: Manifest, tree: LocalTree) -> ChangeKind | None:
    if tree.state is None or (base := tree.state.base) is None:
        return None
    path, chunks = file.path, tree.directory.chunks(file.location)
    if (old := base.files.get(path)) is None:
        return ChangeKind.NEW
    if old == file.id:
        is_same = not base.has_metadata or base.attributes(path) == now.attributes(path)
        return ChangeKind.NONE if is_same else ChangeKind.MODE
    has_store = tree.options.store or os.path.exists(tree.known_store or "")
    if file.is_link or base.is_link(path) or not has_store:
        return ChangeKind.CONTENT

    def id_of(content: Iterable[bytes], conversion: Conversion) -> str | None:
        return content_id(content, conversion, tree.settings.hash)[0]

    with tree.open_store() as store:
        if not store.has(old):
            return ChangeKind.CONTENT
        rules = stored_attributes(base, store, tree.state.settings, discard)
        theirs = id_of(stored(store, old), Conversion(lineend=LineEnd.LF))
        before = rules.conversion(path)
    is_converted_otherwise = not same_external_form(before, file.conversion)
    if is_converted_otherwise and id_of(chunks, before) == old:
        return ChangeKind.CONVERSION
    ours = id_of(chunks, Conversion(before.charset, LineEnd.LF))
    return ChangeKind.LINE_ENDS if ours is not None and ours == theirs else ChangeKind.CONTENT
