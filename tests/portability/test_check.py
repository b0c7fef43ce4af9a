import subprocess
import sys

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.portability import Limit, Profile, Unit, check_paths, lookup_profile
from i18npath.portability._check._names import Screen
from i18npath.portability._profiles._targets import PROFILES
from i18npath.problems import InputError, Severity

WINDOWS = ("ntfs", "exfat", "vfat")
MACOS = ("apfs", "hfs+")


def found(paths, *targets, **options):
    return [(p.code, p.paths, p.targets) for p in check_paths(paths, *targets, **options)]


def codes(paths, *targets, **options):
    return [p.code for p in check_paths(paths, *targets, **options)]


@pytest.mark.parametrize(
    ("paths", "culprits", "words"),
    [
        (["Lib/one", "lib/two", "lib/one"], ("Lib", "lib"), "these directories"),
        (["doc/BUILD", "doc/build/page.md"], ("doc/BUILD", "doc/build"), "a file and a directory"),
        (["a/", "A"], ("A", "a"), "a file and a directory"),
        (["ab", "Ab", "AB", "ab"], ("AB", "Ab", "ab"), "these files"),
    ],
)
def test_names_that_differ_in_case_collide_on_windows_and_macos(paths, culprits, words):
    assert found(paths) == [("name-collision", culprits, WINDOWS + MACOS)]
    assert words in check_paths(paths)[0].message
    assert found(paths, "linux") == []


def test_colliding_directories_are_one_finding_that_names_a_file_at_risk():
    (problem,) = check_paths(["E/x/Eterm", "e/X/eterm", "E/x/z", "e/X/z"])
    assert problem.paths == ("E", "e")
    assert "E/x/Eterm would overwrite e/X/eterm" in problem.message
    assert "overwrite" not in check_paths(["Lib/x/one", "lib/x/two"])[0].message


def test_each_target_gets_the_set_that_collides_there():
    assert found(["ss", "SS", "ß"]) == [
        ("name-collision", ("SS", "ss"), (*WINDOWS, "hfs+")),
        ("name-collision", ("SS", "ss", "ß"), ("apfs",)),
    ]


def test_file_and_directory_of_one_spelling_collide_unless_the_list_is_from_find():
    assert found(["a", "a/b"], "linux") == [("name-collision", ("a",), ("ext4",))]
    assert found(["a", "a/b"], bare_directories=True) == found(["a/", "a/b", "a/"]) == []


def test_two_spellings_of_one_composed_name_are_one_finding_everywhere():
    (problem,) = check_paths(["café", "cafe\u0301"])
    assert (problem.code, problem.targets) == ("same-internal-name", ())
    assert "U+0065 U+0301" in problem.message
    assert "U+00E9" in problem.message


@pytest.mark.parametrize(
    "path", ["drivers/bus/aux.c", "aux .c", "CONIN$", "COM¹.txt", "Nul.tar.gz", "lpt9/"]
)
def test_device_names_are_reserved_on_windows(path):
    assert found([path]) == [("reserved-name", (path.rstrip("/"),), WINDOWS)]


@pytest.mark.parametrize(
    "path", ["auxiliary.c", "COM10", "COM0", "a.aux", " PRN.log", ".gitignore", "a~1", "sub/.git"]
)
def test_near_misses_are_fine(path):
    assert found([path]) == []


@pytest.mark.parametrize("name", ["assets ", "notes."])
def test_bad_directory_is_reported_once(name):
    paths = [f"{name}/logo.png", f"{name}/a/b", f"{name}/"]
    assert found(paths) == [("trailing-character", (name,), WINDOWS)]


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("日" * 85, None),
        ("日" * 86, ("ext4",)),
        ("a" * 255, None),
        ("a" * 256, ("ext4", *WINDOWS, *MACOS)),
        ("😀" * 128, ("ext4", *WINDOWS, *MACOS)),
        ("ΐ" * 85, None),
        ("ΐ" * 86, ("hfs+",)),
    ],
)
def test_names_are_measured_in_each_systems_unit(name, targets):
    assert found([name]) == ([("name-too-long", (name,), targets)] if targets else [])


def test_max_path_counts_the_root_its_separator_and_the_final_nul():
    path = "d" * 100 + "/" + "f" * 138
    assert found([path], root_length=19) == []
    assert found([path], root_length=20) == [("path-too-long", (path,), WINDOWS)]
    assert found(["a/b", "a/c"], root_length=300) == [("path-too-long", ("a",), WINDOWS)]


def test_long_path_is_reported_where_it_passes_each_limit():
    paths = ["d/" * 1500 + name for name in "abc"]
    assert [(len(where), targets) for _, (where,), targets in found(paths)] == [
        (261, WINDOWS),
        (1025, MACOS),
    ]


@pytest.mark.parametrize(
    ("name", "code"),
    [("d/" * 100_000 + "f", "limit-exceeded"), ("a" + "\u0301\u0323" * 500_000, "limit-exceeded")],
    ids=["deep", "marks"],
)
def test_absurd_path_is_refused_and_the_rest_is_checked(name, code):
    assert sorted(codes([name, "aux"])) == [code, "reserved-name"]


@pytest.mark.parametrize(
    "name", [".GIT", "git~1", "GIT~1", ".git.", ".git ", ".g\u200cit", "\ufeff.git", "_mtn", ".Hg"]
)
def test_other_spellings_of_bookkeeping_directories_are_errors(name):
    assert ("bookkeeping-name", (f"a/{name}",), ()) in found([f"a/{name}/config"], "linux")


