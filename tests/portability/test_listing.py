import pytest

from i18npath.portability import Listing
from i18npath.problems import InputError


@pytest.mark.parametrize(
    ("system", "listed", "other_form", "other_case"),
    [
        ("ext4", "Café", False, False),
        ("ntfs", "Café", False, True),
        ("zfs-formD", "Café", True, False),
        ("apfs", "Café", True, True),
        ("hfs+", "Cafe\u0301", True, True),
    ],
)
def test_created_name_is_listed_and_found_as_on_its_system(system, listed, other_form, other_case):
    listing = Listing(system)
    assert listing.create("Café") == listing.lookup("Café") == listed
    assert list(listing) == [listed]
    assert ("Cafe\u0301" in listing, "CAFÉ" in listing) == (other_form, other_case)


def test_taken_name_is_refused_or_opened():
    listing = Listing("ntfs", ["Readme"])
    with pytest.raises(InputError, match=r"name-collision.*Readme, README"):
        listing.create("README")
    assert listing.create("README", exist_ok=True) == "Readme"
    assert len(listing) == 1


@pytest.mark.parametrize("name", ["aux.c", "a.", "a/b", "", "..", "a" * 256])
def test_refused_name_changes_nothing(name):
    listing = Listing("ntfs", ["old"])
    with pytest.raises(InputError):
        listing.create(name)
    with pytest.raises(InputError):
        listing.rename("old", name)
    assert list(listing) == ["old"]


def test_rename_respells_but_never_replaces():
    listing = Listing("exfat", ["Readme", "b"])
    assert listing.rename("readme", "README") == "README"
    with pytest.raises(InputError):
        listing.rename("b", "readme")
    assert listing.remove("B") == "b"
    assert list(listing) == ["README"]
    with pytest.raises(KeyError):
        listing.remove("b")
    with pytest.raises(KeyError):
        listing.rename("b", "c")


def test_listing_that_contradicts_the_profile_is_refused():
    with pytest.raises(InputError, match="name-collision"):
        Listing("apfs", ["a", "A"])
