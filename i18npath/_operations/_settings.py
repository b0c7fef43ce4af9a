"""From what a user asked for to the settings in force. A command decides this once, here.

An option wins over what the work tree remembers, and that over the locale and the platform.
An embedder's `Worktree` lays its own arguments over what the tree remembers.
"""

from collections.abc import Sequence

import attrs
from attrs.converters import optional

from i18npath._ids import HASHES
from i18npath._operations._inputs import read_file, with_slashes
from i18npath.attributes import MAX_FILE_BYTES, RuleFile
from i18npath.charsets import Charset, Environment, LineEnd, lookup_charset
from i18npath.paths import Form, NameConverter
from i18npath.pipeline import Settings
from i18npath.problems import InputError, OperationError, Problem, os_problem, strings


def _patterns(patterns: Sequence[str]) -> tuple[str, ...]:
    return strings(patterns, "exclude")


@attrs.frozen(kw_only=True)
class Options:
    """The options that several commands share, under their names. `None` means not given."""

    charset: Charset | None = attrs.field(default=None, converter=optional(lookup_charset))
    name_charset: Charset | None = attrs.field(default=None, converter=optional(lookup_charset))
    lineend: LineEnd | None = None
    form: Form | None = attrs.field(default=None, converter=optional(Form))
    exclude: Sequence[str] | None = attrs.field(default=None, converter=optional(_patterns))
    gitignore: bool | None = None
    only: Sequence[str | bytes] | None = None
    attributes: str | RuleFile | None = None
    text: str | None = attrs.field(default=None, validator=attrs.validators.in_((None, "", "auto")))
    hash: str | None = attrs.field(default=None, validator=attrs.validators.in_((None, *HASHES)))
    strip_components: int = attrs.field(default=0, validator=attrs.validators.ge(0))
    store: str | None = None
    cache: str | None = None
    jobs: int | None = None


def resolve(options: Options, remembered: Settings | None = None) -> Settings:
    environment = _environment(options, remembered.environment if remembered else None)
    known = remembered or Settings(environment)
    settings = known._replace(
        environment=environment,
        form=options.form or known.form,
        exclude=known.exclude if options.exclude is None else options.exclude,
        gitignore=known.gitignore if options.gitignore is None else options.gitignore,
        hash=HASHES[options.hash] if options.hash else known.hash,
        outside=known.outside if options.attributes is None else _rule_file(options.attributes),
        text_auto=known.text_auto if options.text is None else options.text == "auto",
    )
    if options.only is None:
        return settings
    return settings._replace(only=internal_paths(options.only, settings.names))


def _rule_file(name: str | RuleFile) -> RuleFile | None:
    """An empty name clears what a work tree remembers."""
    if isinstance(name, RuleFile):
        return name
    try:
        return RuleFile(name, read_file(name, MAX_FILE_BYTES + 1)) if name else None
    except OSError as cause:
        raise OperationError(os_problem(cause, name)) from None


def internal_paths(listed: Sequence[str | bytes], names: NameConverter) -> frozenset[str]:
    paths, problems = set[str](), list[Problem]()
    for path in with_slashes(listed, names):
        path = path.rstrip("/") if isinstance(path, str) else path.rstrip(b"/")
        try:
            paths.add("" if path in (".", b".") else names.to_internal(path))
        except InputError as cause:
            problems += cause.problems
    if problems:
        raise InputError(*problems)
    return frozenset(paths)


def _environment(options: Options, remembered: Environment | None) -> Environment:
    charset, names = options.charset, options.name_charset
    if remembered is None:
        return Environment.current(charset=charset, name_charset=names, lineend=options.lineend)
    result = attrs.evolve(remembered, lineend=options.lineend or remembered.lineend)
    if charset:
        result = attrs.evolve(result, charset=charset, from_locale=False)
    # A charset for names that was once given by itself is not undone by --charset.
    if charset and not names and remembered.name_charset == remembered.charset:
        names = Environment.current(charset=charset).name_charset
    return attrs.evolve(result, name_charset=names, names_from_locale=False) if names else result
