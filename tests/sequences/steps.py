"""The steps that a seed stands for, and the search for the fewest that break a promise."""

import collections
import random
import shutil

from tests.sequences import texts
from tests.sequences.texts import FOREIGN
from tests.sequences.twins import BrokenError, PartedError, Twins

SEEDS_PER_HISTORY = 25
"""A history costs as much as several sequences, so consecutive seeds start from copies of one."""
COMMANDS = 5

_FILES = ["a/one", "a/two", "b/three"]
_SIDE = f"side{FOREIGN}"
_BRANCHES = ["main", "old", _SIDE, "ruled"]
_PLACES = ["top", "middle", "end", "end"]
_SAVES = {"same": 12, "rule": 3, "native": 2, "foreign": 1, "utf8": 1}
_WHEN_CLEAN = {
    "merge": 6,
    "rebase": 5,
    "pick": 4,
    "switch": 5,
    "unstash": 1,
    "move": 2,
    "reset": 2,
    "reset-index": 1,
    "take-rules": 1,
}
_WHEN_CHANGED = {
    "commit": 8,
    "stash": 3,
    "switch-merging": 4,
    "switch": 1,
    "merge": 1,
    "move": 1,
    "switch-forcing": 1,
    "reset": 1,
    "sync": 1,
}


def history(number):
    """Return the steps that make `main` and three branches, of which `old` forks before adoption.

    Most histories begin with legacy blobs. Half are adopted here, and half arrive as in a clone.
    """
    rng = random.Random(f"history {number}")
    language = sorted(texts.LANGUAGES)[number % 4]
    charsets = texts.LANGUAGES[language].charsets * 2 + texts.charsets_of(language)
    first, second = ([name, rng.choice(["LF", "CRLF"])] for name in rng.sample(charsets, 2))
    later = [rng.choice([name for name in charsets if name != first[0]]), "CRLF"]
    is_legacy, is_adopted_here = number % 5 != 4, number % 8 < 4
    numbers = iter(range(1, 100))

    def edit(how="same"):
        return f"edit {rng.choice(_FILES)} {rng.choice(_PLACES)} {how} {next(numbers)}"

    steps = [" ".join(["language", language, *first, *second])]
    steps += [] if is_legacy else ["adopt"]
    steps += [*(f"new {path} same {next(numbers)}" for path in _FILES), "add", "commit first"]
    steps += ["branch old", edit(), edit(), f"new b/older same {next(numbers)}", "add"]
    steps += ["commit old", "switch main"]
    if is_legacy:
        steps += ["install adopting" if is_adopted_here else "adopt", "add", "commit adopt"]
    is_installed = is_legacy and is_adopted_here
    steps += [f"branch {_SIDE}", edit(), edit("foreign" if number % 3 else "same")]
    steps += [f"commit side{FOREIGN}", "switch main", "branch ruled", edit(), "commit edit"]
    steps += [" ".join(["rule", "a", *later]), *["sync"] * is_installed]
    steps += ["commit rule", "switch main", edit(), edit(), "commit main"]
    return steps + ([] if is_installed else ["install"])


def choose(seed, twins, commands):
    """Yield steps that suit the state of `twins`, which must take each before the next."""
    rng, verbs = random.Random(seed), twins.ours.VERBS
    numbers, stashes = iter(range(100, 1000)), 0

    def weighted(weights):
        return rng.choices(list(weights), list(weights.values()))[0]

    for _ in range(commands):
        yield from _by_hand(rng, twins, weighted, numbers)
        weights = _WHEN_CHANGED if twins.changed else _WHEN_CLEAN | {"unstash": 12 * stashes}
        verb = weighted({verb: weight for verb, weight in weights.items() if verb in verbs})
        stashes += {"stash": 1, "unstash": -1}.get(verb, 0)
        if verb == "commit":
            yield from ["add"] * (not twins.texts.keys() <= twins.expected.stored[-1].keys())
            yield f"commit fix{rng.choice(['', FOREIGN])}"
        elif verb == "move":
            yield f"move {rng.choice(sorted(twins.forms))} {rng.choice('ab')}/f{next(numbers)}"
        else:
            has_branch = verb not in ("stash", "unstash", "sync")
            yield f"{verb} {rng.choice(_BRANCHES)}" if has_branch else verb
        yield from _finish(rng, twins)
    yield from ["touch", "add"]  # Whatever is on disk must read as the twin's text.


