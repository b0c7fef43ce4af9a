from i18npath.attributes._ignore import Ignores
from tests.attributes.trees import places


def test_gitignore_is_not_read_unless_asked():
    asked = []
    assert Ignores(asked.append, exclude=["*.o"]).keep("d", ["a.o", "a.c"], False) == [False, True]
    assert Ignores(asked.append).keep("", ["a.o"], False) == [True]
    assert asked == []


def test_names_that_are_not_internal_paths_can_be_excluded():
    ignores = Ignores({}.get, exclude=["caf\udce9", "Icon?", "*:*", "what\\?", "na?ve"])
    names = ["caf\udce9", "Icon\r", "a:b", "what?", "na\udcefve", "naïve", "nai\u0308ve", "whats"]
    assert ignores.keep("\udcff", names, False) == [False] * 7 + [True]


def test_gitignore_matches_names_that_are_not_unicode():
    ignores = Ignores({".gitignore": b"caf?\nx*\nIcon[\r]\n"}.get, gitignore=True)
    assert ignores.keep("", ["caf\udce9", "x\ud800", "Icon\r", "café"], False) == [False] * 3 + [
        True
    ]
    assert ignores.problems == ()


def test_explain_names_the_pattern_that_drops_a_parent():
    files = {"d/.gitignore": b"\nbuild/\n"}
    ignores = Ignores(files.get, exclude=["*.o"], gitignore=True)
    assert ignores.explain("d/build/a", False) == ("build/", "d/.gitignore", 2)
    assert ignores.explain("d/a.o", False) == ("*.o", None, None)
    assert ignores.explain("d/build", False) is None


def test_patterns_that_have_no_effect_are_reported():
    files = {".gitignore": "*.o\n".encode("utf-16")}
    ignores = Ignores(files.get, exclude=["[a"], gitignore=True)
    assert ignores.keep("", ["a.o", "[a"], False) == [True, True]
    assert places(ignores) == [("unmatchable-pattern", None), ("ignored-by-git", ".gitignore", 1)]


def test_exclude_written_as_a_shell_path_draws_a_warning():
    assert places(Ignores({}.get, exclude=["./build", "build/"])) == [("unmatchable-pattern", None)]


def test_pattern_beyond_the_limit_is_an_error_not_an_exception():
    ignores = Ignores({".gitignore": b"?" * 5000}.get, gitignore=True)
    assert ignores.keep("", ["a"], False) == [True]
    assert places(ignores) == [("limit-exceeded", ".gitignore", 1)]


def test_tracked_paths_are_spared_and_their_ignored_neighbours_are_not():
    files = {".gitignore": b"*.o\nbuild/\n", "build/.gitignore": b"!new\n"}
    ignores = Ignores(files.get, gitignore=True, tracked=["a.o", "build/x/kept"])
    assert ignores.keep("", ["a.o", "b.o", "c"], False) == [True, False, True]
    assert ignores.keep("", ["build"], True) == [True]
    assert ignores.keep("build", ["new"], False) == [False]
    assert ignores.keep("build", ["x", "y"], True) == [True, False]
    assert ignores.keep("build/x", ["kept", "new"], False) == [True, False]
    assert ignores.explain("build/x/kept", False) is None
    assert ignores.explain("build/x/new", False).line == 2
