"""Links inside a zipped office document, in the three styles that were proposed for them."""

import enum
import re

import attrs

from i18npath.charsets import UTF_8
from i18npath.net._escapes import unescaped
from i18npath.net._position import refusal
from i18npath.net._url_paths import encode_path, joined_path
from i18npath.net._url_syntax import Span, split_url
from i18npath.paths import Form, InternalPath, internal_path
from i18npath.problems import InputError, _, error, visible

_OPENING = "package("


class PackageStyle(enum.StrEnum):
    FRAGMENT = "fragment"
    """`#Pictures/a.png`, as in OpenOffice.org 1; `b.png` is beside the package."""
    PACKAGE = "package"
    """`#package( /Pictures/a.png )`; `b.png` is beside the package."""
    RELATIVE = "relative"
    """`Pictures/a.png`, as in OpenDocument; `../b.png` is beside the package."""


@attrs.frozen
class _Inside:
    path: InternalPath
    is_directory: bool = False
    suffix: str = ""


@attrs.frozen
class _Neighbour:
    """A relative link that leaves the package, as seen from the package's directory."""

    url: str


class _Fixed(enum.Enum):
    """Links that no style rewrites."""

    ABSOLUTE = enum.auto()
    ANCHOR = enum.auto()


@attrs.frozen
class PackageLinks:
    """The links of the member `base` of a package that is written in `style`.

    The style must be given, because `a.png` is a member in one and a neighbour in the others.
    `#package(...)` can mean nothing else, and is read in every style.
    """

    style: PackageStyle = attrs.field(default=PackageStyle.RELATIVE, converter=PackageStyle)
    base: InternalPath = attrs.field(default=InternalPath("content.xml"), converter=internal_path)
    form: Form = attrs.field(default=Form.COMPOSED, converter=Form, kw_only=True)

    def resolve(self, url: str) -> InternalPath | None:
        """Return the member or directory that a link names, or `None` if it leaves the package.

        A link to an anchor in the same document gives `base`.
        """
        target = self._target(url)
        if isinstance(target, _Inside):
            return target.path
        return joined_path(self.base.split("/"), self.form) if target is _Fixed.ANCHOR else None

    def link(self, path: str) -> str:
        """Return the link to a member."""
        return self._member_link(_Inside(internal_path(path)))

    def convert(self, url: str, style: PackageStyle) -> str:
        """Rewrite a link so that it names the same thing in another style."""
        other = attrs.evolve(self, style=style)
        target = attrs.evolve(self, form=Form.PRESERVE)._target(url)
        if isinstance(target, _Inside):
            return other._member_link(target)
        if isinstance(target, _Neighbour):
            return other._neighbour_link(target.url)
        if target is _Fixed.ANCHOR and other.style is PackageStyle.FRAGMENT and url[1:]:
            raise _inexpressible(other.style, url)
        return url

    def _target(self, url: str) -> _Inside | _Neighbour | _Fixed:
        parts = split_url(url)
        path, fragment = parts.path, parts.fragment
        if parts.scheme is not None or parts.authority is not None or path.text.startswith("/"):
            return _Fixed.ABSOLUTE
        if path.text and self.style is PackageStyle.RELATIVE:
            return self._walk(self.base.split("/")[:-1], path, url[len(path.text) :])
        if path.text:
            return _Neighbour(url)
        if fragment is None or not fragment.text or parts.query is not None:
            return _Fixed.ANCHOR
        if fragment.text.startswith(_OPENING):
            return self._member(_package_path(fragment))
        return self._member(fragment) if self.style is PackageStyle.FRAGMENT else _Fixed.ANCHOR

    def _member(self, path: Span) -> _Inside:
        if path.text.startswith("/"):
            path = Span(path.text[1:], path.start + 1)
        target = self._walk([], path, "")
        if not isinstance(target, _Inside):
            raise _no_member(path.start)
        return target

    def _walk(self, names: list[str], path: Span, suffix: str) -> _Inside | _Neighbour:
        offset, name = 0, ""
        segments = path.text.split("/")
        for count, segment in enumerate(segments, 1):
            name = unescaped(segment, UTF_8, path.start + offset)
            offset += len(segment) + 1
            if name == ".." and not names:
                return _Neighbour(_relative(path.text[offset:]) + suffix)
            if name == "..":
                names.pop()
            elif name != "." and (name or count < len(segments)):
                names.append(name)
        if not names:
            raise _no_member(path.start)
        return _Inside(joined_path(names, self.form), name in ("", ".", ".."), suffix)

    def _member_link(self, member: _Inside) -> str:
        slash = "/" if member.is_directory else ""
        if self.style is PackageStyle.RELATIVE:
            return self._from_base(member.path) + slash + member.suffix
        if member.suffix:
            raise _inexpressible(self.style, member.suffix)
        path = encode_path(member.path) + slash
        return f"#{path}" if self.style is PackageStyle.FRAGMENT else f"#{_OPENING} /{path} )"

    def _from_base(self, path: str) -> str:
        here, there = self.base.split("/")[:-1], path.split("/")
        shared = 0
        while shared < min(len(here), len(there) - 1) and here[shared] == there[shared]:
            shared += 1
        return "../" * (len(here) - shared) + encode_path("/".join(there[shared:]))

    def _neighbour_link(self, url: str) -> str:
        if self.style is not PackageStyle.RELATIVE:
            return url
        return "../" * (self.base.count("/") + 1) + url.removeprefix("./")


def _relative(path: str) -> str:
    """Keep a path from being read as empty, as absolute or as a scheme."""
    return f"./{path}" if re.match(r"$|/|[^/]*:", path) else path


def _package_path(fragment: Span) -> Span:
    inside = fragment.text.removeprefix(_OPENING).removesuffix(")")
    if inside.startswith("%20"):  # The whole link was escaped, and its padding with it.
        path, skipped = inside[3:].removesuffix("%20"), 3
    else:
        path, skipped = inside.strip(" "), len(inside) - len(inside.lstrip(" "))
    start = fragment.start + len(_OPENING) + skipped
    if not fragment.text.endswith(")"):
        raise _no_member(fragment.start + len(fragment.text))
    if not path.startswith("/"):
        raise _no_member(start)
    return Span(path, start)


def _no_member(offset: int) -> InputError:
    message = _("the link points into the package but names no member")
    hint = _("write it as #package( /dir/file ), #dir/file or dir/file, with a path below the root")
    return refusal(error("invalid-package-url", message, hint), offset)


def _inexpressible(style: PackageStyle, suffix: str) -> InputError:
    message = _("the {style} style cannot hold the anchor or query '{suffix}'")
    hint = _("keep the relative style, or link to a whole member")
    message = message.format(style=style, suffix=visible(suffix))
    return InputError(error("inexpressible-link", message, hint))
