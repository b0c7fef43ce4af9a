import hashlib
import os
import pickle
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

from i18npath import Environment, Form, SQLiteStore, Worktree
from i18npath._kernel import stamp_path, unpack
from i18npath.manifest import ManifestDiff
from i18npath.pipeline import Survey
from i18npath.worktree._scan import _hashing, _lookahead
from i18npath.worktree._scan._cache import StatCache
from tests.trees import UNIX, codes, posix_only, refusal, sha1, write_tree

TEXT = 'glob "*.txt"\ntext "true"\n'


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that have been read."""
    names, real = [], _hashing.hash_quickly

    def noting(batch, **options):
        names.extend(os.path.basename(path).decode() for path in batch.paths)
        return real(batch, **options)

    monkeypatch.setattr(_hashing, "hash_quickly", noting)
    return names


def changed(path):
    return unpack(stamp_path(os.fsencode(path))).changed


def let_the_clock_tick(directory):
    marker = directory / "tick"
    marker.touch()
    start = changed(marker)
    while changed(marker) == start:
        time.sleep(0.001)
        marker.touch()


@pytest.fixture
def root(tmp_path):
    files = {".mt-attrs": TEXT, "a.txt": "é\r\n", "d/b": "2", "d/c": "3", "mixed.txt": "1\r\n2\n"}
    write_tree(tmp_path / "tree", files)
    let_the_clock_tick(tmp_path)
    return tmp_path / "tree"


def cached(root, environment=UNIX):
    return Worktree(root, environment).scan(cache=root.parent / "cache")


def test_only_files_with_warnings_are_read_again_and_the_result_is_the_same(root, reads):
    first = cached(root)
    reads.clear()
    assert cached(root) == first
    assert reads == ["mixed.txt"]
    assert first == Worktree(root, UNIX).scan()
    assert codes(first.problems) == ["mixed-line-ends"]


def restore_mtime(root):
    before = os.stat(root / "d/b")
    write_tree(root, {"d/b": "9"})
    os.utime(root / "d/b", ns=(before.st_atime_ns, before.st_mtime_ns))


def swap(root):
    os.rename(root / "d/b", root / "x")
    os.rename(root / "d/c", root / "d/b")
    os.rename(root / "x", root / "d/c")


@pytest.mark.parametrize(
    "change",
    [
        restore_mtime,
        swap,
        lambda root: os.chmod(root / "d/b", 0o755),
        lambda root: os.unlink(root / "d/b"),
        lambda root: os.utime(root / "d/b", (2**34, 2**34)),
        lambda root: write_tree(root, {"d/new": ""}),
        lambda root: write_tree(root, {".mt-attrs": ""}),
    ],
)
def test_every_change_is_noticed(root, change):
    cached(root)
    change(root)
    assert cached(root) == cached(root) == Worktree(root, UNIX).scan()


def test_a_change_costs_only_that_file(root, reads):
    cached(root)
    write_tree(root, {"d/b": "9"})
    reads.clear()
    cached(root)
    assert sorted(reads) == ["b", "mixed.txt"]


def test_another_conversion_is_another_key(root):
    cached(root)
    latin1 = attrs.evolve(UNIX, charset="latin1")
    assert cached(root, latin1).manifest.files["a.txt"] == sha1("Ã©\n".encode())


def test_one_hashs_ids_never_answer_for_the_other(root):
    for hash in ("sha1", "sha256", "sha256", "sha1"):
        files = Worktree(root, UNIX, hash=hash).scan(cache=root.parent / "cache").manifest.files
        assert files["d/b"] == hashlib.new(hash, b"2").hexdigest()


def test_a_file_rewritten_within_one_tick_is_noticed(tmp_path):
    for number in range(300):
        write_tree(tmp_path / "tree", {"file": str(number % 10)})
        assert cached(tmp_path / "tree").manifest.files["file"] == sha1(b"%d" % (number % 10))


def test_a_file_as_new_as_the_cache_is_not_trusted(root, reads, monkeypatch):
    real = StatCache.start_clock

    def in_the_tick_of_the_newest_file(self):
        real(self)
        self._now = changed(root / "d/b")

    write_tree(root, {"d/b": "9"})
    monkeypatch.setattr(StatCache, "start_clock", in_the_tick_of_the_newest_file)
    cached(root)
    reads.clear()
    cached(root)
    assert sorted(reads) == ["b", "mixed.txt"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:5],
        lambda data: data[:-50],
        lambda data: bytes(len(data)),
        lambda data: b"X" + data[1:],
        lambda data: data.replace(sha1(b"2").encode(), sha1(b"9").encode()),
    ],
)
def test_a_damaged_cache_is_rebuilt(root, damage):
    expected, file = cached(root), root.parent / "cache"
    intact = file.read_bytes()
    file.write_bytes(damage(intact))
    assert cached(root) == expected
    assert file.read_bytes() == intact


@pytest.mark.parametrize("name", ["file", ".i18npath/store.db"])
@pytest.mark.parametrize(
    "content", [b"my only copy\n", b"i18npath commit\n", bytes(99_999) + b"ISO"], ids=len
)
def test_a_file_that_is_no_cache_is_not_overwritten(root, name, content):
    file = write_tree(root.parent, {name: content}) / name
    assert codes(refusal(Worktree(root, UNIX).scan, cache=file)) == ["not-a-cache"]
    assert file.read_bytes() == content


def test_commit_keeps_a_cache_by_itself_but_fills_a_new_store(root, store, reads, tmp_path):
    id = Worktree(root, UNIX, remember=True).commit(store)
    reads.clear()
    assert Worktree(root).commit(store) == id
    assert reads == ["mixed.txt"]
    with SQLiteStore(tmp_path / "other.db") as other:
        assert Worktree(root).commit(other) == id
        assert all(map(other.has, other.manifest(id).files.values()))


def test_only_the_way_to_a_changed_file_is_surveyed_until_a_name_changes(root, monkeypatch):
    write_tree(root, {"d/e/f.txt": "1\r\n", "z/g.txt": "2\r\n"})
    let_the_clock_tick(root.parent)
    before, surveyed, real = cached(root), [], Survey._folder
    monkeypatch.setattr(Survey, "_folder", lambda s, *at: surveyed.append(at[0]) or real(s, *at))
    assert (cached(root), surveyed) == (before, [""])
    write_tree(root, {"d/e/f.txt": "3\r\n"})
    assert cached(root).manifest.files["d/e/f.txt"] == sha1(b"3\n")
    assert surveyed[1:] == ["", "d", "d/e"]
    write_tree(root, {"d/new": ""})
    assert "d/new" in cached(root).manifest.files
    assert surveyed[4:] == ["", "d", "d/e", "z"]


def test_an_unchanged_directory_follows_a_change_of_its_rules(root):
    write_tree(root, {"d/e/f.c": "1\r\n", "z/g.c": "2\r\n"})
    let_the_clock_tick(root.parent)
    assert cached(root) == cached(root)
    write_tree(root, {"d/.gitattributes": "*.c text\n"})
    files = cached(root).manifest.files
    assert (files["d/e/f.c"], files["z/g.c"]) == (sha1(b"1\n"), sha1(b"2\r\n"))
    write_tree(root, {"d/.gitattributes": "*.h text\n"})
    assert cached(root).manifest.files["d/e/f.c"] == sha1(b"1\r\n")


@pytest.mark.parametrize(
    "options", [{"exclude": ["b"]}, {"only": ["d/c"]}, {"attributes": {"d/b": {"text": "true"}}}]
)
def test_an_unchanged_directory_is_surveyed_again_under_other_settings(root, options):
    write_tree(root, {"d/b": "2\r\n"})
    let_the_clock_tick(root.parent)
    cached(root)
    tree = Worktree(root, UNIX, **options)
    assert tree.scan(cache=root.parent / "cache") == tree.scan() != Worktree(root, UNIX).scan()


def test_a_warning_about_a_rule_for_an_unchanged_directory_is_not_lost(root):
    write_tree(root, {".gitattributes": "b filter=lfs\n"})
    let_the_clock_tick(root.parent)
    assert codes(cached(root).problems) == codes(cached(root).problems)
    assert "filter-not-run" in codes(cached(root).problems)


OURS_FOR_B = 'file "d/b"\ncharconv "true"\ncharset "Shift_JIS"\n'


def test_a_warning_appears_when_the_same_rule_moves_to_gitattributes(root):
    write_tree(root, {".mt-attrs": OURS_FOR_B, "d/b": "a\\b"})
    let_the_clock_tick(root.parent)
    assert codes(cached(root).problems) == []
    write_tree(root, {".mt-attrs": "", ".gitattributes": "b working-tree-encoding=Shift_JIS\n"})
    assert codes(cached(root).problems) == ["git-stores-other-text"]


def test_the_same_rule_from_both_files_warns_only_under_gits(root):
    rules = {".mt-attrs": OURS_FOR_B, ".gitattributes": "c working-tree-encoding=Shift_JIS\n"}
    write_tree(root, {**rules, "d/b": "a\\b", "d/c": "a\\b"})
    assert [each.paths for each in cached(root).problems] == [("d/c",)]


def test_a_rule_file_that_changes_during_a_scan_and_back_leaves_no_trace(root, monkeypatch):
    write_tree(root, {".gitignore": "", ".mt-attrs": ""})
    let_the_clock_tick(root.parent)
    tree, cache = Worktree(root, UNIX, gitignore=True), root.parent / "cache"
    tree.scan(cache=cache)
    write_tree(root, {"d/b": "new"})
    real = _lookahead.Lookahead.narrow

    def racing(self, locations):
        write_tree(root, {".gitignore": "d/\n"})
        return real(self, locations)

    with monkeypatch.context() as patch:
        patch.setattr(_lookahead.Lookahead, "narrow", racing)
        tree.scan(cache=cache)
    write_tree(root, {".gitignore": ""})
    assert tree.scan(cache=cache) == tree.scan()


@posix_only
def test_a_warning_moves_to_an_unchanged_directory_when_its_first_cause_goes(root):
    write_tree(root, {".gitattributes": "b filter=lfs\n", "e/b": "", "e/a?": "", "f/b": ""})
    let_the_clock_tick(root.parent)
    for gone in ("d/b", "e/b", "f/b"):
        assert {"filter-not-run", "forbidden-character"} <= set(codes(cached(root).problems))
        (root / gone).unlink()
    assert "filter-not-run" not in codes(cached(root).problems)


@posix_only
def test_a_pipe_or_device_is_no_cache(root):
    os.mkfifo(root.parent / "cache")
    assert codes(refusal(cached, root)) == ["not-a-cache"]


def test_a_file_that_only_icu_can_read_is_read_each_time(root, reads):
    pytest.importorskip("icu")
    write_tree(root, {".gitattributes": "b working-tree-encoding=ibm-930\n", "d/b": b"\xc1"})
    let_the_clock_tick(root.parent)
    assert cached(root) == cached(root)
    assert (reads.count("b"), reads.count("c")) == (2, 1)


DIRECTORIES = ["", "a/", "a/b/", "a/b/c/", "d/", "d/ü/", "e/", "f/", "g/"]
NAMES = ["x.txt", "y.c", "é", "e\u0301.c", "z.o"]
RULES = {
    ".gitattributes": ["*.c text", "*.txt -text", "*.c filter=lfs", "z.o ident", ""],
    ".gitignore": ["*.o", "b/", "!*.o", ""],
}
OPTIONS = [
    *[{}] * 6,
    {"gitignore": True},
    {"exclude": ["*.o", "c/"]},
    {"only": ["a", "d"]},
    {"form": Form.PRESERVE},
    {"hash": "sha256"},
    {"attributes": {"g/y.c": {"text": "true"}}},
    {"environment": Environment("ISO-8859-1")},
]


def change_at_random(root, rng):
    directory = root / rng.choice(DIRECTORIES)
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / rng.choices(NAMES, [9, 9, 3, 1, 3])[0]
    match rng.randrange(16):
        case 0 | 1 | 2:
            path.unlink(missing_ok=True)
        case 3 if directory != root:
            shutil.rmtree(directory)
        case 4:
            name = rng.choice(list(RULES))
            (directory / name).write_text(rng.choice(RULES[name]))
        case 5:
            rule = rng.choice(['text "true"', 'text "false"', 'lineend "CRLF"'])
            (root / ".mt-attrs").write_text(f'glob "*.txt"\n{rule}\n')
        case 6 if path.is_file():
            path.chmod(path.stat().st_mode ^ 0o100)
        case 7 if os.name != "nt" and not os.path.lexists(directory / "link"):
            (directory / "link").symlink_to("x.txt")
        case 8:
            (directory / f"empty{rng.randrange(2)}").mkdir(exist_ok=True)
        case 9 | 10 | 11 | 12 if not path.exists():
            pass  # Names often stay as they are, which lets the cache skip most of the survey.
        case _:
            path.write_bytes(rng.choice([b"1\r\n", b"2\r\n", b"3\n\n", b"4\r\n5\n"]))


@pytest.mark.parametrize("seed", range(10))
def test_after_any_changes_a_scan_is_the_same_with_the_cache_and_without(
    tmp_path, monkeypatch, seed
):
    monkeypatch.setattr(_lookahead, "_BATCH_DIRECTORIES", 2)
    rng, options = random.Random(seed), {}
    root = write_tree(tmp_path / "tree", {d + n: "0\r\n" for d in DIRECTORIES for n in NAMES[:3]})
    with ThreadPoolExecutor(2) as pool:
        for step in range(80):
            if rng.random() < 0.2:
                options = rng.choice(OPTIONS)
            else:
                change_at_random(root, rng)
            if rng.random() < 0.8:
                let_the_clock_tick(tmp_path)
            tree = Worktree(root, executor=rng.choice([pool, None]), **options)
            assert tree.scan(cache=tmp_path / "cache") == Worktree(root, **options).scan(), step


def test_new_ids_go_into_the_right_lines_of_the_remembered_text(tmp_path):
    # The line of the first name ends as that of the second does.
    files = {"a  b": "1", "b": "2", "d/run": "3", "é/f": "4", "é/g": "5"}
    root = write_tree(tmp_path / "tree", files)
    (root / "d/run").chmod(0o755)
    for change in ({}, {}, {"b": "6"}, {"a  b": "7", "é/g": "8"}, {}):
        write_tree(root, change)
        files |= change
        let_the_clock_tick(tmp_path)
        manifest = cached(root).manifest
        text = "".join(f"{sha1(data.encode())}  {path}\n" for path, data in files.items()).encode()
        assert (manifest.dump(), manifest.id) == (text, sha1(text))
        assert pickle.loads(pickle.dumps(manifest)) == Worktree(root, UNIX).scan().manifest


def test_an_error_in_one_directory_hides_no_file_of_an_unchanged_one(root):
    write_tree(root, {"e/f.txt": "1\n"})
    let_the_clock_tick(root.parent)
    base = cached(root).manifest
    write_tree(root, {"e/f.txt": "\0", "a.txt": "new\n"})
    found = Worktree(root, UNIX).status(base=base, cache=root.parent / "cache")
    assert (found.undecided, found.changes) == (("e/f.txt",), ManifestDiff(changed=("a.txt",)))
    write_tree(root, {"e/f.txt": "2\n"})
    assert cached(root) == Worktree(root, UNIX).scan()
