import pytest

from i18npath.attributes import RuleFile, near_misses
from tests.attributes.trees import tree

PATHS = [".mt-attrs", "doc/a.txt", "main.c", "src/deep/B.H"]


@pytest.mark.parametrize(
    ("head", "path", "advice"),
    [
        ('file "Doc/A.txt"', "doc/a.txt", "letter case"),
        ('glob "*.h"', "src/deep/B.H", "letter case"),
        ('glob "*.{txt,c}"', "doc/a.txt", 'glob "*.txt" "*.c"?'),
        ('glob "{doc,x}/*.{md, txt}"', "doc/a.txt", '"doc/*.md" "doc/*.txt" "x/*.md" "x/*.txt"?'),
        ('glob "*.(txt|c)"', "doc/a.txt", 'glob "*.txt" "*.c"?'),
        ('glob "*.txt,*.c"', "doc/a.txt", 'glob "*.txt" "*.c"?'),
        ('glob "*.pas; *.c"', "main.c", 'glob "*.pas" "*.c"?'),
        ('glob "*.pas *.c"', "main.c", 'glob "*.pas" "*.c"?'),
        ('glob "*.c "', "main.c", 'glob "*.c"?'),
        (r'glob "doc\\*.txt"', "doc/a.txt", 'glob "doc/*.txt"?'),
        ('glob ".c"', "main.c", 'glob "*.c"?'),
        ('glob "doc"', "doc/a.txt", 'glob "doc/**"?'),
        ('file "src/deep"', "src/deep/B.H", 'glob "src/deep/**"?'),
    ],
)
@pytest.mark.parametrize("unused", [False, True])
def test_near_miss_names_the_file_and_what_to_write(head, path, advice, unused):
    [problem] = near_misses(tree(f'\n{head}\ntext "true"'), PATHS, unused=unused)
    assert (problem.code, problem.paths, problem.line) == ("unmatched-rule", (".mt-attrs",), 2)
    assert problem.message.endswith(path)
    assert advice in problem.hint


def test_rule_that_is_merely_idle_is_reported_only_on_request():
    outside = RuleFile("my.rules", b'file "gone" text "true"')
    attributes = tree('glob "*.c"\n"*.pas" text "true"', "*.png binary", outside=outside)
    attributes.conversion("x")
    assert near_misses(attributes, PATHS) == []
    found = near_misses(attributes, PATHS, unused=True)
    assert [(*each.paths, each.line) for each in found] == [(".mt-attrs", 2), ("my.rules", 1)]


def test_spelling_in_both_cases_is_no_near_miss():
    assert near_misses(tree('glob "*.txt" "*.TXT" text "true"'), PATHS) == []


def test_braces_in_gitattributes_count_from_their_own_directory():
    lines = "*.{txt,c} text\n*.{h,hpp} text\n*.{h,hpp} diff\n"
    attributes = tree(files={"src/.gitattributes": lines})
    attributes.conversion("src/x")
    [problem] = near_misses(attributes, PATHS)
    assert (problem.paths, problem.line) == (("src/.gitattributes",), 2)
    assert problem.hint.endswith("*.h *.hpp")


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        (".mt-attrs.txt", "rename it to .mt-attrs"),
        (".MT-ATTRS", "rename it to .mt-attrs"),
        ("mt-attrs", "rename it to .mt-attrs"),
        (".mt_attr", "rename it to .mt-attrs"),
        ("sub/.mt-attrs", "at the root"),
        ("gitattributes", "rename it to .gitattributes"),
        ("sub/.gitattribute", "rename it to sub/.gitattributes"),
    ],
)
def test_rule_file_that_is_never_read(path, advice):
    [problem] = near_misses(tree(), ["a", path])
    assert (problem.code, problem.paths) == ("stray-rule-file", (path,))
    assert advice in problem.hint


def test_real_rule_files_and_their_namesakes_are_left_alone():
    paths = [".mt-attrs", ".mt-attrs.txt", "a/.gitattributes", "doc/gitattributes.txt", "attrs"]
    assert near_misses(tree(), paths) == []
