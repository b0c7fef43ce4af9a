"""The one question that every host asks about a file's charset, and its two answers."""

from collections.abc import Sequence
from typing import NamedTuple

from i18npath.charsets import Charset
from i18npath.contents import Conversion, charset_of
from i18npath.problems import Problem, _, error, warning


class Remedies(NamedTuple):
    """How a host's user says "convert it from {charset}", "it is as its rule says",
    "apply the rules" and "switch conversion on".
    """

    convert: str
    accept: str
    sync: str
    install: str


GIT = Remedies(
    "i18npath git sync --from {charset} FILE",
    "i18npath git sync --accept FILE",
    "i18npath git sync",
    "i18npath git install",
)
MERCURIAL = Remedies(
    "hg i18npath --from {charset} FILE",
    "hg i18npath --accept FILE",
    "hg i18npath",
    "hg i18npath --install",
)
DULWICH = Remedies(
    'convert_from(repo, "{charset}", [FILE])',
    "accept(repo, [FILE])",
    "enable(repo)",
    "enable(repo)",
)


def unsure(suspects: Sequence[Charset], own: Conversion, remedies: Remedies) -> Problem:
    name = charset_of(own).name
    message = _("the file should be in {own}, but may have been written in {found}")
    message = message.format(own=name, found=", ".join(charset.name for charset in suspects))
    hint = _("convert it with `{convert}`, or if it is in {own} already, run `{accept}`")
    convert = remedies.convert.format(charset=suspects[0].name)
    hint = hint.format(own=name, convert=convert, accept=remedies.accept)
    return error("written-under-other-rules", message, hint)


def already_converted(own: Conversion) -> Problem:
    message = _("the file is in {own} already, and was left as it is")
    hint = _("if its text is wrong all the same, correct it with an editor or iconv")
    return warning("already-converted", message.format(own=charset_of(own).name), hint)


def not_a_file(name: str) -> Problem:
    message = _("this is not a regular file of the work tree")
    return error("not-a-file", message, _("check the path, then run this again"), name)
