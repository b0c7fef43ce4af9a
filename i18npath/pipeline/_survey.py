"""Walk a tree and settle, a directory at a time, each entry's internal name and conversion."""

import itertools
from collections.abc import Iterator

import attrs

from i18npath.attributes import MAX_FILE_BYTES, Attributes, Ignores
from i18npath.paths import (
    MAX_DEPTH,
    OLD_MONOTONE,
    NameConverter,
    component_problems,
    decode_name,
    holds_old_monotone,
    in_form,
    join,
    limit_problem,
    quick_names,
    same_internal_name,
    warn_of_legacy_name,
)
from i18npath.pipeline._folders import Children, Folder, Tree, beneath
from i18npath.pipeline._settings import Settings
from i18npath.problems import InputError, Problem, _, code_points, os_problem, warning

RULE_FILES = frozenset((".mt-attrs", ".gitattributes", ".gitignore"))

# Entries of one kind: their external names, and their internal ones.
_Named = tuple[list[bytes], list[str]]


class Survey:
    """Entries with bad names are yielded too, so that one run finds every problem.

    Without `rules`, no attribute file is read and no file is converted.
    """

    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        *,
        names: NameConverter | None = None,
        internal: bool = False,
        rules: bool = True,
    ) -> None:
        self._tree = tree
        self.settings = settings
        self._notable = RULE_FILES | settings.bookkeeping
        self._names = names or settings.names
        self._selection = None
        if settings.only is not None:
            from i18npath.pipeline._partial import Selection

            self._selection = Selection(settings.only)
        self._filters = bool(settings.exclude or settings.gitignore or self._selection)
        self._rule_files: dict[str, bytes] = {}
        self._problems: list[Problem] = []
        self._gaps: list[Problem] = []
        self._undecodable: dict[Problem, bytes] = {}
        spared = settings.tracked.files if settings.tracked and settings.spare_tracked else ()
        self.ignores = Ignores(
            self._read, exclude=settings.exclude, gitignore=settings.gitignore, tracked=spared
        )
        self.attributes = Attributes(
            self._read if rules else lambda _path: None,
            settings.environment,
            given=settings.attributes,
            internal=internal,
            outside=settings.outside if rules else None,
            text_auto=settings.text_auto,
        )

    @property
    def problems(self) -> list[Problem]:
        of_entries = _with_hint(self._problems, self._undecodable)
        return [*of_entries, *self.attributes.problems, *self.gaps]

    @property
    def gaps(self) -> list[Problem]:
        """The problems that make the walk incomplete, or its choice of entries doubtful."""
        listed = self._selection.problems(self.settings.tracked) if self._selection else []
        return [*self._gaps, *self.ignores.problems, *listed]

    def leaves_out(self, path: str, *, is_directory: bool) -> bool:
        """After the walk, judge a path that it could not meet, such as a malformed one."""
        if path.startswith("/") or limit_problem(path):
            return False
        is_bookkeeping = not self.settings.bookkeeping.isdisjoint(path.split("/"))
        return is_bookkeeping or self.ignores.explain(path, is_directory) is not None

    def folders(self) -> Iterator[Folder]:
        pending = [("", b"")]
        while pending:
            path, location = pending.pop()
            try:
                children = self._tree.children(location)
            except OSError as cause:
                self._gaps.append(os_problem(cause, path))
                continue
            folder = self._folder(path, location, children)
            for raw, name in reversed(folder.directories):
                if path or name != OLD_MONOTONE or not self._is_monotone(raw):
                    pending.append((join(path, name), beneath(location, raw)))
            yield folder

    def _folder(self, path: str, location: bytes, children: Children) -> Folder:
        files, directories, links, others = self._entries(path, location, children)
        for name in others[1]:
            message = _("sockets, pipes and devices cannot be stored, so this is skipped")
            hint = _("leave it out with --exclude to silence this")
            self._problems.append(warning("special-file", message, hint, join(path, name)))
        conversions = self.attributes.conversions(path, files[1])
        return Folder(path, location, *files, conversions, _pairs(links), _pairs(directories))

    def _entries(self, path: str, location: bytes, children: Children) -> list[_Named]:
        """Name the entries of each kind, less those that are skipped or excluded."""
        raws = children.files + children.directories + children.links + children.others
        doubts: dict[bytes, list[Problem]] = {}
        names = quick_names(self._names, raws)
        if names is None:
            names = [self._name(path, raw, doubts.setdefault(raw, [])) for raw in raws]
        kinds, start = [], 0
        for group in children:
            kinds.append((group, names[start : (start := start + len(group))]))
        is_notable = not self._notable.isdisjoint(names)
        if is_notable:
            self._note_rule_files(path, location, kinds[0], kinds[2])
        if is_notable or self._filters:
            kinds = [self._kept(path, kind, kind is kinds[1]) for kind in kinds]
        if doubts:
            kept = {raw: name for kind in kinds for raw, name in _pairs(kind)}
            self._problems += [problem for raw in kept for problem in doubts[raw]]
            self._problems += self._twins(path, kept)
        if len(path) + len("".join(names)) >= MAX_DEPTH:
            kinds = [self._within_limits(path, kind) for kind in kinds]
        return kinds

    def _name(self, directory: str, raw: bytes, problems: list[Problem]) -> str:
        try:
            name = in_form(self._names, decode_name(self._names, raw, directory))
        except InputError as cause:
            problems += cause.problems
            self._undecodable[cause.problems[0]] = raw
            return raw.decode("utf-8", "surrogateescape")
        path = join(directory, name)
        problems += component_problems(name, path)
        if not problems:
            warn_of_legacy_name(self._names, raw, name, problems.append, path)
        return name

    def _kept(self, path: str, kind: _Named, are_directories: bool) -> _Named:
        kind = _chosen(kind, [name not in self.settings.bookkeeping for name in kind[1]])
        if self._selection:
            kind = _chosen(kind, self._selection.keep(path, kind[1], are_directories))
        return _chosen(kind, self.ignores.keep(path, kind[1], are_directories))

    def _within_limits(self, path: str, kind: _Named) -> _Named:
        refusals = [limit_problem(join(path, name)) for name in kind[1]]
        self._gaps += filter(None, refusals)
        return _chosen(kind, [refusal is None for refusal in refusals])

    def _twins(self, directory: str, names: dict[bytes, str]) -> Iterator[Problem]:
        spellings: dict[str, list[bytes]] = {}
        for raw, name in names.items():
            spellings.setdefault(name, []).append(raw)
        for raws in spellings.values():
            if len(raws) > 1:
                yield twin_names(self._names, directory, raws)

    def _note_rule_files(self, path: str, location: bytes, files: _Named, links: _Named) -> None:
        for raw, name in _pairs(files):
            if name in RULE_FILES:
                self._rule_files[join(path, name)] = beneath(location, raw)
        for name in links[1]:
            if name == ".gitattributes" or join(path, name) == ".mt-attrs":
                message = _("links are never followed, so these attributes do not apply")
                hint = _("replace the link by a copy of the file")
                self._problems.append(warning("linked-attributes", message, hint, join(path, name)))

    def _read(self, path: str) -> bytes | None:
        if path not in self._rule_files:
            return None
        try:
            return self._tree.read(self._rule_files[path], MAX_FILE_BYTES)
        except OSError as cause:
            self._gaps.append(os_problem(cause, path))
        except InputError as cause:
            self._gaps += cause.problems
        return None

    def _is_monotone(self, location: bytes) -> bool:
        try:
            files = self._tree.children(location).files
        except OSError:
            return False  # Listing it again will report the cause.
        return holds_old_monotone(raw.decode("latin-1") for raw in files)


