"""One logical tree under real locales, each in a process of its own."""

import os
import unicodedata

import pytest

from i18npath.charsets._charset import registry
from tests.programs import i18npath, needs, run
from tests.trees import read_tree, sha1, write_tree

pytestmark = needs("locale", "iconv")
RULES = b'glob "*.txt"\ntext "true"\n'
# No one word is in all four charsets, so each locale has its own tree, and all have the last.
LOCALES = {
    "de_DE": ("ISO-8859-1", "größe"),
    "ru_RU.koi8r": ("KOI8-R", "ёлка-й"),
    "ja_JP.eucjp": ("EUC-JP", "てすとが"),
    "zh_TW": ("BIG5", "許功蓋"),
}
IN_ALL = "20°÷"


def require(locale):
    if locale.encode() not in run("locale", "-a").stdout.split():
        pytest.skip(f"the locale {locale} is not installed")
    return {"LC_ALL": locale, "LANGUAGE": "en"}


def iconv(text, charset):
    return run("iconv", "-f", "UTF-8", "-t", charset, input=text.encode()).stdout


def expected_id(word):
    content = sha1(f"{word}\n".encode())
    return sha1(f"{sha1(RULES)}  .mt-attrs\n{content}  {word}/{word}.txt\n".encode())


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("locale", LOCALES)
def test_one_tree_has_one_id_and_checks_out_again_everywhere(tmp_path, locale, shared):
    charset, word = LOCALES[locale]
    word = IN_ALL if shared else word
    path, store = f"{word}/{word}.txt", tmp_path / "store.db"
    # The environment, its options, the name as saved and as checked out, and the content.
    forms = {
        "utf8": ({}, [], path.encode(), path.encode(), f"{word}\n".encode()),
        "decomposed": (
            {},
            ["--lineend", "CRLF"],
            unicodedata.normalize("NFD", path).encode(),
            path.encode(),
            f"{word}\r\n".encode(),
        ),
        "legacy": (require(locale), [], *[iconv(path, charset)] * 2, iconv(f"{word}\n", charset)),
    }
    for name, (env, options, saved, restored, content) in forms.items():
        root = write_tree(tmp_path / name, {".mt-attrs": RULES, saved: content})
        assert i18npath("manifest", "--id", root, env=env).stdout.decode().strip() == expected_id(
            word
        )
        if name == "utf8":
            i18npath("commit", root, "--store", store)
        copy = tmp_path / f"{name}-copy"
        i18npath("checkout", expected_id(word), copy, "--store", store, *options, env=env)
        assert read_tree(copy) == {
            ".mt-attrs": RULES,
            restored.decode(errors="surrogateescape"): content,
        }
        i18npath("verify", copy, env={"LC_ALL": "C"})


@pytest.mark.parametrize("variable", ["LC_ALL", "LC_CTYPE", "LANG"])
def test_a_locale_that_is_not_installed_still_gives_its_charset(tmp_path, variable):
    write_tree(tmp_path, {b"\xd1": ""})
    done = i18npath("manifest", tmp_path, env={variable: "xx_XX.KOI8-R"})
    assert done.stdout.decode().endswith("  я\n")


@pytest.mark.parametrize("locale", ["C", "POSIX", ""])
def test_the_c_locale_means_utf8(tmp_path, locale):
    done = i18npath("manifest", write_tree(tmp_path, {"я": ""}), env={"LANG": locale})
    assert done.stdout.decode().endswith("  я\n")


@pytest.mark.parametrize("locale", ["de_DE.utf8", "sv_SE.utf8", "tr_TR.utf8"])
def test_the_order_ignores_lc_collate(tmp_path, locale):
    write_tree(tmp_path, dict.fromkeys(["ä.txt", "a.txt", "Z.txt"], ""))
    manifest = i18npath("manifest", tmp_path, env=require(locale)).stdout.decode()
    assert manifest.split()[1::2] == ["Z.txt", "a.txt", "ä.txt"]


def test_utf8_under_a_latin1_locale_draws_warnings(tmp_path):
    write_tree(tmp_path, {".mt-attrs": RULES, "a.txt": "größe\n", "é": ""})
    assert (
        i18npath("manifest", tmp_path, env=require("de_DE")).stderr.count(b"[looks-like-utf8]") == 2
    )
    # To name the charset settles a name, but a whole text of UTF-8 still speaks against it.
    said = i18npath("manifest", tmp_path, "--charset", "latin1", env=require("de_DE")).stderr
    assert (said.count(b"warning["), said.count(b"warning[wrong-charset]: a.txt")) == (1, 1)


@pytest.mark.parametrize(
    ("locale", "name"), [("zh_TW", b"\xa1\x45\xa2\xcc\xf9\xd6"), ("ja_JP.eucjp", b"\x8f\xa2\xb7")]
)
def test_an_argument_that_python_cannot_round_trip_is_found(tmp_path, locale, name):
    root = write_tree(os.path.join(os.fsencode(tmp_path), name), {"a": ""})
    i18npath("commit", root, env=require(locale))
    i18npath("verify", root, env=require(locale))
    # Python itself cannot put such a directory on its module path.
    inside = i18npath("list", cwd=root, env=require(locale) | {"PYTHONSAFEPATH": "1"})
    assert len(inside.stdout.splitlines()) == 1


def test_output_is_in_the_terminals_charset_and_what_it_lacks_is_escaped(tmp_path):
    write_tree(tmp_path, {"é日?": ""})
    done = i18npath(
        "manifest", tmp_path, "--name-charset", "UTF-8", env=require("de_DE"), check=False
    )
    assert b" \xe9\\u65e5?: " in done.stderr


def test_the_store_is_found_again_under_another_locale(tmp_path):
    root = write_tree(tmp_path / "tree", {"a": ""})
    first = i18npath("commit", root, "--store", tmp_path / "日本.db").stdout
    assert i18npath("commit", root, env=require("de_DE")).stdout == first
    assert i18npath("list", root).stdout.startswith(first.strip())


@pytest.mark.parametrize("locale", ["en_IN", "ru_RU", "fi_FI", "vi_VN", "de_DE@euro", "zh_TW"])
def test_a_bare_locale_name_has_the_charset_that_glibc_gives_it(locale):
    charmap = run("locale", "charmap", env=require(locale)).stdout.decode().strip()
    assert registry()["locales"].get(locale, "UTF-8") == charmap
