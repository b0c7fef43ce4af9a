import pytest

from i18npath.attributes._mt_attrs import rename_paths
from i18npath.problems import InputError

STANZAS = (
    '\ufefffile "{0}"\n text  "true" \n\n# file "a:b" "\n'
    'glob "a:b"\nnote "file \\"a:b\\""\nprofile "a:b"\nfile\n"{0}/読 む"\nfile "a:bc"'
)
OLD_LINES = "\ufefftext  true {0} \n\n# x a:b\ntext true {0}/読 む\nnote a:b a:bc"


@pytest.mark.parametrize("text", [STANZAS, OLD_LINES], ids=["stanzas", "old"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_only_the_renamed_paths_change(text, codec, end):
    before, after = (text.format(name).replace("\n", end).encode(codec) for name in ("a:b", "a_b"))
    assert rename_paths(before, {"a:b": "a_b"}) == after


@pytest.mark.parametrize(
    ("path", "renames", "expected"),
    [
        ("d./e./f", {"d.": "d_", "d./e.": "d_/e_"}, "d_/e_/f"),
        ("d./e./f", {"d.": "d_", "d./e.": "d./e_"}, "d_/e_/f"),
        ("a", {"a": "b", "b": "c"}, "b"),
        ("cafe\u0301.", {"café.": "café_"}, "café_"),
        ("café./a", {"cafe\u0301.": "café_"}, "café_/a"),
        ('a\\"b', {'a"b': "a_b"}, "a_b"),
    ],
)
def test_new_path(path, renames, expected):
    assert rename_paths(f'file "{path}"'.encode(), renames) == f'file "{expected}"'.encode()


def test_file_that_is_not_text_is_refused():
    with pytest.raises(InputError, match="undecodable-text"):
        rename_paths(b'file "caf\xe9"', {"a": "b"})
