import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.portability import Limit, can_find_lookalikes, check_paths, lookup_profile
from i18npath.portability._plan._moves import Moves
from i18npath.portability._plan._renames import moves_of, plan_renames
from tests.awkward import TARGETS, trees
from tests.trees import codes

needs_icu = pytest.mark.skipif(not can_find_lookalikes(), reason="ICU is not installed")


def raw(paths):
    return [path if isinstance(path, bytes) else path.encode() for path in paths]


def renamed(*paths, targets="portable", **options):
    """Return the plan as a mapping, having made sure that it leaves no error."""
    plan = plan_renames(raw(paths), targets, **options)
    assert [problem for problem in plan.problems if problem.severity == "error"] == []
    return {rename.old_text: rename.new_text for rename in plan.renames}


def test_two_names_that_are_repaired_alike_stay_distinct():
    assert renamed("a:b", "a?b") == {"a:b": "a_b", "a?b": "a_b-2"}


def test_a_repair_that_uncovers_a_reserved_name_repairs_that_too():
    assert renamed(" PRN.log", targets="widget,portable") == {" PRN.log": "PRN_.log"}
    assert renamed(" PRN.log") == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("what?.md", "what_.md"),
        ("Icon\r", "Icon_"),
        ("aux.c", "aux_.c"),
        ("aux .c", "aux_.c"),
        ("con.tar.gz", "con_.tar.gz"),
        ("COM¹.txt", "COM¹_.txt"),
        ("notes. .", "notes"),
        ("nul.", "nul_"),
        ("...", "_"),
        (".GIT", ".GIT_"),
        (".git.", ".git_"),
        ("git~1", "git~1_"),
        ("a\U000e0fffb", "a_b"),
        (".gitattributes.", ".gitattributes-2"),
        ("日" * 86 + ".txt", "日" * 83 + ".txt"),
        ("x" * 300 + ".tar.gz", "x" * 248 + ".tar.gz"),
        ("x" + "e\u0301" * 85, "x" + "e\u0301" * 84),
        ("xx" + "e\u0301" * 85, "xx" + "e\u0301" * 84),
    ],
)
def test_a_name_is_changed_no_more_than_it_must_be(old, new):
    assert renamed(old) == {old: new}


def test_only_the_targets_rules_count():
    assert renamed("aux.c", "A", "a", "b.", "c:", targets="linux") == {"c:": "c_"}


def test_a_directory_is_renamed_once_and_not_each_file_in_it():
    assert renamed("assets /logo.png", "assets /b/c") == {"assets ": "assets"}


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["README.md", "Readme.md"], {"Readme.md": "Readme-2.md"}),
        (["Lib/one", "lib/two", "lib/three"], {"Lib": "Lib-2"}),
        (["doc/BUILD", "doc/build/page.md"], {"doc/BUILD": "doc/BUILD-2"}),
        (["cafe\u0301", "café"], {"cafe\u0301": "cafe\u0301-2"}),
        ([".MT-ATTRS", ".mt-attrs"], {".MT-ATTRS": ".MT-ATTRS-2"}),
        (["A.tar.gz", "a.tar.gz", "A-2.TAR.GZ"], {"a.tar.gz": "a-3.tar.gz"}),
        (["a.", "a"], {"a.": "a-2"}),
    ],
)
def test_the_entry_with_the_best_claim_keeps_its_name(paths, expected):
    assert renamed(*paths) == expected


def test_a_new_name_avoids_entries_that_are_not_listed():
    assert renamed("a:b", neighbours=lambda directory: [b"A_B"]) == {"a:b": "a_b-2"}


def test_a_fixed_path_wins_a_collision_and_otherwise_keeps_its_problem():
    assert renamed("A/x", "A/y", "a/sub/", fixed=[b"a/sub"]) == {"A": "A-2"}
    plan = plan_renames([b"aux/"], fixed=[b"aux/unlisted"])
    assert (plan.renames, codes(plan.problems)) == ((), ["reserved-name"])


def test_one_directory_is_shortened_rather_than_every_file_in_it():
    paths = [f"{'d' * 200}/{letter * 100}.txt" for letter in "abc"]
    assert renamed(*paths) == {"d" * 200: "d" * 154}
    assert renamed(*paths, root_length=50) == {"d" * 200: "d" * 103}


def test_one_long_path_does_not_move_its_siblings():
    top = "d" * 200
    assert renamed(f"{top}/a", f"{top}/{'f' * 100}.c") == {
        f"{top}/{'f' * 100}.c": f"{top}/{'f' * 56}.c"
    }


def test_a_repair_does_not_push_a_path_over_the_limit():
    assert renamed(f"aux/{'f' * 255}") == {"aux": "aux_", f"aux/{'f' * 255}": f"aux_/{'f' * 254}"}


def test_a_path_that_cannot_be_made_to_fit_is_left_alone():
    plan = plan_renames([b"directory/" * 40 + b"file"])
    assert (plan.renames, codes(plan.problems)) == ((), ["path-too-long"])


