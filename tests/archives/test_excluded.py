import zipfile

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
