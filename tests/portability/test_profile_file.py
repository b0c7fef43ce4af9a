import json

import pytest

from i18npath.portability import Limit, Unit, format_profile, lookup_profile, parse_profile
from i18npath.portability._profiles._targets import PROFILES
from i18npath.problems import InputError
from tests.portability.saved import WAYS


def document(**settings):
    return json.dumps({"format": "i18npath-profile", "version": 1, "name": "nas", **settings})


@pytest.mark.parametrize("save", WAYS.values(), ids=WAYS)
def test_every_profile_survives_a_file(save):
    for profile in PROFILES:
        assert parse_profile(save(format_profile(profile))) == profile


def test_profile_can_start_from_a_built_in_one_in_any_letter_case():
    limit = {"size": 143, "unit": "UTF-8"}
    profile = parse_profile(document(based_on="NTFS", Tailoring="Turkic", max_name=limit))
    assert (profile.name, profile.max_name) == ("nas", Limit(143, Unit.UTF8))
    assert profile.reserved == lookup_profile("ntfs").reserved
    assert profile.key("I") == profile.key("ı")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{\n"name": }', "line 2: this is not valid JSON"),
        ("[" * 60_000, "not valid JSON"),
        ("[]", "'format' must be there"),
        (" " * 70_000, "limit-exceeded"),
        (document(version=2), "unknown-version"),
        (document(version=True), "'version' must be there"),
        (document(name=None), "'name' must be there"),
        (document(foldng="full"), "no setting 'foldng'"),
        (document(folding="upper"), "folding cannot be 'upper'"),
        (document(reserved="CON"), "'reserved' must be"),
        (document(max_name=255), "'max_name' must be"),
        (document(max_name={"size": 0, "unit": "utf-8"}), "max_name cannot be '0'"),
        (document(unicode_version="16.0"), "3.2 ... 15.0"),
        (document(form="insensitive"), "normal_form cannot be"),
        (document(normal_form="NFC"), "form cannot be 'none'"),
        (document(tailoring="turkic"), "folding cannot be 'none'"),
        (document(based_on="windows"), "unknown-target"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_profile_is_refused_with_its_cause(text, expected):
    with pytest.raises(InputError) as caught:
        parse_profile(text)
    assert expected in str(caught.value)


def test_all_wrong_settings_are_reported_together():
    with pytest.raises(InputError) as caught:
        parse_profile(document(folding=1, ends_of_path="yes", forbidden=[]))
    assert len(caught.value.problems) == 3
