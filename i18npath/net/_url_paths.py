"""Between internal paths and the paths of URLs."""

import re
from collections.abc import Sequence

import attrs

from i18npath.charsets import Charset, lookup_charset
from i18npath.net._escapes import MAX_URL, encode_segment, unescaped
from i18npath.net._position import check_text, misplaced_character
from i18npath.paths import Form, InternalPath, NameConverter, component_problems, internal_path
from i18npath.problems import InputError, _


def encode_path(path: str, charset: str | Charset = "UTF-8") -> str:
    """Return an internal path as a relative URL. Every `%`, `#` and space in it is escaped."""
    return "/".join(encode_segment(name, charset) for name in internal_path(path).split("/"))


def decode_path(
    url_path: str, charset: str | Charset = "UTF-8", *, form: Form = Form.COMPOSED
) -> InternalPath:
    """Return the internal path that a URL's path names, with or without its leading slash.

    Anything that is not a valid internal path is refused: `..`, `%2F`, a doubled slash.
    """
    check_text(url_path, MAX_URL)
    if found := re.search("[?#]", url_path):
        raise misplaced_character(found[0], found.start())
    path = url_path.removeprefix("/")
    start = len(url_path) - len(path)
    return joined_path(decoded_segments(path, lookup_charset(charset), start), form)


def decoded_segments(path: str, charset: Charset, start: int) -> list[str]:
    names = []
    for segment in path.split("/"):
        names.append(unescaped(segment, charset, start))
        start += len(segment) + 1
    return names


def joined_path(names: Sequence[str], form: Form) -> InternalPath:
    try:
        for name in names:
            if "/" in name:
                raise InputError(*component_problems(name, name))
        return NameConverter(form=form).to_internal("/".join(names))
    except InputError as cause:
        hint = _("no file in a tree has this path, so treat it as not found")
        raise InputError(*(attrs.evolve(each, hint=hint) for each in cause.problems)) from None
