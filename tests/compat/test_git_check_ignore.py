"""What `.gitignore` and `--exclude` drop, against `git check-ignore` and `git ls-files`."""

import random

import pytest

from i18npath.attributes._ignore import Ignores
from tests.compat import git_trees
from tests.programs import needs, run

pytestmark = needs("git")


def random_line(rng, paths):
    pattern = git_trees.random_pattern(rng, paths)
    sign = rng.choice(["", "", "", "", "!", "!", "#", " ", "\\"])
    return sign + pattern + rng.choice(["", "", "", "/", "  ", "/ ", "\\  "])


def directories_of(paths):
    return {path[:at] for path in paths for at, char in enumerate(path) if char == "/"}


def walk(ignores, paths):
    """Return the files that a scan reaches, which never enters a dropped directory."""
    directories, kept = directories_of(paths), {""}
    for path in sorted({*directories, *paths}):
        parent, _, name = path.rpartition("/")
        if parent in kept and ignores.keep(parent, [name], path in directories) == [True]:
            kept.add(path)
    return kept.intersection(paths)


def untracked(root, *options):
    listing = run("git", "ls-files", "-z", "--others", *options, cwd=root).stdout
    return set(listing.decode().split("\0")[:-1])


@pytest.mark.parametrize("seed", git_trees.SEEDS)
def test_random_nested_files(tmp_path, seed):
    rng = random.Random(seed)
    files = {}
    for case in range(git_trees.CASES_PER_SEED):
        inside = git_trees.random_paths(rng, 6)
        files |= {f"{case}/{path}": b"" for path in inside}
        for directory in ["", *[f"{path}/" for path in sorted(directories_of(inside))[:1]]]:
            lines = [random_line(rng, inside) for _ in range(4)]
            files[f"{case}/{directory}.gitignore"] = git_trees.saved(rng, lines)
    git_trees.repository(tmp_path, files)
    ignores = Ignores(files.get, gitignore=True)
    directories = directories_of(files)
    records = git_trees.ask(tmp_path, ["check-ignore", "-vn"], [*files, *directories], 4)
    assert len(records) == len(files) + len(directories)
    for source, line, text, path in records:
        expected = (text, source, int(line)) if source and not text.startswith("!") else None
        assert ignores.explain(path, path in directories) == expected, path
    kept = walk(ignores, files)
    assert kept == untracked(tmp_path, "--exclude-standard")
    assert 50 < len(kept) < len(files) - 50


def test_exclude_options_win_over_the_files_as_in_git(tmp_path):
    rng = random.Random(0)
    paths = [path for path in git_trees.random_paths(rng, 150) if path.isascii()]
    files = dict.fromkeys(paths, b"") | {".gitignore": b"*.c\n!b.c\n", "a/.gitignore": b"!*\n"}
    git_trees.repository(tmp_path, files)
    for _ in range(60):
        exclude = [random_line(rng, paths) for _ in range(4)]
        expected = untracked(tmp_path, "--exclude-standard", *[f"--exclude={e}" for e in exclude])
        assert walk(Ignores(files.get, exclude=exclude, gitignore=True), files) == expected, exclude
