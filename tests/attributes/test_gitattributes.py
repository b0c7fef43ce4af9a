"""What git does not tell: agreement with it is tested in tests/compat."""

import pytest

from i18npath.charsets import Environment, LineEnd
from i18npath.contents import Conversion, LineRule
from tests.attributes.trees import places, tree


@pytest.mark.parametrize(
    ("data", "code", "words"),
    [
        ("* text".encode("utf-16"), "ignored-by-git", "UTF-16"),
        ("* text".encode("utf-16-be"), "ignored-by-git", "UTF-16"),
        ("b text\rc text\r", "ignored-by-git", "one line"),
        ("abc\0 text", "ignored-by-git", "NUL"),
        ("* text=true", "ignored-by-git", "text=true"),
        ("* eol=CRLF", "ignored-by-git", "lower case"),
        ("* Text", "ignored-by-git", "lower case"),
        ("* text # why", "ignored-by-git", "comment"),
        ("!b text", "ignored-by-git", "negated"),
        ("* text".ljust(2048), "ignored-by-git", "2048"),
        ("a/ text", "unmatchable-pattern", "a/**"),
        ("[a text", "unmatchable-pattern", "close each ["),
        (b"caf\xe9 text", "unmatchable-pattern", "UTF-8"),
        ("a**/b text", "ambiguous-pattern", "2.52"),
        ("* working-tree-encoding", "invalid-attribute", "name a charset"),
        ("* working-tree-encoding=CP9322", "unknown-charset", "CP932"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_rule_that_has_no_effect_is_reported_with_the_cause(data, code, words):
    attributes = tree(git=data)
    assert attributes.conversion("a") == Conversion()
    assert places(attributes) == [(code, ".gitattributes", 1)]
    assert words in str(attributes.problems[0])


def test_macro_below_the_root_is_ignored_with_a_warning():
    attributes = tree(files={"d/.gitattributes": "[attr]m text\n* m"})
    assert attributes.conversion("d/a") == Conversion()
    assert places(attributes) == [("ignored-by-git", "d/.gitattributes", 1)]


def test_long_chain_of_macros_does_not_recurse():
    chain = "".join(f"[attr]m{n} m{n + 1}\n" for n in range(3000))
    assert tree(git=chain + "[attr]m3000 text\n* m0").conversion("a").lineend is LineEnd.LF


def test_rules_that_concern_no_file_or_only_git_are_quiet():
    attributes = tree(
        git="vendor/ export-ignore\n*.psd filter=lfs\n*.x working-tree-encoding=nope\n"
        "* diff=c -ident filter=i18npath -working-tree-encoding\n"
    )
    assert attributes.conversion("a") == Conversion()
    assert attributes.problems == ()


@pytest.mark.parametrize("names", [["a.c", "b.psd"], ["b.psd", "a.c"], ["a.c"]])
def test_filter_and_ident_draw_one_warning(names):
    attributes = tree(git="*.c ident\n*.psd filter=lfs -text\n")
    assert {attributes.conversion(name) for name in names} == {Conversion()}
    assert places(attributes) == [("filter-not-run", ".gitattributes", 1)]


def test_text_takes_the_platforms_line_end_but_never_the_locales_charset():
    environment = Environment("KOI8-R", lineend=LineEnd.CRLF, from_locale=True)
    conversion = tree(git="* text=auto", environment=environment).conversion("a")
    assert conversion == Conversion(None, LineEnd.CRLF, LineRule.GIT_AUTO)


def test_decomposed_directory_is_read_as_spelled_and_matched_composed():
    attributes = tree(git="é/* text", files={"e\u0301/.gitattributes": "a\u0308 eol=crlf"})
    assert [each.key for each in attributes.explain("e\u0301/ä")] == ["eol", "text"]


def test_file_whose_rules_would_change_on_being_stored_is_an_error():
    rules = "* working-tree-encoding=ISO-8859-1\n"
    for extra, expected in [
        ("# é\n", []),
        ("é text\n", [("unstable-attributes", ".gitattributes", None)]),
        ("é text\n.gitattributes !working-tree-encoding\n", []),
    ]:
        attributes = tree(git=rules + extra)
        attributes.conversion("a")
        assert places(attributes) == expected
