"""What a work tree remembers in `.i18npath/state`: a line of JSON, then the base's manifest."""

import functools
import os
from typing import Any

from i18npath.charsets._environment import Environment, LineEnd
from i18npath.manifest._entries import unknown_version
from i18npath.manifest._manifest import Manifest, sha1
from i18npath.paths._bookkeeping import STATE_DIRECTORY
from i18npath.paths._form import Form
from i18npath.pipeline._survey import Settings
from i18npath.problems._errors import OperationError
from i18npath.problems._gettext import _
from i18npath.problems._problem import error, located
from i18npath.worktree._directory import Directory, own_errors, write_atomically
from i18npath.worktree._probe import Behaviour

STATE_VERSION = 1
STATE = f"{STATE_DIRECTORY}/state".encode()


class State:
    """`pending` is the snapshot id of a checkout that has begun to change files, and not ended."""

    def __init__(
        self,
        settings: Settings,
        behaviour: Behaviour,
        base_text: bytes | None,
        store: str | None,
        pending: str | None = None,
    ) -> None:
        self.settings = settings
        self.behaviour = behaviour
        self.base_text = base_text
        self.store = store
        self.pending = pending

    @property
    def base_id(self) -> str | None:
        return None if self.base_text is None else sha1(self.base_text).hexdigest()

    @functools.cached_property
    def base(self) -> Manifest | None:
        return None if self.base_text is None else Manifest.parse(self.base_text)

    @property
    def base_with_attributes(self) -> Manifest | None:
        """Spare a scan the parsing of a base that has nothing to supply."""
        text = self.base_text or b""
        modes_matter = not (self.behaviour.links and self.behaviour.executable)
        modes = text.count(b'attr "mtn:execute" "') + text.count(b'attr "i18npath:link" "')
        return self.base if text.count(b'attr "') > (0 if modes_matter else modes) else None


def base_text(manifest: Manifest) -> bytes:
    return manifest.dump("basic_io" if manifest.has_metadata else "classic")


def load_state(directory: Directory) -> State | None:
    with own_errors():
        try:
            with open(directory.path(STATE), "rb") as file:
                head, rest = file.readline(), file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
    import json

    shown = os.path.join(directory.shown, os.fsdecode(STATE))
    try:
        fields = json.loads(head)
        if fields["version"] == STATE_VERSION:
            return _parse(fields, rest)
    except (ValueError, KeyError, TypeError, RecursionError):
        message = _("the work tree's record of its base and settings is damaged")
        hint = _("delete this file, then give the base with --base and the settings as options")
        raise OperationError(error("damaged-state", message, hint, shown)) from None
    raise OperationError(*located(unknown_version(fields["version"], None).problems, shown))


def save_state(directory: Directory, state: State) -> None:
    import json

    settings, environment = state.settings, state.settings.environment
    fields = {
        "version": STATE_VERSION,
        "base": state.base_id,
        "pending": state.pending,
        "store": state.store,
        "charset": environment.charset.name,
        "name_charset": environment.name_charset.name,
        "from_locale": environment.from_locale,
        "names_from_locale": environment.names_from_locale,
        "lineend": environment.lineend.name,
        "form": settings.form.value,
        "exclude": list(settings.exclude),
        "gitignore": settings.gitignore,
        "links": state.behaviour.links,
        "executable": state.behaviour.executable,
    }
    data = json.dumps(fields).encode() + b"\n" + (state.base_text or b"")
    write_atomically(directory.path(STATE), data, durable=True)


def _parse(fields: dict[str, Any], text: bytes) -> State:
    texts = [fields["charset"], fields["name_charset"], *fields["exclude"]]
    texts += [fields["store"] or "", fields["pending"] or ""]
    if fields["base"] not in (None, sha1(text).hexdigest()):
        raise ValueError
    if not all(isinstance(each, str) for each in texts):
        raise TypeError
    environment = Environment(
        fields["charset"],
        fields["name_charset"],
        LineEnd[fields["lineend"]],
        windows=os.name == "nt",
        from_locale=bool(fields["from_locale"]),
        names_from_locale=bool(fields["names_from_locale"]),
    )
    return State(
        Settings(environment, Form(fields["form"]), fields["exclude"], bool(fields["gitignore"])),
        Behaviour(links=bool(fields["links"]), executable=bool(fields["executable"])),
        None if fields["base"] is None else text,
        fields["store"],
        fields["pending"],
    )