def _by_hand(rng, twins, weighted, numbers):
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        kind = weighted({"edit": 14, "new": 2, "rule": 1, "touch": 1})
        if kind == "edit":
            path = rng.choice(sorted(twins.forms))
            yield f"edit {path} {rng.choice(_PLACES)} {weighted(_SAVES)} {next(numbers)}"
        elif kind == "new":
            number = next(numbers)
            yield f"new {rng.choice('ab')}/f{number} {weighted(_SAVES)} {number}"
        elif kind == "rule":
            charset = rng.choice(twins.charsets[1:])
            yield f"rule {rng.choice('ab')} {charset} {rng.choice(['LF', 'CRLF'])}"
        else:
            yield kind


def _finish(rng, twins):
    """Resolve conflicts until the command is through, or give it up."""
    for _ in range(4):
        has_markers = any(map(texts.has_markers, twins.texts.values()))
        if not (has_markers or twins.expected.underway):
            return
        if twins.expected.underway and "abort" in twins.ours.VERBS and rng.random() < 0.2:
            yield "abort"
            continue
        keep = rng.choice(["both", "both", "first", "second"])
        yield from [f"resolve {keep} {rng.choice(['same', 'rule'])}", "add", "continue"]


class Trials:
    """Runs sequences for one host under `root`. `counts` adds up what happened in them."""

    def __init__(self, kind, root, commands=COMMANDS):
        self._kind, self._root, self._commands = kind, root, commands
        self._number = self._start = None
        self.counts = collections.Counter()

    def run(self, seed, steps=None):
        """Take `steps`, or else the seed's own. Return those taken, and what broke if anything."""
        shutil.rmtree(self._root / "trial", ignore_errors=True)
        taken, twins = [], None
        try:
            twins = self._history(seed // SEEDS_PER_HISTORY).copy(self._root / "trial")
            for step in choose(seed, twins, self._commands) if steps is None else steps:
                taken.append(step)
                twins.step(step)
        except PartedError:
            pass
        except BrokenError as broken:
            broken.is_loss = twins is None or not twins.is_intact()
            return taken, broken
        if steps is None:
            self.counts += twins.counts + collections.Counter(sequences=1)
        return taken, None

    def shortened(self, seed, steps, broken):
        """Drop each step without which the same promise still breaks."""
        for at in reversed(range(len(steps))):
            taken, again = self.run(seed, steps[:at] + steps[at + 1 :])
            if again and (again.args[0], again.is_loss) == (broken.args[0], broken.is_loss):
                steps, broken = taken, again
        return steps, broken

    def _history(self, number):
        if self._number != number:
            shutil.rmtree(self._root / "history", ignore_errors=True)
            self._number, self._start = number, Twins(self._kind, self._root / "history")
            for step in history(number):
                try:
                    self._start.step(step)
                except BrokenError as broken:
                    self._start = BrokenError(f"{broken.args[0]}, at `{step}`", broken.args[1])
                    break
        if isinstance(self._start, BrokenError):
            raise self._start
        return self._start


def described(host, seed, steps, broken):
    promise, details = broken.args
    start = "; ".join(history(seed // SEEDS_PER_HISTORY))
    replay = f"scripts/fuzz {host} --seeds {seed} --steps '{'; '.join(steps)}'"
    kind = "LOSS" if broken.is_loss else "DIFFERENCE"
    return f"{kind}: {promise}\nHistory: {start}\nReplay: {replay}\n{details}\n"


def too_many_refusals(counts):
    """Refusing loses nothing, so it must not be the way to pass."""
    return counts["refused"] + counts["refused by the host"] > counts["commands"] / 10
