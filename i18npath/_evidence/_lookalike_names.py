"""Names in a legacy charset whose bytes are valid UTF-8 by chance, as `目录` is in GBK."""

from i18npath._evidence._detection import charset_of_line
from i18npath.charsets import Charset, Utf8Probe


def legacy_reading(raw: bytes, charset: Charset) -> str | None:
    """Return the name's text in `charset`, if that is a likelier name than its text in UTF-8."""
    probe = Utf8Probe(raw)
    if not probe.is_utf8 or probe.rules_out(charset) or charset_of_line(raw, charset) != charset:
        return None
    return charset.decode(raw)