def test_legacy_names_are_reencoded_and_utf8_is_left_alone():
    plan = plan_renames([b"\x83\x5c.txt", "é".encode()], name_charset="CP932", reencode=True)
    assert [(each.old, each.new.decode()) for each in plan.renames] == [(b"\x83\x5c.txt", "ソ.txt")]


@pytest.mark.parametrize(
    ("charset", "paths", "expected"),
    [
        ("latin1", [b"caf\xe9", "café"], ["café-2"]),
        ("latin1", [b"caf\xe9", "cafe"], ["café"]),
        ("CP932", [b"\x81\xe0", b"\x87\x90"], ["≒", "≒-2"]),
        ("CP932", [b"\x93\xfa" * 100], ["日" * 85]),
        ("ISO-2022-JP", [b"\x1b$BF|\x1b(B"], ["日"]),
    ],
)
def test_reencoding_makes_no_twin_and_no_name_that_the_disk_refuses(charset, paths, expected):
    plan = plan_renames(raw(paths), "windows", name_charset=charset, reencode=True)
    assert [rename.new.decode() for rename in plan.renames] == expected


def test_without_reencoding_new_names_are_in_the_trees_charset():
    plan = plan_renames([b"caf\xe9?", b"\xfc"], name_charset="latin1")
    assert [rename.new for rename in plan.renames] == [b"caf\xe9_"]


def test_a_charset_is_never_guessed():
    plan = plan_renames([b"caf\xe9/a:b"])
    assert [rename.new for rename in plan.renames] == [b"caf\xe9/a_b"]
    assert codes(plan.problems) == ["undecodable-name"]


def test_warnings_are_repaired_only_if_strict_and_spellings_are_kept():
    names = ["a\u200bb", "می\u200cرود\u202e.txt"]
    assert renamed(*names) == {}
    assert list(renamed(*names, strict=True).values()) == ["a_b", "می\u200cرود_.txt"]


def test_names_that_windows_programs_mistake_are_repaired_if_strict_or_new():
    names = ["LPT0.tar.gz", "PROGRA~1", "Program Files", "other~1"]
    assert renamed(*names) == {}
    assert renamed(*names, strict=True) == {"LPT0.tar.gz": "LPT0_.tar.gz", "PROGRA~1": "PROGRA_1"}
    assert renamed("PROGRA~1.", "Program Files") == {"PROGRA~1.": "PROGRA_1"}


@needs_icu
def test_a_new_name_does_not_look_like_a_sibling():
    assert renamed("а?", "a_") == {"а?": "а_-2"}
    assert renamed("а", "a", strict=True) == {"а": "а-2"}


def test_a_profile_that_forbids_the_usual_repairs_gets_others():
    plain = attrs.evolve(lookup_profile("ntfs"), forbidden="_-", max_name=Limit(8, "characters"))
    assert renamed("a_b", "a-b", "lengthy.txt", targets=plain) == {
        "a-b": "axb",
        "a_b": "axbx2",
        "lengthy.txt": "leng.txt",
    }


def test_hundreds_of_names_that_are_repaired_alike_and_deep_nesting_are_planned():
    names = [f"a{chr(x)}{chr(y)}{chr(z)}" for x in range(1, 6) for y in range(1, 21) for z in b":?"]
    assert len(set(renamed(*names, *(name + "." for name in names)).values())) == 400
    assert len(renamed("?/" * 1500, targets="linux")) == 1500


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (b"../aux/a:b", b"../aux_/a_b"),
        (b".././/aux/", b".././/aux_/"),
        (b"/tree/aux", b"/tree/aux_"),
        (b"../../tree/aux", b"../../tree/aux_"),
        (b"../alias/a:b", b"../alias/a_b"),
        (b"../../aux", b"../../aux"),
        (b"aux", b"aux"),
        (b"link/link", b"link/link"),
    ],
)
def test_a_link_keeps_leading_to_the_same_entry(target, expected):
    moves = Moves({b"aux": b"aux_", b"aux/a:b": b"a_b"})
    assert moves.retargeted(b"d/link", {b"d/link": target, b"alias": b"aux"}, b"/tree") == expected


@given(trees(), TARGETS, st.booleans(), st.randoms())
def test_a_plan_is_complete_distinct_and_independent_of_order(paths, target, strict, random):
    options = {"name_charset": "latin1", "reencode": True, "strict": strict}
    plan = plan_renames(paths, target, **options)
    after = list(map(moves_of(plan.renames).moved, paths))
    assert len(set(after)) == len(paths)
    assert [each for each in check_paths(after, target) if strict or each.severity == "error"] == []
    assert plan_renames(random.sample(paths, len(paths)), target, **options) == plan
    assert plan_renames(after, target, **options).renames == ()


@given(trees(legacy=False), TARGETS)
def test_no_rename_is_needless_and_none_brings_a_warning(paths, target):
    plan = plan_renames(paths, target)
    assert set(codes(plan.problems)) <= set(codes(check_paths(paths, target)))
    for spared in plan.renames:
        if not {"path-too-long", "long-path"}.intersection(spared.reasons):
            others = moves_of(each for each in plan.renames if each is not spared)
            found = check_paths(map(others.moved, paths), target)
            assert any(problem.severity == "error" for problem in found), spared
