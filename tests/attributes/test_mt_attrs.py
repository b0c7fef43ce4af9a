import pytest

from i18npath.attributes import Attribute, _mt_attrs, _rules
from i18npath.attributes._mt_rules import MtRules
from i18npath.charsets import Environment, LineEnd
from i18npath.contents import Conversion
from i18npath.problems import Severity
from tests.attributes.trees import places, tree

LF, CRLF, NEL = LineEnd.LF, LineEnd.CRLF, LineEnd.NEL
STANZAS = 'glob "*.txt"\ntext "true"\n\n   file "doc/読 む.txt"\ncharset "CP932"\nlineend "CRLF"\n'
OLD_LINES = "text true *.txt\ncharset CP932 doc/読 む.txt\nlineend CRLF doc/読 む.txt\n"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", Conversion()),
        ('text "true"', Conversion("KOI8-R", CRLF, from_locale=True)),
        ('text "True" lineend "lf"', Conversion("KOI8-R", LF, pinned=True, from_locale=True)),
        ('charconv "true" charset "latin1"', Conversion("ISO-8859-1")),
        ('charconv "true" charset "windows-31j"', Conversion("CP932")),
        ('lineconv "true"', Conversion(None, CRLF)),
        ('charconv "false" text "true" charset "CP932"', Conversion(None, CRLF)),
        ('text "true" lineconv "false" charset "CP932" lineend "CR"', Conversion("CP932")),
        ('text "false" lineconv "true"', Conversion(None, CRLF)),
        ('text "true" charset "IBM037"', Conversion("IBM037", NEL)),
        ('text "true" charset "IBM037" lineend "LF"', Conversion("IBM037", LF, pinned=True)),
        ('text "true" charset "IBM037" lineend "NEL"', Conversion("IBM037", NEL, pinned=True)),
        ('execute "true" manual_merge "true"', Conversion()),
    ],
)
def test_attributes_come_to_one_conversion(settings, expected):
    environment = Environment("KOI8-R", lineend=CRLF, from_locale=True)
    attributes = tree(f'file "a" {settings}', environment=environment)
    assert attributes.conversion("a") == expected
    assert attributes.problems == ()


@pytest.mark.parametrize("text", [STANZAS, OLD_LINES], ids=["stanzas", "old"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \t\n\n", '\n # a "remark\n'])
def test_file_means_the_same_however_it_was_saved(text, codec, end):
    attributes = tree((end + text.replace("\n", end)).encode(codec))
    assert attributes.conversions("doc", ["読 む.txt", "a.txt", "a.png"]) == [
        Conversion("CP932", CRLF, pinned=True),
        Conversion("UTF-8", LF),
        Conversion(),
    ]
    assert attributes.problems == ()


def test_later_stanza_wins_key_by_key_even_over_an_exact_path():
    attributes = tree('file "a"\ntext "true"\nlineend "CR"\n\nglob "*"\nlineend "CRLF"\n')
    assert attributes.explain("a") == (
        Attribute("lineend", "CRLF", ".mt-attrs", 6),
        Attribute("text", "true", ".mt-attrs", 2),
    )


@pytest.mark.parametrize("text", ['format_version "1" file "[a]" text "true"', "text true [a]"])
def test_exact_path_starts_at_the_root_and_has_no_wildcards(text):
    attributes = tree(text)
    assert [path for path in ("[a]", "a", "d/[a]") if attributes.explain(path)] == ["[a]"]


@pytest.mark.parametrize(
    ("text", "code", "severity", "line", "words"),
    [
        ('file "a"\ncharest "CP932"', "unknown-attribute", "warning", 2, "mean charset"),
        ('file "a"\nTEXT "true"', "unknown-attribute", "warning", 2, "mean text"),
        ('file "a"\ncharset "CP932"', "unused-attribute", "warning", 2, "charconv"),
        ('file "a"\nlineend "CR"\ncharconv "true"', "unused-attribute", "warning", 2, "lineconv"),
        ('file "*.txt"\ntext "true"', "unmatchable-pattern", "warning", 1, "glob"),
        ("text true doc\\a", "unmatchable-pattern", "warning", 1, "with /"),
        ('file "a"\ntext "maybe"', "invalid-attribute", "error", 2, "true, false"),
        ('file "unused"\nlineend "dos"', "invalid-attribute", "error", 2, "CRLF"),
        ('file "a"\ntext "true"\nlineend "NEL"', "invalid-attribute", "error", 3, "EBCDIC"),
        ('file "a"\ncharset "CP9322"', "unknown-charset", "error", 2, "CP932"),
        ('file "a"\ntext true', "bad-syntax", "error", 2, "one value"),
        ('text "true"\nfile "a"', "bad-syntax", "error", 1, "before any file"),
        ('#\n\nglob *.txt\ntext "true"', "bad-syntax", "error", 3, "quotes"),
        ("*.txt text eol=crlf", "bad-syntax", "error", 1, "key value path"),
        ('text true a\nfile "b c"', "bad-syntax", "error", 2, "throughout"),
        (b'\nfile "caf\xe9"', "undecodable-text", "error", 2, "UTF-8"),
    ],
)
def test_mistake_is_reported_with_its_line_and_remedy(text, code, severity, line, words):
    attributes = tree(text)
    attributes.conversion("a")
    assert places(attributes) == [(code, ".mt-attrs", line)]
    assert attributes.problems[0].severity is Severity(severity)
    assert words in str(attributes.problems[0])


def test_all_bad_values_are_reported_in_one_run():
    attributes = tree("text maybe a\ncharset nope b\nlineend dos c\n")
    assert [problem.line for problem in attributes.problems] == [1, 2, 3]


@pytest.mark.parametrize(
    "make",
    [
        lambda: " " * (_rules.MAX_FILE_BYTES + 1),
        lambda: f'glob "{"?" * (_rules.MAX_PATTERN_LENGTH + 1)}"',
        lambda: f'glob "{"?" * 1000}"' * (_rules.MAX_GLOB_CHARACTERS // 1000 + 1),
        lambda: "text maybe a\n" * (_mt_attrs.MAX_ERRORS + 1),
    ],
)
def test_file_beyond_a_limit_is_refused(make):
    assert "limit-exceeded" in [problem.code for problem in tree(make()).problems]


def test_adapters_can_list_the_stanzas_and_ask_them_alone():
    rules = MtRules(STANZAS.encode() + b'file "run" execute "true"', Environment())
    listed = [(rule.pattern, rule.exact) for rule in rules.stanzas]
    assert listed == [("*.txt", False), ("doc/読 む.txt", True), ("run", True)]
    assert rules.conversion("a.txt") == Conversion("UTF-8", LF)
    assert rules.conversion("run") is None


def test_stanza_takes_several_strings_and_reports_each_on_its_own_line():
    text = (
        'file "a" "b"\n# and\n  "c" "/d"\ntext "true"\ncharset "?!"\nglob "*.x"\n"*.y" text "true"'
    )
    attributes = tree(text)
    names = ["a", "b", "c", "d", "e.x", "e.y"]
    assert [name for name in names if attributes.explain(name)] == ["a", "b", "c", "e.x", "e.y"]
    assert sorted(places(attributes)) == [
        ("unknown-charset", ".mt-attrs", 5),
        ("unmatchable-pattern", ".mt-attrs", 3),
    ]
