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

from i18npath.problems._gettext import _
from i18npath.vcs import _hg_checks, _hg_wrappers
from i18npath.vcs._hg_state import Repo, State, Ui, aborting, host_text, install
from i18npath.vcs._host_files import Choice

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
    _hg_wrappers.wrap_mercurial()


def reposetup(ui: Ui, repo: Repo) -> None:
    if repo.local():
        _hg_wrappers.extend(repo)
        repo.ui.setconfig(b"hooks", b"pretxncommit.i18npath", _hg_checks.commit, b"i18npath")
        repo.ui.setconfig(b"hooks", b"pretxnchangegroup.i18npath", _hg_checks.incoming, b"i18npath")


def _reconvert(ui: Ui, repo: Repo, *patterns: bytes, **options: bool) -> None:
    """bring working files into the form that their attributes name

    Without options, converts the files whose form is certain and lists the
    others. Say of those with --rewrite that they are still in the old charset,
    or with --reread that they are already in the new one.

    Returns 0 on success, 255 if any file was left as it is.
    """
    if options["rewrite"] and options["reread"]:
        raise error.InputError(host_text(_("give only one of --rewrite and --reread")))
    state: State = repo.i18npath
    with repo.wlock(), aborting():
        if options["install"]:
            install(repo)
        match = scmutil.match(repo[None], patterns)
        paths = repo[None].walk(match) if patterns else None
        choice: Choice | None = (
            "rewrite" if options["rewrite"] else "reread" if options["reread"] else None
        )
        state.require(state.settle(paths, choice), match)


registrar.command(cmdtable)(
    b"i18npath",
    [
        (b"", b"install", False, b"switch the extension on in this repository first"),
        (b"", b"rewrite", False, b"the files are in their old charset: convert them"),
        (b"", b"reread", False, b"the files are in their new charset: keep their bytes"),
    ],
    b"[--install] [--rewrite | --reread] [FILE]...",
    helpcategory=registrar.command.CATEGORY_WORKING_DIRECTORY,
    inferrepo=True,
)(_reconvert)
