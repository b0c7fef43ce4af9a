"""Every message is translated, with its placeholders, and reaches the user's terminal."""

import re

import pytest

from i18npath.problems._gettext import _
from scripts.update_catalogs import LANGUAGES, catalog_path, read_catalog, source_messages
from tests.programs import i18npath, needs, run
from tests.trees import posix_only, write_tree


def placeholders(text):
    return set(re.findall(r"\{[^{}]*\}|%(?:\(\w+\))?[sr]", text))


def forms(value):
    return [value] if isinstance(value, str) else list(value)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_catalog_is_complete_and_its_placeholders_match(language):
    catalog = read_catalog(language)
    messages = [message for message in catalog if message.id]
    wanted = {tuple(forms(message.id)) for message in source_messages() if message.id}
    assert {tuple(forms(m.id)) for m in messages} == wanted, "run scripts/update_catalogs.py"
    for message in messages:
        translations = forms(message.string)
        assert len(translations) == (catalog.num_plurals if message.pluralizable else 1)
        assert not message.fuzzy, message.id
        for translation in translations:
            assert translation, message.id
            assert placeholders(translation) == placeholders(forms(message.id)[-1]), message.id


@needs("msgfmt")
@pytest.mark.parametrize("language", LANGUAGES)
def test_gnu_gettext_accepts_the_catalog(language, tmp_path):
    run("msgfmt", "--check", "-o", tmp_path / "out.mo", catalog_path(language))


@pytest.mark.parametrize(
    ("variables", "word"),
    [
        ({"LANG": "de_DE.UTF-8"}, "Fehler"),
        ({"LANG": "de_DE.UTF-8", "LC_MESSAGES": "fr_CA"}, "erreur"),
        ({"LC_MESSAGES": "fr_FR", "LC_ALL": "ja_JP.eucjp"}, "エラー"),
        ({"LC_ALL": "ja_JP.UTF-8", "LANGUAGE": "nl:de"}, "Fehler"),
        ({"LANGUAGE": "en:de"}, "error"),
        ({"LANG": "tlh_XX"}, "error"),
    ],
)
def test_the_variables_choose_the_language_in_order(monkeypatch, variables, word):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert _("error") == word


@posix_only
@pytest.mark.parametrize(
    ("locale", "start"),
    [("ja_JP.eucjp", "エラー".encode("euc_jp")), ("de_DE.ISO-8859-1", rb"\u30a8\u30e9\u30fc")],
)
def test_messages_are_in_the_terminals_charset_and_codes_stay_as_they_are(tmp_path, locale, start):
    env = {"LC_ALL": locale, "LANGUAGE": "ja"}
    done = i18npath("manifest", write_tree(tmp_path, {"a?": ""}), env=env, check=False)
    assert done.stderr.startswith(start + b"[forbidden-character]")
    done = i18npath("check", "--json", tmp_path, env=env, check=False)
    assert b'"severity": "error"' in done.stdout
    assert start in i18npath("manifest", "--nonsense", env=env, check=False).stderr
