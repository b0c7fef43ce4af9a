import zipfile

import pytest

from i18npath import InputError, build_manifest
from i18npath.archives import ZipSource
from tests.archives.zips import assemble
from tests.programs import i18npath


def test_an_excluded_entry_need_not_be_well_formed(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a//b", "")
        archive.writestr("kept", "")
    assert i18npath("manifest", tmp_path / "a.zip", check=False).returncode == 1
    assert i18npath("manifest", tmp_path / "a.zip", "--exclude", "a*").stdout[42:] == b"kept\n"


def test_an_excluded_entry_need_not_be_the_only_one_at_its_place(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("a", "a/b", "kept"):
            archive.writestr(name, "")
    assert i18npath("manifest", tmp_path / "a.zip", check=False).returncode == 1
    assert i18npath("manifest", tmp_path / "a.zip", "--exclude", "a").stdout[42:] == b"kept\n"


def test_build_manifest_refuses_only_the_bad_names_that_are_not_excluded(saved):
    with ZipSource(saved(assemble(b"old/caf\x82", b"new/caf\x82", b"kept"))) as source:
        assert list(build_manifest(source, exclude=["old", "new"]).manifest.files) == ["kept"]
        with pytest.raises(InputError) as refusal:
            build_manifest(source, exclude=["old"])
    assert [problem.paths for problem in refusal.value.problems] == [("new/caf\udc82",)]
