"""What goes on assuming a file's old charset after a conversion, and cannot be mended for it."""

import collections
import contextlib
import fnmatch
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from i18npath.charsets import UTF_8, Charset, is_legacy, lookup_charset, supersets
from i18npath.paths import basename
from i18npath.problems import InputError, Problem, _, visible, warning

_SETTINGS_FILES = (
    "*makefile* *.mk *.mak *.am *.ac cmakelists.txt *.cmake meson.build sconstruct *.bazel build "
    "*.bzl *.gn *.pro *proj *.props *.targets pom.xml build.xml *.gradle *.kts *.sbt *.properties "
    "*.prefs doxyfile* *.sh *.bat *.cmd *.ps1 *.yml *.yaml *.toml *.ini *.cfg *.conf *.config "
    "conf.py setup.py settings.json encodings.xml .editorconfig .htaccess .classpath dockerfile "
    "*.php *.phtml *.cgi *.pl *.pm *.asp *.sql *.vim *.eml *.mht *.rtf"
)
_IS_SETTINGS = re.compile("|".join(map(fnmatch.translate, _SETTINGS_FILES.split())))
_OPTION = re.compile(
    rb"(?i)(?:charset|encoding|code_?page|chcp|from-code|iconv +-f|rc(?:\.exe)? +[/-]c"
    rb"|set +names|ansicpg)"
    rb"(?:/[^\s=]{1,200})?[\s\"'=:>(.,\]]{0,8}(?:value=\")?([a-z0-9][-\w]{1,30})"
)
_C_FAMILY = frozenset(("c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "inl"))
_HAS_ESCAPES = _C_FAMILY.union("cgi inc js lua php pl pm rb sh sql".split())
# Without a declaration or a mark, their programs read these in the system's code page.
_READ_AS_ANSI = frozenset("rc rc2 bat cmd vbs reg ini inf hhp hhc hhk".split())
_NEED_A_MARK = frozenset("ps1 psm1 pas dpr nsi".split())
_READ_AS_UTF8 = frozenset("py pyi rb xml svg xsl json toml yml yaml go rs swift".split())


class Recoded(NamedTuple):
    """A file whose bytes change to another charset."""

    path: str
    old: Charset
    new: Charset
    is_declared: bool


def holds_settings(path: str) -> bool:
    return _IS_SETTINGS.match(basename(path).lower()) is not None


def holds_escapes(file: Recoded) -> bool:
    return file.path.rpartition(".")[2].lower() in _HAS_ESCAPES and is_legacy(file.old)


def stale_options(path: str, data: bytes, left: Collection[Charset]) -> Iterator[Problem]:
    """Find the options in a build file or a script that name one of the charsets that are left."""
    family = {each for charset in left for each in (charset, *supersets(charset))}
    line, counted = 1, 0
    for found in _OPTION.finditer(data):
        name = found[1].decode()
        try:
            named = lookup_charset(f"CP{name}" if name.isdigit() else name)
        except InputError:
            continue
        if named != UTF_8 and not family.isdisjoint((named, *supersets(named))):
            line, counted = line + data.count(b"\n", counted, found.start()), found.start()
            message = _("'{option}' names a charset that files are converted from")
            hint = _("if it describes those files, change it by hand")
            option = visible(found[0].decode("utf-8", "replace"))
            yield warning("untrue-setting", message.format(option=option), hint, path, line=line)


def stale_escapes(file: Recoded, data: bytes) -> Iterator[Problem]:
    """Find the backslash in `表\\示`, which protects the byte 0x5C that ends `表` in CP932.

    `data` is the file's old bytes. Afterwards that backslash would escape the next character.
    """
    end = 0
    for found in re.finditer(rb"[\x81-\xfe]\\\\", data):
        start, end = data.rfind(b"\n", end, found.start()) + 1 or end, found.end()
        with contextlib.suppress(InputError):
            char = file.old.decode(data[start : end - 1])[-1]
            if not char.isascii():
                message = _("the backslash after '{char}' may only protect its last byte, 0x5C")
                hint = _("if so, remove each such backslash after you convert")
                line = data.count(b"\n", 0, start) + 1
                message = message.format(char=visible(char))
                yield warning("untrue-setting", message, hint, file.path, line=line)
                return


def misled_programs(files: Iterable[Recoded], paths: Iterable[str]) -> Iterator[Problem]:
    """Warn once for each kind of file whose usual reader will not know the new charset."""
    has_msvc = any(path.lower().endswith((".vcxproj", ".vcproj", ".sln", ".dsp")) for path in paths)
    groups: dict[str, list[str]] = collections.defaultdict(list)
    for path, old, new, is_declared in files:
        suffix = path.rpartition(".")[2].lower()
        if is_declared:
            continue
        if new == UTF_8 and has_msvc and suffix in _C_FAMILY:
            message = _(
                "Visual C++ reads a source without a byte order mark in the system's code page"
            )
            hint = _("compile with /source-charset:utf-8, or convert with --to UTF-8-BOM")
        elif new == UTF_8 and suffix in _READ_AS_ANSI | _NEED_A_MARK:
            message = _("Windows tools read such a file in the system's code page, not as UTF-8")
            hint = _("tell them its charset, or leave it as it is with --exclude")
            if suffix in _NEED_A_MARK:
                hint = _("convert it with --to UTF-8-BOM, or leave it as it is with --exclude")
        elif old == UTF_8 and is_legacy(new) and suffix in _READ_AS_UTF8:
            message = _("programs read such a file as UTF-8, unless it declares its charset")
            hint = _("declare it, or leave the file as it is with --exclude")
        else:
            continue
        groups[f"{message}\n{hint}"].append(path)
    for text, found in groups.items():
        message, hint = text.split("\n")
        if len(found) > 1:
            message = _("{message} ({count} such files)").format(message=message, count=len(found))
        yield warning("untrue-setting", message, hint, found[0])
