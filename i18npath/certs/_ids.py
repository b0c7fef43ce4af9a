"""The ids that certs refer to."""

import re

from i18npath.problems import InputError, _, error, visible


def checked_id(text: str) -> str:
    if not re.fullmatch("[0-9A-Fa-f]{40}", text):
        message = _("'{text}' is not an id").format(text=visible(text[:80]))
        raise InputError(error("invalid-id", message, _("give all 40 hex digits")))
    return text.lower()
