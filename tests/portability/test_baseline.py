import attrs
import pytest

from i18npath.portability import Baseline, check_paths
from i18npath.problems import InputError
from tests.portability.saved import WAYS

OLD = ["ab", "Ab", "AB", "aux.c", "日本?", b"caf\xe9"]
BASELINE = Baseline.of(check_paths(OLD))


@pytest.mark.parametrize("save", WAYS.values(), ids=WAYS)
def test_saved_baseline_accepts_the_old_problems_only(save):
    baseline = Baseline.parse(save(BASELINE.format()))
    assert (baseline, len(baseline)) == (BASELINE, 4)
    assert [p.paths for p in baseline.new_problems(check_paths([*OLD, "nul"]))] == [("nul",)]


def test_problem_that_shrinks_is_not_new():
    assert BASELINE.new_problems(check_paths(["ab", "Ab", "aux.c"], "ntfs")) == ()


def test_problem_that_gains_a_path_or_a_target_is_new():
    assert len(BASELINE.new_problems(check_paths([*OLD, "aB"]))) == 1
    assert len(BASELINE.new_problems(check_paths(["aux.c"], "widget"))) == 1


def test_wording_does_not_count():
    reworded = [attrs.evolve(each, message="anders", hint="") for each in check_paths(OLD)]
    assert BASELINE.new_problems(reworded) == ()


def test_file_has_one_problem_a_line():
    assert Baseline.of(check_paths(["日本?"])).format().splitlines()[2:5] == [
        '  "version": 1,',
        '  "problems": [',
        '    {"code": "forbidden-character", "paths": ["日本?"], "targets": []}',
    ]
    assert Baseline.parse(Baseline.of([]).format()) == Baseline()


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('"version": 1', '"version": 2', "unknown-version"),
        ("baseline", "profile", "invalid-baseline"),
        ('["aux.c"]', '"aux.c"', "invalid-baseline"),
        ("[\n", "[\n<<<<<<< HEAD\n", "invalid-baseline"),
    ],
)
def test_bad_baseline_is_refused(old, new, code):
    with pytest.raises(InputError, match=code):
        Baseline.parse(BASELINE.format().replace(old, new))