@pytest.mark.parametrize(
    ("path", "code", "place"),
    [
        ("Icon\r", "forbidden-character", "Icon\r"),
        ("a:b/c", "forbidden-character", "a:b"),
        ("a\\b", "forbidden-character", "a\\b"),
        ("\ud800", "forbidden-character", "\ud800"),
        ("../x", "bad-component", ".."),
        ("a/./x", "bad-component", "a/."),
        ("a//x", "bad-component", "a/"),
        ("", "bad-component", ""),
        ("/x", "absolute-path", "/x"),
        ("/etc/x", "absolute-path", "/etc/x"),
    ],
)
def test_restrictions_of_the_internal_form_hold_for_every_target(path, code, place):
    assert found([path], "linux") == [(code, (place,), ())]


def test_apfs_refuses_unassigned_characters():
    assert found(["a\u0378", "\U0001fae8"]) == [("unassigned-character", ("a\u0378",), ("apfs",))]


@pytest.mark.parametrize("path", [b"caf\xe9/a", "caf\udce9/a"])
def test_undecodable_name_is_one_finding_that_names_the_option(path):
    (problem,) = check_paths([path])
    assert (problem.code, problem.paths) == ("undecodable-name", ("caf\udce9",))
    assert "--name-charset" in problem.hint


def test_bytes_are_decoded_before_anything_is_looked_for():
    assert found([b"\x83\x5c.txt", b"\x83\x41", b"\x83\x61"], name_charset="CP932") == []
    assert codes([b"\x83\x5c.txt"]) == ["undecodable-name"]
    assert found([b"\xc9", b"\xe9"], "ntfs", name_charset="latin1")[0][1] == ("É", "é")
    assert found([b"\x83\x5c/\x83"], name_charset="CP932") == [
        ("undecodable-name", ("ソ/\udc83",), ())
    ]


def test_two_legacy_codes_for_one_character_are_one_internal_name():
    paths = [b"\x87\x90/a", b"\x81\xe0/a", b"\x81\xe0/b"]
    assert found(paths, name_charset="CP932") == [("same-internal-name", ("≒",), ())]


def test_targets_are_groups_names_lists_or_profiles():
    short = Profile(name="short", max_name=Limit(2, Unit.CHARACTERS), forbidden="#")
    assert found(["a", "A"], "Linux, MacOS,apfs")[0][2] == MACOS
    assert codes(["a#c"], ["linux", short]) == ["forbidden-character", "name-too-long"]


def test_unknown_target_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"(?s)unknown-target.*windoze.*windows"):
        check_paths([], "windoze")


def test_two_profiles_may_not_share_a_name():
    with pytest.raises(InputError, match="invalid-profile"):
        check_paths([], ["windows", attrs.evolve(lookup_profile("ntfs"), forbidden="#")])


def test_one_path_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError):
        check_paths("aux.c")


@pytest.mark.parametrize(
    "path",
    [
        *("CON-tact.txt", "LPT11/", "DCOM1.pdf", "index.html", "styles/images/background.png"),
        *("$%'-_@~`!()^#&+,.;=[] é", "a./ b", "a /", "CONIN$", "d" * 243 + "/", "f" * 255),
    ],
)
def test_widget_allows(path):
    assert found([path], "widget") == []


@pytest.mark.parametrize(
    ("paths", "code"),
    [
        *(([path], "reserved-name") for path in ("com3.txt", "Lpt1/", "COM9.gif")),
        ([" a/b"], "leading-character"),
        (["a/b "], "trailing-character"),
        (["a/b."], "trailing-character"),
        (["{a}"], "forbidden-character"),
        (["d" * 244 + "/"], "name-too-long"),
        (["é" * 128], "name-too-long"),
        (["Straße", "STRASSE"], "name-collision"),
        (["É", "e\u0301"], "name-collision"),
    ],
)
def test_widget_refuses(paths, code):
    assert [(each[0], each[2]) for each in found(paths, "widget")] == [(code, ("widget",))]


def test_widget_only_prefers_short_paths():
    (problem,) = check_paths(["d" * 200 + "/" + "f" * 55], "widget", root_length=50)
    assert (problem.code, problem.severity) == ("long-path", Severity.WARNING)
    assert found(["d" * 200 + "/" + "é" * 54], "widget", root_length=50) == []


PIECES = [
    *"aA.~1 /:{ßİıé日ΐ\u0301\u200c\u202e\u0378\U000e0002\udce9",
    "aux",
    "git",
    "COM¹",
    "ΐ" * 43,
]
PATHS = st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=8)


@given(PATHS, st.sampled_from([0, 250]))
def test_shortcuts_and_order_never_change_the_findings(paths, root_length):
    quick = check_paths(paths, PROFILES, root_length=root_length)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Screen, "clears", lambda *_: False)
        patch.setattr("i18npath.portability._check._collisions.loose_key", lambda _: "")
        assert check_paths(paths[::-1], PROFILES, root_length=root_length) == quick


@pytest.mark.parametrize("most_held", [1500, 100_000])
def test_twins_far_apart_in_a_long_list_in_no_order_are_found(monkeypatch, most_held):
    monkeypatch.setattr("i18npath.portability._check._tree._MOST_HELD", most_held)
    paths = [f"d{number % 900}/f{number}" for number in range(4500)]
    problems = check_paths(["d7/Makefile", *paths, "d7/makefile", "d8/aux"], "ntfs")
    assert [(each.code, each.paths) for each in problems] == [
        ("name-collision", ("d7/Makefile", "d7/makefile")),
        ("reserved-name", ("d8/aux",)),
    ]


def test_icu_and_the_tables_load_only_when_needed():
    program = """
import sys
from i18npath.portability import _unicode, check_paths
assert len(check_paths(["a", "A", "aux.c", "b."])) == 3
assert _unicode._tables.cache_info().currsize == 0
assert len(check_paths(["\\xe9", "\\xc9"], lookalikes=False)) == 1
assert "icu" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
