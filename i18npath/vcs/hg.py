"""convert charsets and line ends, and check that file names are portable

Files are stored as UTF-8 with LF, and checked out as ``.mt-attrs`` or
``.gitattributes`` says. A commit or an incoming changeset is refused if it
brings in a name that fails on one of the target file systems.

Switch it on for one repository with::

  hg --config extensions.i18npath.vcs.hg= i18npath --install

Settings, all optional::

  [i18npath]
  # where names must work; empty turns the check off
  targets = portable
  # for files whose attributes name none; by default, the machine's
  charset = CP1252
  lineend = CRLF
"""

from typing import Any

from mercurial import error, registrar, scmutil

from i18npath.charsets import lookup_charset
from i18npath.problems import _
from i18npath.vcs import _hg
from i18npath.vcs._hg import HgAdapter, Passed, Repo, Ui, aborting, host_text, install
from i18npath.vcs._plugin import refuse
from i18npath.vcs._remedies import not_a_file

__all__: list[str] = []  # Mercurial finds the names below; nothing here is for Python callers.

testedwith = b"7.0 7.2"
minimumhgversion = b"7.0"

cmdtable: dict[bytes, Any] = {}
configtable: dict[bytes, Any] = {}
_declare = registrar.configitem(configtable)
_declare(b"i18npath", b"targets", default=b"portable")
_declare(b"i18npath", b"charset", default=None)
_declare(b"i18npath", b"lineend", default=None)


def uisetup(ui: Ui) -> None:
    _hg.wrap_mercurial()


def reposetup(ui: Ui, repo: Repo) -> None:
    if repo.local():
        _hg.extend(repo)
        _hg.add_hooks(repo.ui)


@registrar.command(cmdtable)(  # type: ignore[untyped-decorator]
    b"i18npath",
    [
        (b"", b"install", False, b"switch the extension on in this repository first"),
        (b"", b"from", b"", b"convert the files from this charset", b"CHARSET"),
        (b"", b"accept", False, b"the files are in their new charset: keep their bytes"),
    ],
    b"[--install] [--from CHARSET | --accept] [FILE]...",
    helpcategory=registrar.command.CATEGORY_WORKING_DIRECTORY,
    inferrepo=True,
)
def _reconvert(ui: Ui, repo: Repo, *patterns: bytes, **options: Passed) -> None:
    """bring working files into the form that their attributes name

    Without options, converts the files whose charset is certain and lists the
    others. Say of those with --from which charset they are still in, or with
    --accept that they are already in the new one. A file that is not named
    exactly is affected only if its rule has changed, and with --from only if
    it was last in that charset.

    Returns 0 on success, 255 if any file was left as it is.
    """
    if options["from"] and options["accept"]:
        raise error.InputError(host_text(_("give only one of --from and --accept")))
    adapter: HgAdapter = repo.i18npath
    with repo.wlock(), aborting():
        charset = lookup_charset(options["from"].decode("latin-1")) if options["from"] else None
        if options["install"]:
            install(repo)
        missing: list[bytes] = []
        match = scmutil.match(repo[None], patterns, badfn=lambda path, _why: missing.append(path))
        paths = {path for path in repo[None].walk(match) if patterns or path in repo[None]}
        refuse((not_a_file(adapter.files.wanted.name(path)) for path in missing), adapter.warn)
        if charset or options["accept"]:
            stated = [path for path in paths if match.exact(path) or adapter.awaits(path, charset)]
            outcome = adapter.sync(stated=dict.fromkeys(stated, charset))
        else:
            outcome = adapter.sync(thorough=True, edits_follow=adapter.is_fresh)
        refuse(adapter.questions(outcome, paths), adapter.warn)
