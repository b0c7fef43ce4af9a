"""Works out which form a file's bytes are in, when its record and its rule may disagree.

Unlike git's filter (`_git._judging`), these hosts have a ledger that names each file's last form.
That leaves one suspect, so the bytes are compared with the stored ones and no words are weighed.
"""

from collections.abc import Callable

from i18npath.charsets import LineEnd
from i18npath.contents import NO_CONVERSION, Conversion, is_recoded, looks_internal
from i18npath.problems import InputError


def form_of(
    data: bytes, written: Conversion, wanted: Conversion, stored: Callable[[], bytes | None]
) -> Conversion | None:
    """Return the form to read `data` in, or None if only the user can know.

    The file was last known to be in the form `written`, and its rule now says `wanted`.
    `stored` gives the content that the host has for it.
    """
    if written.charset == wanted.charset:
        if not looks_internal([data], wanted):
            return wanted if wanted.lineend else written
        if data == stored():  # The host wrote it without asking us.
            return NO_CONVERSION
        return wanted if reading(data, wanted) == stored() else None
    new = reading(data, wanted)
    if new is not None and data != new == stored():
        return wanted
    if is_recoded(written):
        old = reading(data, written)
        if old is not None and old in (new, stored()):
            return written
        return NO_CONVERSION if data == stored() else None
    if not is_recoded(wanted):
        return wanted if wanted.lineend else written
    if _could_be_internal(data, wanted):
        return written if written.lineend else Conversion(None, wanted.lineend and LineEnd.LF)
    # A legacy file is getting its first rule. But if its history is UTF-8, it may be half of each.
    history = stored() or b""
    return wanted if history.isascii() or not _could_be_internal(history, wanted) else None


def reading(data: bytes, form: Conversion) -> bytes | None:
    try:
        return b"".join(form.to_internal([data]))
    except InputError:
        return None


def _could_be_internal(data: bytes, form: Conversion) -> bool:
    """Wider than `looks_internal`: ASCII counts too, whatever `form` would make of it."""
    if form.charset and form.charset.name.startswith(("UTF-16", "UTF-32")) and b"\0" in data:
        return False
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
