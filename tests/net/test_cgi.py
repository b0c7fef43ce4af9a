import pytest
from hypothesis import given

from i18npath.net import PathInfoReader
from tests.net.refusals import refused
from tests.net.test_url_paths import PATHS


def test_unix_cgi_passes_octets():
    assert PathInfoReader().path(b"/d/Gr\xc3\xbc\xc3\x9fe") == "d/Grüße"
    assert PathInfoReader("CP932").path(b"/\x83\x5c.txt") == "ソ.txt"


def test_wsgi_passes_octets_as_latin_1():
    assert PathInfoReader().path("/d/GrÃ¼Ã\x9fe") == "d/Grüße"
    assert PathInfoReader().octets("/\xff/") == (b"\xff", b"")


def test_a_server_may_have_decoded_the_octets_itself():
    assert PathInfoReader(read_as="UTF-8").path("/日本") == "日本"


def test_an_ebcdic_server_that_recodes():
    reader = PathInfoReader(server_charset="IBM037", read_as="ISO-8859-1")
    # "/a/" and the Latin-1 reading of UTF-8's C3 BC, in EBCDIC.
    assert reader.path(bytes.fromhex("61 81 61 66 b7")) == "a/ü"


def test_an_ebcdic_server_that_passes_octets_separates_them_with_its_own_slash():
    reader = PathInfoReader(server_charset="IBM037")
    assert reader.segments(b"\x61doc\x61\xc3\xbc") == ("doc", "ü")
    assert refused(reader.path, b"\x61b\x2fc")[0] == "forbidden-character"


def test_an_escape_is_not_decoded_a_second_time():
    assert PathInfoReader().path("/a%2Fb%41") == "a%2Fb%41"


def test_an_empty_path_info_has_no_segments():
    assert PathInfoReader().segments("") == ()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (b"/a/caf\xe9", ("undecodable-octets", 6)),
        ("/a/日本", ("unencodable-character", 3)),
        ("a/b", ("invalid-path-info", 0)),
        ("/a/../b", ("bad-component", None)),
    ],
)
def test_a_bad_path_info_is_refused(value, expected):
    assert refused(PathInfoReader().path, value) == expected


@given(PATHS)
def test_every_kind_of_server_gives_the_same_path(path):
    octets = f"/{path}".encode()
    as_latin_1 = octets.decode("latin-1")
    ebcdic = PathInfoReader(server_charset="IBM037", read_as="latin1")
    assert PathInfoReader().path(octets) == PathInfoReader().path(as_latin_1) == path
    assert ebcdic.path(as_latin_1.encode("cp037")) == path
