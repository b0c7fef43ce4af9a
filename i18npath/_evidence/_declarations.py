"""The places where a file names its own charset."""

import re
from typing import NamedTuple

from i18npath.charsets import Charset, lookup_charset
from i18npath.problems import InputError

_NAME = r"(?P<name>[A-Za-z0-9][-\w.:]{0,38}[A-Za-z0-9])"
_START = r"\A(?:\xef\xbb\xbf|\ufeff)?"
_FIRST_TWO_LINES = _START + r"(?:[^\r\n]{0,300}(?:\r\n?|\n))??"
_LINE = r"(?:" + _START + r"|(?<=[\r\n]))[ \t]{0,80}"


class _Syntax(NamedTuple):
    kind: str
    suffixes: str  # Empty for any file. Elsewhere the same words are a program's data.
    pattern: str


_PAGES = "htm html xhtml shtml hta hhc hhk php phtml asp aspx jsp tpl tmpl erb vue"
_SYNTAXES = (
    _Syntax("coding", "", _FIRST_TWO_LINES + r"[ \t\f]*#[^\r\n]{0,200}?coding[:=][ \t]*" + _NAME),
    _Syntax(
        "coding", "", _FIRST_TWO_LINES + r"[^\r\n]{0,200}?-\*-[^\r\n]{0,200}?coding: *" + _NAME
    ),
    _Syntax("xml", "", _START + r"\s{0,80}<\?xml\s[^>]{0,200}?encoding\s*=\s*[\"']" + _NAME),
    _Syntax("html", _PAGES, r"(?i)<meta\s[^<>]{0,300}?\bcharset\s*=\s*[\"']?" + _NAME),
    _Syntax("css", "css scss less", _START + r"@charset [\"']" + _NAME),
    _Syntax("code_page", "", _LINE + r"#[ \t]*pragma[ \t]+code_page[ \t]*\([ \t]*" + _NAME),
    _Syntax("gettext", "po pot", _LINE + r"\"Content-Type: text/plain; charset=" + _NAME),
    _Syntax("jsp", "jsp jspf tag", r"<%@[^%]{0,300}?\bpageEncoding\s*=\s*[\"']" + _NAME),
    _Syntax("latex", "tex sty cls", _LINE + r"\\usepackage\[" + _NAME + r"\]\{inputenc\}"),
    _Syntax("pod", "pl pm pod", _LINE + r"=encoding[ \t]+" + _NAME),
    _Syntax("vim", "", r"(?<=\s)vim?:[^\r\n]{0,200}?\b(?:fenc|fileencoding)=" + _NAME),
)
# A pattern that starts with a look-behind is slow, so it runs only if its word is there.
_WORDS = {"code_page": "code_page", "vim": "enc", "latex": "inputenc", "pod": "=encoding"}
_UTF_8_NAMES = {"code_page": "65001", "latex": "utf8", "coding": "utf-8", "vim": "utf-8"}
_EMACS_LINE_END = re.compile(r"-(?:unix|dos|mac)$")


class Declaration(NamedTuple):
    """A charset's name as a file spells it. `data[start:end]` is the name, and nothing more."""

    kind: str
    name: str
    start: int
    end: int
    line: int

    @property
    def charset(self) -> Charset | None:
        """The charset that is meant, or `None` if the name is unknown."""
        name = self.name
        if name.isdigit():
            name = "UTF-8" if name == _UTF_8_NAMES["code_page"] else f"CP{name}"
        try:
            return lookup_charset(name)
        except InputError:
            return None

    def spelling(self, charset: Charset) -> str | None:
        """Name `charset` as this kind of declaration would, or return `None` if it cannot."""
        name = re.sub("-BOM$", "", charset.name)
        if name == "UTF-8":
            return _UTF_8_NAMES.get(self.kind, name)
        if self.kind == "code_page":
            page = re.fullmatch(r"(?:CP|IBM)(\d+)", name)
            return page[1] if page else {"GBK": "936", "Shift_JIS": "932"}.get(name)
        if self.kind in ("xml", "html", "css"):
            # Browsers and XML parsers know these by other names.
            known = {"CP932": "Shift_JIS", "CP949": "EUC-KR", "CP950": "Big5"}
            return known.get(name) or re.sub(r"^CP(?=125\d|874)", "windows-", name)
        if self.kind == "latex":
            latin = {"ISO-8859-1": "latin1", "ISO-8859-2": "latin2", "ISO-8859-15": "latin9"}
            return name.lower() if re.fullmatch(r"CP125\d|KOI8-[RU]", name) else latin.get(name)
        return name


def declarations(data: bytes | str, path: str = "") -> list[Declaration]:
    """Find the declarations in a file, or in its start, in order.

    Spans count bytes in `bytes` and characters in `str`; decode UTF-16 first. Without a `path`,
    the syntax of every kind of file counts.
    """
    text = data if isinstance(data, str) else data.decode("latin-1")
    suffix = path.rpartition(".")[2].lower()
    found = {}
    for kind, suffixes, pattern in _SYNTAXES:
        if (path and suffixes and suffix not in suffixes.split()) or _WORDS.get(
            kind, ""
        ) not in text:
            continue
        if pattern.startswith(_START):
            matches = [first] if (first := re.match(pattern, text, re.ASCII)) else []
        else:
            matches = list(re.finditer(pattern, text, re.ASCII))
        line, counted = 1, 0
        for match in matches:
            name, start = _EMACS_LINE_END.sub("", match["name"]), match.start("name")
            if kind == "vim":
                name = name.partition(":")[0]
            line += text.count("\n", counted, start) or text.count("\r", counted, start)
            counted = start
            if (kind, name) not in (("gettext", "CHARSET"), ("code_page", "DEFAULT")):
                found[start] = Declaration(kind, name, start, start + len(name), line)
    return [found[start] for start in sorted(found)]
