"""What a work tree remembers in `.i18npath/state`: a line of JSON, then manifests."""

import functools
import os
from typing import IO, Any, NamedTuple

import attrs

from i18npath._disk import read_record, sync_directory, write_atomically
from i18npath._ids import HASHES, SHA1, has_id
from i18npath.attributes import RuleFile
from i18npath.charsets import Environment, LineEnd
from i18npath.manifest import Manifest, with_hash
from i18npath.paths import BOOKKEEPING, STATE_DIRECTORY, Form, exact_text
from i18npath.pipeline import Settings
from i18npath.problems import Problem, _, error, strings
from i18npath.worktree._directory import Directory, own_errors
from i18npath.worktree._state._probe import Behaviour

STATE = f"{STATE_DIRECTORY}/state".encode()


class UnfinishedCheckout(NamedTuple):
    """A checkout that was begun: its manifest's text, and its settings."""

    text: bytes
    settings: Settings


@attrs.define(slots=False, eq=False, repr=False)
class TreeState:
    """`unfinished` lists the checkouts that were interrupted since the base was recorded."""

    settings: Settings
    behaviour: Behaviour
    base_text: bytes | None
    store: str | None
    unfinished: tuple[UnfinishedCheckout, ...] = ()

    @property
    def defaults(self) -> Settings:
        """The settings of the next command: one that finishes a checkout needs no options."""
        return self.unfinished[-1].settings if self.unfinished else self.settings

    @functools.cached_property
    def base(self) -> Manifest | None:
        text = self.base_text
        return None if text is None else with_hash(Manifest.parse(text), self.settings.hash)

    @property
    def base_with_attributes(self) -> Manifest | None:
        """Spare a scan the parsing of a base that has nothing to supply."""
        text = self.base_text or b""
        modes_matter = not (self.behaviour.links and self.behaviour.executable)
        modes = text.count(b'attr "mtn:execute" "') + text.count(b'attr "i18npath:link" "')
        return self.base if text.count(b'attr "') > (0 if modes_matter else modes) else None


def base_text(manifest: Manifest) -> bytes:
    return manifest.dump("basic_io" if manifest.has_metadata else "classic")


def unfinished_checkout(state: TreeState | None) -> list[Problem]:
    if state is None or not state.unfinished:
        return []
    message = _("the checkout of {id} was interrupted, so the tree is partly old, partly new")
    text, settings = state.unfinished[-1]
    message = message.format(id=settings.hash.id_of(text))
    return [error("unfinished-checkout", message, _("run that checkout again to finish it"))]


def load_state(directory: Directory, known: TreeState | None = None) -> TreeState | None:
    """`known` was loaded earlier. Its base's text is shared if that has not changed."""
    with own_errors():
        try:
            with open(directory.path(STATE), "rb") as file:
                readers = dict.fromkeys((1, 2), lambda fields: _parse(fields, file, known))
                shown = os.path.join(directory.shown, os.fsdecode(STATE))
                return read_record(file.readline(), readers, _damaged, path=shown)
        except (FileNotFoundError, NotADirectoryError):
            return None


def has_moved_on(directory: Directory, before: TreeState | None) -> bool:
    """Say whether a commit was made or a checkout begun since `before` was loaded."""
    old, new = (
        state and (state.base_text, state.settings.names, state.unfinished)
        for state in (before, load_state(directory, before))
    )
    return old != new


def save_state(directory: Directory, state: TreeState) -> None:
    import json

    # Version 1 is written wherever it will do, so that release 1.0 can still use the tree.
    in_use = [state.settings, *(each.settings for each in state.unfinished)]
    fields = {
        "version": 2 if any(map(_later_fields, in_use)) else 1,
        "base": None if state.base_text is None else SHA1.id_of(state.base_text),
        # The path's bytes, which the next command may read under another locale.
        "store": state.store and os.fsencode(state.store).decode("utf-8", "surrogateescape"),
        "settings": _settings_fields(state.settings),
        "links": state.behaviour.links,
        "executable": state.behaviour.executable,
        "unfinished": [
            {"id": SHA1.id_of(text), "size": len(text), "settings": _settings_fields(settings)}
            for text, settings in state.unfinished
        ],
    }
    texts = [*(each.text for each in state.unfinished), state.base_text or b""]
    if not os.path.exists(directory.path(STATE)):
        sync_directory(directory.root)  # `.i18npath/` may be new itself.
    write_atomically(
        directory.path(STATE), [f"{json.dumps(fields)}\n".encode(), *texts], durable=True
    )


def _damaged(_reason: str, _line: int | None) -> Problem:
    message = _("the work tree's record of its base and settings is damaged")
    hint = _("delete this file, then give the base with --base and the settings as options")
    return error("damaged-state", message, hint)


def _parse(fields: dict[str, Any], file: IO[bytes], known: TreeState | None) -> TreeState:
    unfinished = tuple(
        UnfinishedCheckout(_text(file, each["id"], each["size"]), _parse_settings(each["settings"]))
        for each in fields["unfinished"]
    )
    store, id, base = fields["store"], fields["base"], known.base_text if known else None
    if id is None or base is None or not has_id(base, id):
        base = None if id is None else _text(file, id, -1)
    return TreeState(
        _parse_settings(fields["settings"]),
        Behaviour(links=bool(fields["links"]), executable=bool(fields["executable"])),
        base,
        None if store is None else exact_text(store.encode("utf-8", "surrogateescape")),
        unfinished,
    )


def _text(file: IO[bytes], id: str, size: int) -> bytes:
    # A damaged size must not decide how much memory is taken.
    left = os.fstat(file.fileno()).st_size - file.tell()
    text = file.read(left if size < 0 else min(size, left))
    if not has_id(text, id):
        raise ValueError
    return text


def _settings_fields(settings: Settings) -> dict[str, object]:
    environment = settings.environment
    return {
        "charset": environment.charset.name,
        "name_charset": environment.name_charset.name,
        "from_locale": environment.from_locale,
        "names_from_locale": environment.names_from_locale,
        "lineend": environment.lineend.name,
        "form": settings.form.value,
        "exclude": list(settings.exclude),
        "gitignore": settings.gitignore,
    } | _later_fields(settings)


def _later_fields(settings: Settings) -> dict[str, object]:
    """Give the settings that came with version 2, where they differ from the default."""
    outside = settings.outside
    fields = {
        "hash": settings.hash != SHA1 and settings.hash.name,
        "outside": outside and {"name": outside.name, "data": outside.data.decode("latin-1")},
        "text_auto": settings.text_auto,
        "bookkeeping": sorted(settings.bookkeeping - BOOKKEEPING),
        "spare_tracked": settings.spare_tracked,
    }
    return {key: value for key, value in fields.items() if value}


def _parse_settings(fields: dict[str, Any]) -> Settings:
    outside = fields.get("outside")
    environment = Environment(
        fields["charset"],
        fields["name_charset"],
        LineEnd[fields["lineend"]],
        windows=os.name == "nt",
        from_locale=bool(fields["from_locale"]),
        names_from_locale=bool(fields["names_from_locale"]),
    )
    return Settings(
        environment,
        Form(fields["form"]),
        strings(fields["exclude"], "exclude"),
        bool(fields["gitignore"]),
        hash=HASHES[fields.get("hash", SHA1.name)],
        outside=RuleFile(str(outside["name"]), outside["data"].encode("latin-1"))
        if outside
        else None,
        text_auto=bool(fields.get("text_auto")),
        bookkeeping=BOOKKEEPING.union(strings(fields.get("bookkeeping", ()), "bookkeeping")),
        spare_tracked=bool(fields.get("spare_tracked")),
    )
