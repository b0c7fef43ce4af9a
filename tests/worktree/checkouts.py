"""What the tests of commits and checkouts share."""

import pytest

from i18npath.worktree._checkout import _applying
from tests.trees import check_out, refusal

TEXT = 'glob "*.txt"\ntext "true"\n'


def places(problems):
    return [(problem.code, *problem.paths) for problem in problems]


def interrupted(store, root, manifest, *arguments, after=1):
    """Stop a checkout once it has put so many files in place."""
    real, turns = _applying.place, iter([True] * after)

    def place_some(*given, **options):
        if not next(turns, False):
            raise OSError("interrupted")
        real(*given, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_applying, "place", place_some)
        refusal(check_out, store, root, manifest, *arguments)
