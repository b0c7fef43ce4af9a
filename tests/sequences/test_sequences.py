"""The short form, in which git starts the real Python, and proof that the comparison can fail."""

import pytest

pytest.importorskip("dulwich", reason="the sequences read what git has stored through dulwich")

from tests.programs import needs
from tests.sequences.drivers import DRIVERS, Dulwich
from tests.sequences.steps import Trials, described, too_many_refusals
from tests.trees import posix_only

pytestmark = posix_only


@pytest.mark.parametrize(
    ("host", "seeds"),
    [
        pytest.param("git", range(157, 159), marks=needs("git")),
        ("hg", range(50, 58)),
        ("dulwich", range(175, 183)),
    ],
)
def test_no_sequence_loses_text(tmp_path, host, seeds):
    if library := {"hg": "mercurial", "dulwich": "merge3"}.get(host):
        pytest.importorskip(library)
    trials = Trials(DRIVERS[host], tmp_path)
    for seed in seeds:
        steps, broken = trials.run(seed)
        assert not broken, described(host, seed, *trials.shortened(seed, steps, broken))
    assert trials.counts["conflicts"]
    assert not too_many_refusals(trials.counts)


def test_a_host_that_loses_an_edit_is_caught_in_the_fewest_steps(tmp_path):
    class Careless(Dulwich):
        def do(self, verb, *arguments):
            if verb == "stash" and self.root.name == "ours":
                super().do("reset", "HEAD")
            return super().do(verb, *arguments)

    trials = Trials(Careless, tmp_path)
    steps = ["touch", "edit a/one top same 100", "stash", "unstash"]
    shortest, broken = trials.shortened(100, *trials.run(100, steps))
    assert (shortest, broken.args[0]) == (steps[1:], "other text on disk")
    assert broken.is_loss
