import pytest

from i18npath.contents._conversion import Conversion
from i18npath.contents._evidence import likeness, looks_internal, telling, words


@pytest.mark.parametrize(
    ("data", "charset", "expected"),
    [
        ("мир\n".encode(), "KOI8-R", True),
        ("мир\n".encode("koi8-r"), "KOI8-R", False),
        ("мир".encode()[:-1], "KOI8-R", False),
        ("мир\n".encode(), "UTF-8", False),
        ("мир\n".encode(), None, False),
        (b"plain\n", "KOI8-R", False),
        (b"plain\n", "UTF-16LE", True),
        ("мир\n".encode("utf-16-le"), "UTF-16LE", False),
    ],
)
def test_utf8_is_told_from_the_named_charset_however_it_is_cut(data, charset, expected):
    for chunks in ([data], [bytes([byte]) for byte in data]):
        assert looks_internal(chunks, Conversion(charset)) is expected


def test_the_right_reading_keeps_more_words_than_a_wrong_one():
    known, edited = words(["привет мир, hello".encode()]), "привет всем, hello"
    misread = edited.encode("koi8-r").decode("cp1251")
    assert likeness([edited.encode()], known) == (1, True)
    assert likeness([misread.encode()], known) == (0, True)


def test_ascii_and_short_words_tell_nothing():
    assert telling(words(["hello и привет".encode()])) == {"привет".encode()}
