"""The name pipeline: decode, separators, composed form, restrictions; and back."""

import itertools
import re
import unicodedata

import attrs

from i18npath.charsets import UTF_8, Environment, codec_of, is_legacy, is_utf8
from i18npath.paths._form import Form, composed
from i18npath.paths._restrictions import (
    InternalPath,
    absolute_path,
    all_allowed,
    internal_path,
    join,
    limit_problem,
)
from i18npath.problems import InputError, Problem, Report, _, as_warning, error, warning


@attrs.frozen
class NameConverter:
    """Converts relative paths between an environment's spelling and the internal form."""

    environment: Environment = attrs.field(factory=Environment)
    form: Form = attrs.field(default=Form.COMPOSED, converter=Form)

    def to_internal(self, path: bytes | str, report: Report | None = None) -> InternalPath:
        """Convert a path, or raise `InputError`. A `str` is taken as already decoded."""
        if not isinstance(path, str | bytes):
            raise TypeError("path takes str or bytes; for a Path, pass its as_posix()")
        # Decoding comes first: 0x5C is a trail byte in CP932, Big5 and GBK.
        text = path if isinstance(path, str) else decode_name(self, path)
        result = internal_path(in_form(self, slashed(self, text)))
        if report is not None and isinstance(path, bytes):
            warn_of_legacy_name(self, path, result, report)
        return result

    def to_external(self, path: str) -> bytes:
        """Spell an internal path in the environment's charset and separators."""
        text: str = internal_path(path)
        return encode_name(
            self, text.replace("/", "\\") if self.environment.windows else text, path
        )


def slashed(names: NameConverter, text: str) -> str:
    """Return a relative path with `/` as its separator."""
    windows = names.environment.windows
    if text.startswith("/") or (windows and re.match(r"[A-Za-z]:|\\", text)):
        raise InputError(absolute_path(text))
    text = text.replace("\\", "/") if windows else text
    if problem := limit_problem(text):
        raise InputError(problem)
    return text


def in_form(names: NameConverter, text: str) -> str:
    return composed(text) if names.form is Form.COMPOSED else text


def decode_name(names: NameConverter, raw: bytes, directory: str = "") -> str:
    charset = names.environment.name_charset
    try:
        return charset.decode(raw)
    except InputError as cause:
        hint = _("name its charset with --name-charset; `i18npath fix` can re-encode such names")
        shown = raw.decode("utf-8" if charset == UTF_8 else "ascii", "surrogateescape")
        found = cause.problems[0]
        path = join(directory, shown)
        raise InputError(
            error("undecodable-name", found.message, hint, path, offset=found.offset)
        ) from None


def best_reading(names: NameConverter, raw: bytes) -> str:
    """Return one name's internal form or, where it has none, something to show for it."""
    try:
        return in_form(names, decode_name(names, raw))
    except InputError as cause:
        return cause.problems[0].paths[0]


def encode_name(names: NameConverter, text: str, path: str) -> bytes:
    """Encode `text`, or an equivalent spelling of it; `path` is the place to report."""
    charset = names.environment.name_charset
    if charset == UTF_8 or (text.isascii() and codec_of(charset).extends_ascii):
        return text.encode()
    try:
        return charset.encode(text)
    except InputError as cause:
        message = cause.problems[0].message
    if names.form is Form.COMPOSED:
        respelled = "".join(_encodable_spelling(names, char) for char in text)
        if composed(respelled) == text and _is_encodable(names, respelled):
            return charset.encode(respelled)
    hint = _("use a locale or --name-charset that has it, such as UTF-8")
    raise InputError(error("unencodable-name", message, hint, path))


def quick_names(names: NameConverter, raws: list[bytes]) -> list[str] | None:
    """Convert a directory's names at once, or return `None` if any needs a closer look."""
    charset = names.environment.name_charset
    joined = b"/".join(raws)
    if charset.name != UTF_8.name and not (joined.isascii() and codec_of(charset).extends_ascii):
        return None
    try:
        text = joined.decode()
    except UnicodeDecodeError:
        return None
    result = text.split("/")
    is_plain = len(result) == len(raws) and all_allowed(result) and in_form(names, text) is text
    return result if is_plain else None


def warn_of_legacy_name(
    names: NameConverter, raw: bytes, text: str, report: Report, path: str | None = None
) -> None:
    """Warn if `raw`, which was read as `text`, may have been misread or would not come back."""
    charset, path = names.environment.name_charset, path or text
    if not is_legacy(charset) or (raw.isascii() and codec_of(charset).extends_ascii):
        return
    if problem := misread_by_locale(names.environment, raw, path):
        report(as_warning(problem))
    try:
        written = encode_name(names, text, path)
    except InputError:
        written = b""
    if written.replace(b"\\", b"/") != raw.replace(b"\\", b"/"):
        message = _("checkout will not restore this name's bytes ({found}) in {charset}")
        hint = _("the name's text is kept; rename the file if other programs need the bytes")
        message = message.format(found=raw.hex(" ").upper(), charset=charset.name)
        report(warning("unrestorable-name", message, hint, path))


def misread_by_locale(environment: Environment, raw: bytes, path: str) -> Problem | None:
    charset = environment.name_charset
    if not (environment.names_from_locale and is_legacy(charset) and is_utf8(raw)):
        return None
    message = _("the name was read as {charset}, which came from a locale, but looks like UTF-8")
    hint = _("say which it is with --name-charset")
    return error("looks-like-utf8", message.format(charset=charset.name), hint, path)


def _encodable_spelling(names: NameConverter, char: str) -> str:
    """Leave some of a letter's marks uncomposed, as CP1258 must for most of Vietnamese."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    for count in reversed(range(len(marks) + 1)):
        for order in itertools.permutations(marks):
            spelling = composed(base + "".join(order[:count])) + "".join(order[count:])
            if composed(spelling) == char and _is_encodable(names, spelling):
                return spelling
    return char


def _is_encodable(names: NameConverter, text: str) -> bool:
    try:
        names.environment.name_charset.encode(text)
    except InputError:
        return False
    return True