def _with_hint(problems: list[Problem], undecodable: dict[Problem, bytes]) -> list[Problem]:
    raws = [undecodable[each] for each in problems if each in undecodable]
    if not raws or (hint := undecodable_hint(raws)) is None:
        return problems
    return [attrs.evolve(each, hint=hint) if each in undecodable else each for each in problems]


def undecodable_hint(raws: list[bytes]) -> str | None:
    """All the names that cannot be decoded show their charset better than each does alone."""
    from i18npath._evidence import names_hint

    guess = names_hint(raws)
    return guess and _("{guess}; `i18npath fix` can re-encode such names").format(guess=guess)


def _pairs(kind: _Named) -> list[tuple[bytes, str]]:
    return list(zip(*kind, strict=True)) if kind[0] else []


def _chosen(kind: _Named, wanted: list[bool]) -> _Named:
    return list(itertools.compress(kind[0], wanted)), list(itertools.compress(kind[1], wanted))


def twin_names(names: NameConverter, directory: str, raws: list[bytes]) -> Problem:
    texts = [decode_name(names, raw) for raw in sorted(raws)]
    shown = [code_points(text) for text in texts]
    if len(set(texts)) < len(texts):
        shown = [raw.hex(" ").upper() for raw in sorted(raws)]
    return same_internal_name(shown, *(join(directory, text) for text in texts))
