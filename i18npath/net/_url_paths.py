"""Between internal paths and the paths of URLs, as a client writes them and as PATH_INFO."""

import re
from collections.abc import Sequence

import attrs

from i18npath.charsets import UTF_8, Charset, lookup_charset
from i18npath.net._escapes import MAX_URL, encode_segment, unescaped
from i18npath.net._position import (
    check_length,
    check_text,
    decoded_at,
    encoded_at,
    misplaced_character,
    refusal,
)
from i18npath.paths import Form, InternalPath, NameConverter, component_problems, internal_path
from i18npath.problems import InputError, _, error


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
    known, start, names = lookup_charset(charset), int(url_path.startswith("/")), []
    for segment in url_path[start:].split("/"):
        names.append(unescaped(segment, known, start))
        start += len(segment) + 1
    return joined_path(names, form)


def joined_path(names: Sequence[str], form: Form) -> InternalPath:
    try:
        for name in names:
            if "/" in name:
                raise InputError(*component_problems(name, name))
        return NameConverter(form=form).to_internal("/".join(names))
    except InputError as cause:
        hint = _("no file in a tree has this path, so treat it as not found")
        raise InputError(*(attrs.evolve(each, hint=hint) for each in cause.problems)) from None


@attrs.frozen
class PathInfoReader:
    """Reads PATH_INFO as one kind of server hands it over. The default suits WSGI and Unix CGI.

    `charset` is the one behind the client's `%xx`, and `server_charset` the one of the
    server's environment variables. `read_as` is the charset by which the server took the octets
    for characters before it recoded them. If it is `None`, `bytes` are the octets themselves,
    and a `str` is their Latin-1 reading, as in WSGI.
    """

    charset: Charset = attrs.field(default=UTF_8, converter=lookup_charset)
    server_charset: Charset = attrs.field(default=UTF_8, converter=lookup_charset, kw_only=True)
    read_as: Charset | None = attrs.field(
        default=None, converter=attrs.converters.optional(lookup_charset), kw_only=True
    )
    form: Form = attrs.field(default=Form.COMPOSED, converter=Form, kw_only=True)

    def octets(self, path_info: bytes | str) -> tuple[bytes, ...]:
        """Return each segment's octets as the client sent them."""
        return tuple(octets for octets, _start in self._located_octets(path_info))

    def segments(self, path_info: bytes | str) -> tuple[str, ...]:
        """Return each segment's text, unchecked: it may be empty, or `..`."""
        return tuple(
            decoded_at(octets, self.charset, start.__add__)
            for octets, start in self._located_octets(path_info)
        )

    def path(self, path_info: bytes | str) -> InternalPath:
        """Return the internal path, or raise `InputError` if it is not a valid one."""
        return joined_path(self.segments(path_info), self.form)

    def _located_octets(self, path_info: bytes | str) -> list[tuple[bytes, int]]:
        check_length(path_info, MAX_URL)
        segments: list[bytes] | list[str]
        if isinstance(path_info, str):
            segments = path_info.split("/")
        elif self.read_as is None:
            segments = path_info.split(self.server_charset.encode("/"))
        else:
            segments = decoded_at(path_info, self.server_charset, int).split("/")
        if segments[0]:
            message = _("PATH_INFO does not begin with a slash")
            hint = _("pass it as the server gave it, and name the server's charset if it is EBCDIC")
            raise refusal(error("invalid-path-info", message, hint), 0)
        read_as = self.read_as or lookup_charset("ISO-8859-1")
        located, start = [], 1
        for segment in segments[1:]:
            octets = encoded_at(segment, read_as, start) if isinstance(segment, str) else segment
            located.append((octets, start))
            start += len(segment) + 1
        return located
