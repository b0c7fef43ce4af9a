"""Small git repositories, and seeded random patterns and paths to fill them with."""

import os

from tests.programs import run

SEEDS = range(20)
CASES_PER_SEED = 100

_NAMES = ["a", "b", "ab", "a.c", "b.c", ".c", "a.b.c", "A", "é", "日.c", "a b", "1", "-", "]", "!a"]
_NAMES += ["#a", "[a]", "a "]
_PIECES = [*_NAMES[:10], *"***?//", "**", "**/", "/**", "/**/", "*.c", "***", "??", "\\a", "\\*"]
_PIECES += ["[ab]", "[!a]", "[^b]", "[a-c]", "[c-a]", "[]a]", "[a-]", "[é]", "[a/]", "[", "]", "\\"]
_PIECES += [
    "[[:alpha:]]",
    "[[:digit:][:punct:]]",
    "[[:nope:]]",
    "[[:a]",
    "[\\]]",
    "\\/",
    "\\ ",
    "!",
]


def repository(root, files):
    """Make a repository that holds these files, untracked."""
    run("git", "init", "-q", "--template=", root)
    for option in ("ignorecase", "precomposeunicode"):
        run("git", "config", f"core.{option}", "false", cwd=root)
    for path, data in files.items():
        target = os.path.join(os.fsencode(root), path.encode())
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(target, "wb") as file:
            file.write(data)


def ask(root, command, paths, width):
    """Run a `git ... --stdin -z` over all the paths at once, and return its records."""
    names = b"".join(path.encode() + b"\0" for path in paths)
    done = run("git", *command, "--stdin", "-z", cwd=root, input=names, check=False)
    assert done.returncode in (0, 1), done.stderr
    fields = done.stdout.decode("utf-8", "surrogateescape").split("\0")[:-1]
    return [fields[at : at + width] for at in range(0, len(fields), width)]


def random_paths(rng, count):
    """Return file paths, none of which is a directory of another."""
    paths = {
        "/".join([*rng.choices(_NAMES[:4], k=rng.randrange(4)), rng.choice(_NAMES)])
        for _ in range(count)
    }
    return sorted(path for path in paths if not any(p.startswith(path + "/") for p in paths))


def random_pattern(rng, paths):
    """Return noise, or a real path with wildcards put in so that matches are frequent."""
    if rng.random() < 0.4:
        pattern = "".join(rng.choices(_PIECES, k=rng.randint(1, 4)))
    else:
        names = rng.choice(paths).split("/")
        start = rng.randrange(len(names))
        chars = list("/".join(names[start : rng.randint(start + 1, len(names))]))
        for _ in range(rng.randrange(3)):
            at = rng.randrange(len(chars) + 1)
            chars[at : at + rng.randrange(3)] = [rng.choice(_PIECES[10:])]
        pattern = rng.choice(["", "", "", "/", "**/"]) + "".join(chars)
    # Git's own answer for `a**/b` changed in 2.52.
    head, stars, tail = pattern.partition("**")
    is_plain = not set(head) & set("*?[\\") and not head.endswith("/")
    if head and stars and is_plain and tail.lstrip("*").removeprefix("\\")[:1] in ("", "/", " "):
        return random_pattern(rng, paths)
    return pattern


def saved(rng, lines):
    """Join lines as different editors would."""
    text = rng.choice(["\n", "\n", "\r\n"]).join(lines) + rng.choice(["\n", "\n", "", "\r\n\n"])
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-8", "utf-8-sig"]))
