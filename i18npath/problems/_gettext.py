"""Message lookup that follows the environment variables and never calls `setlocale`."""

import functools
import gettext
import os

_CATALOGS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locale")


def _(message: str) -> str:
    return _catalog(_languages()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog(_languages()).ngettext(singular, plural, count)


def _languages() -> str:
    get = os.environ.get
    return get("LANGUAGE") or get("LC_ALL") or get("LC_MESSAGES") or get("LANG") or "C"


@functools.lru_cache(maxsize=8)
def _catalog(languages: str) -> gettext.NullTranslations:
    wanted = []
    for language in languages.split(":"):
        # The source is English and has no catalog, so gettext would pass over it to the next.
        if language.partition(".")[0].partition("_")[0] in ("en", "C", "POSIX"):
            break
        wanted.append(language)
    if not wanted:
        return gettext.NullTranslations()
    return gettext.translation("i18npath", _CATALOGS, wanted, fallback=True)
