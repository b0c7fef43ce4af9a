from i18npath import Manifest, diff
from i18npath.manifest import ManifestDiff
from tests.trees import sha1

A, B, C, D, EMPTY = map(sha1, (b"a", b"b", b"c", b"d", b""))


def test_each_kind_of_difference():
    old = Manifest({"same": A, "edited": A, "moved": B, "gone": C}, ["was-empty"])
    new = Manifest({"same": A, "edited": D, "dir/there": B, "new": D}, ["now/empty"])
    assert diff(old, new) == ManifestDiff(
        added=("new", "now/empty/"),
        removed=("gone", "was-empty/"),
        changed=("edited",),
        renamed=(("moved", "dir/there"),),
    )
    assert not diff(old, old)


def test_equal_contents_pair_up_by_name_first():
    old, new = Manifest({"a/x": A, "a/y": A}), Manifest({"b/y": A, "c/x": A})
    assert diff(old, new).renamed == (("a/x", "c/x"), ("a/y", "b/y"))


def test_unrelated_empty_files_are_no_rename():
    changes = diff(Manifest({"a": EMPTY, "d/i": EMPTY}), Manifest({"b": EMPTY, "e/i": EMPTY}))
    assert changes == ManifestDiff(("b",), ("a",), renamed=(("d/i", "e/i"),))


def test_modes_count_unless_one_side_is_classic():
    plain = Manifest({"run": A})
    executable = Manifest({"run": A}, ["empty"], {"run": {"mtn:execute": "true"}})
    assert diff(plain, executable) == ManifestDiff(added=("empty/",), changed=("run",))
    assert not diff(Manifest.parse(plain.dump()), executable)
