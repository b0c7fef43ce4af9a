import contextlib
import json

import attrs
from hypothesis import given
from hypothesis import strategies as st

from i18npath.portability import (
    Baseline,
    Profile,
    check_paths,
    format_profile,
    parse_profile,
    unescape_name,
)
from i18npath.problems import InputError

WORDS = st.sampled_from(
    ["ntfs", "NFKC", "normalizing", "turkic", "5.0", "utf-8", "", "\ud800", "]"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | WORDS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.fixed_dictionaries({"size": inner, "unit": inner})
        | st.fixed_dictionaries({"code": inner, "paths": st.lists(inner, max_size=2)})
    ),
    max_leaves=5,
)
KEYS = st.sampled_from(["based_on", "version", *attrs.fields_dict(Profile)])


@given(st.binary() | st.text())
def test_arbitrary_files_raise_only_our_errors(data):
    for parse in (parse_profile, Baseline.parse):
        with contextlib.suppress(InputError):
            parse(data)


@given(st.dictionaries(KEYS, VALUES | WORDS, max_size=3))
def test_profile_is_refused_or_usable(settings):
    text = json.dumps({"format": "i18npath-profile", "version": 1, "name": "x"} | settings)
    try:
        profile = parse_profile(text)
    except InputError:
        return
    assert parse_profile(format_profile(profile).encode()) == profile
    assert "forbidden-character" in [p.code for p in check_paths(["É:", "é", "É"], profile)]


@given(st.lists(VALUES, max_size=2) | VALUES)
def test_baseline_is_refused_or_can_be_saved_again(rows):
    text = json.dumps({"format": "i18npath-baseline", "version": 1, "problems": rows})
    try:
        baseline = Baseline.parse(text)
    except InputError:
        return
    assert Baseline.parse(baseline.format().encode()) == baseline


@given(
    st.lists(st.binary(max_size=12) | st.text(st.characters(exclude_categories=()), max_size=8)),
    st.sampled_from(["UTF-8", "CP932", "ISO-2022-JP", "latin1"]),
)
def test_any_paths_give_findings_that_can_be_printed(paths, charset):
    for problem in check_paths(paths, name_charset=charset):
        assert str(problem).encode()


@given(st.text("%EDA08Cg"))
def test_unescaping_raises_only_our_errors(name):
    with contextlib.suppress(InputError):
        unescape_name(name)
