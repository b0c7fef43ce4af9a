import pytest

from i18npath.attributes import Attribute, Attributes, Glob, RuleFile
from i18npath.charsets import Environment, LineEnd
from i18npath.contents import Conversion, LineRule
from i18npath.contents._conversion import ATTRIBUTES_FILE
from tests.attributes.trees import places, tree

GIT_CRLF = Conversion(None, LineEnd.CRLF, LineRule.GIT, pinned=True)


def test_any_of_the_five_attributes_shuts_out_gitattributes():
    attributes = tree('file "a" charconv "false" file "b" execute "true"', "* eol=crlf")
    assert attributes.conversions("", ["b", "a", "c"]) == [GIT_CRLF, Conversion(), GIT_CRLF]
    assert [each.key for each in attributes.explain("a")] == ["charconv"]
    assert [each.key for each in attributes.explain("b")] == ["eol", "execute"]


def test_given_attributes_win_key_by_key_and_may_be_the_embedders_own():
    given = {"d/a": {"charset": "CP932", "host:owner": "x"}}
    attributes = tree('glob "*" text "true" charset "latin1"', given=given)
    assert attributes.conversion("d/a") == Conversion("CP932", LineEnd.LF)
    assert attributes.conversion("a") == Conversion("latin1", LineEnd.LF)
    assert attributes.explain("d/a") == (
        Attribute("charset", "CP932", None, None),
        Attribute("host:owner", "x", None, None),
        Attribute("text", "true", ".mt-attrs", 1),
    )
    assert attributes.problems == ()


def test_problems_of_given_attributes_name_their_path():
    attributes = tree(given={"a": {"text": "maybe"}, "b": {"charset": "CP932"}})
    assert attributes.conversions("", ["a", "b"]) == [Conversion(), Conversion()]
    assert places(attributes) == [("invalid-attribute", "a", None), ("unused-attribute", "b", None)]


def test_given_value_that_is_not_a_string_is_an_error():
    attributes = tree(given={"a": {"text": None}, "b": {"charset": 437}})
    assert places(attributes) == [("invalid-attribute", path, None) for path in "ab"]


def test_no_attribute_changes_how_the_root_mt_attrs_is_stored():
    attributes = tree(git="* eol=crlf", given={".mt-attrs": {"text": "false"}})
    assert attributes.conversions("", ["a", ".mt-attrs"]) == [GIT_CRLF, ATTRIBUTES_FILE]
    assert attributes.conversion("d/.mt-attrs") == GIT_CRLF
    assert attributes.explain(".mt-attrs") == ()


@pytest.mark.parametrize("charset", ["UTF-16", "CP932"])
def test_converted_gitattributes_has_the_same_rules_on_disk_and_stored(charset):
    mt = f'glob ".gitattributes" text "true" charset "{charset}" lineend "CR"'
    on_disk = tree(mt, "a -text\rソ eol=crlf\r".encode(charset))
    stored = tree(mt, "a -text\nソ eol=crlf\n", internal=True)
    assert on_disk.conversion("ソ") == stored.conversion("ソ") == GIT_CRLF
    assert on_disk.problems == stored.problems == ()


def test_gitattributes_that_cannot_be_converted_is_a_problem_not_an_exception():
    attributes = tree('glob "*" text "true"', b"\ncaf\xe9 text")
    attributes.conversion("a")
    assert places(attributes) == [("undecodable-content", ".gitattributes", 2)]


def test_files_are_read_when_needed_and_once():
    asked = []

    def read(path):
        asked.append(path)
        return b"" if path == "a/.gitattributes" else None

    attributes = Attributes(read, Environment())
    assert asked == []
    for path in ("a/b/c", "a/b/d", "a/e", "f"):
        attributes.conversion(path)
        attributes.explain(path)
    assert asked == [".mt-attrs", ".gitattributes", "a/.gitattributes", "a/b/.gitattributes"]
    assert attributes.files == ("a/.gitattributes",)


def test_equal_conversions_are_one_object():
    mt = "text true a\ncharset utf8 a\ntext TRUE b\ntext false c"
    a, b, c, d, e, f = tree(mt, "d eol=lf\ne crlf=input").conversions("", list("abcdef"))
    assert a is b
    assert c is f
    assert d is e


def test_very_deep_tree():
    directory = "/".join(["d"] * 1500)
    attributes = tree(f'file "{directory}/a" lineconv "true"', "d/**/b eol=crlf")
    expected = [Conversion(None, LineEnd.LF), GIT_CRLF, Conversion()]
    assert attributes.conversions(directory, ["a", "b", "c"]) == expected


def test_copy_of_one_file_in_every_directory_gives_the_nearest_as_the_source():
    attributes = Attributes(lambda p: None if p == ".mt-attrs" else b"*.c eol=crlf", Environment())
    directory = "/".join(["d"] * 1500)
    assert attributes.conversion(f"{directory}/a.c") == GIT_CRLF
    assert [each.source for each in attributes.explain("d/d/a.c")] == ["d/d/.gitattributes"]


@pytest.mark.parametrize(
    "names", [[], ["a.c", "b.c"], ["a.c", "b.h"], ["c", "a.c"], ["a.c", "c"], ["a.c", "a.c.d"]]
)
def test_each_name_in_a_directory_is_judged_by_its_own_extension(names):
    found = tree(git="*.c eol=crlf").conversions("", names)
    assert [each == GIT_CRLF for each in found] == [name.endswith(".c") for name in names]


def test_outside_rules_win_over_the_trees_and_given_ones_over_both():
    outside = RuleFile("my.rules", b'glob "*.txt"\ncharset "CP1251"\nlineend "CR"\ncolour "red"')
    own = 'glob "*"\ntext "true"\ncharset "KOI8-R"'
    attributes = tree(own, outside=outside, given={Glob("a.*"): {"lineend": "CRLF"}})
    assert attributes.conversion("d/a.txt") == Conversion("CP1251", LineEnd.CRLF, pinned=True)
    assert attributes.conversion("b.c") == Conversion("KOI8-R", LineEnd.LF)
    assert [each.source for each in attributes.explain("a.txt")[2:]] == [None, ".mt-attrs"]
    assert attributes.passed_in("a.txt") == {"lineend": "CRLF"}
    assert places(attributes) == [("unknown-attribute", "my.rules", 4)]
    assert attributes.files == (".mt-attrs",)


def test_given_key_is_a_pattern_only_as_a_glob():
    names, text = ["a[1].txt", "a1.txt"], {"text": "true"}
    for key, expected in [("a[1].txt", "a[1].txt"), (Glob("a[1].txt"), "a1.txt")]:
        assert list(filter(tree(given={key: text}).explain, names)) == [expected]
    for pattern in ("a[", "doc/", "!a"):
        assert places(tree(given={Glob(pattern): text})) == [("unmatchable-pattern", None)]


@pytest.mark.parametrize("line", ["", "a -text", "a binary", "a eol=crlf", "a text", "a diff"])
def test_text_auto_is_a_first_line_for_files_whose_line_ends_no_rule_covers(line):
    written = tree(git=line if "eol" in line else f"* text=auto\n{line}")
    assert tree(git=line, text_auto=True).conversion("a") == written.conversion("a")
    assert tree('file "a" text "false"', line, text_auto=True).conversion("a") == Conversion()
