import itertools
import random

import pytest

from i18npath.attributes import _automaton
from i18npath.stanzas._syntax import quote
from tests.attributes.trees import places, tree


def matches(pattern, path):
    return bool(tree(f'glob {quote(pattern)} text "true"').explain(path))


@pytest.mark.parametrize(
    ("pattern", "hits", "misses"),
    [
        ("*", ["a", "d/.a"], []),
        ("*.c", ["a.c", ".c", "d/a.b.c"], ["c", "ac", "a.C", "a.c/b", "a.cc"]),
        ("*.", ["a."], ["a", "a.b"]),
        ("*.tar.gz", ["d/a.tar.gz"], ["a.gz", "tar.gz"]),
        ("Makefile", ["Makefile", "d/Makefile"], ["Makefile/a"]),
        ("/a", ["a"], ["d/a"]),
        ("d/a", ["d/a"], ["e/d/a", "a"]),
        ("d/*.c", ["d/a.c"], ["d/e/a.c", "e/d/a.c"]),
        ("d/**", ["d/a", "d/e/a"], ["d", "e/d/a"]),
        ("**/d/a", ["d/a", "e/f/d/a"], ["ed/a"]),
        ("d/**/**/a", ["d/a", "d/e/f/a"], ["d/ea"]),
        ("foo**/bar", ["foo/bar", "foox/bar"], ["foobar", "foo/x/bar"]),
        ("?.txt", ["読.txt", "😀.txt", "e\u0301.txt"], ["読む.txt", ".txt"]),
        ("[ぁ-ん]", ["む"], ["読"]),
        ("/a[!b]c", ["axc"], ["a/c", "abc"]),
        ("\\[a]", ["[a]"], ["a"]),
        ("cafe\u0301/*", ["café/a", "cafe\u0301/a"], ["cafe/a"]),
    ],
)
def test_glob(pattern, hits, misses):
    assert [path for path in hits + misses if matches(pattern, path)] == hits


def test_question_mark_is_one_byte_in_gitattributes():
    assert [each.key for each in tree(git="? one\n??? three").explain("読")] == ["three"]


@pytest.mark.parametrize("pattern", ["[a", "a\\", "[[:nope:]]", "d/", "!a", "./a", ""])
def test_glob_that_can_never_match_draws_a_warning(pattern):
    assert places(tree(f'\nglob {quote(pattern)} text "true"')) == [
        ("unmatchable-pattern", ".mt-attrs", 2)
    ]


def test_globs_that_would_make_a_backtracking_matcher_run_for_ever():
    assert not matches("*a" * 200 + "*b", "a" * 5000)
    assert matches("*a" * 200 + "*b", "a" * 5000 + "b")
    assert not matches("**/a/" * 200 + "b", "a/" * 1000 + "c")


def test_answers_survive_when_remembered_steps_are_dropped(monkeypatch):
    monkeypatch.setattr(_automaton, "_CACHE_BYTES", 5000)
    names = ["".join(letters) for letters in itertools.product("ab", repeat=9)]
    random.Random(0).shuffle(names)
    found = tree(git="d/*a?????? text").conversions("d", names)
    assert [each.lineend is not None for each in found] == [name[-7] == "a" for name in names]
