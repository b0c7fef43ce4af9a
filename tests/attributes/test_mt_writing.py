import pytest

from i18npath.attributes import Stanza, append_stanzas, escape_glob, format_stanzas, rename_paths
from i18npath.problems import InputError
from tests.attributes.trees import tree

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


def test_every_string_of_a_file_stanza_is_renamed_and_none_of_a_glob():
    text = 'file "x" "{0}"\n  # glob "a:b"\n  "{0}/c"\nnote "a:b"\nglob "x" "a:b"\n'
    assert rename_paths(text.format("a:b").encode(), {"a:b": "b"}) == text.format("b").encode()


def test_paths_get_a_line_each_and_patterns_fill_theirs():
    patterns = [f"*.extension{number}" for number in range(6)]
    stanzas = [
        Stanza("glob", patterns, {"text": "true", "charset": "CP932"}, "Sources.\n\nAll of them."),
        Stanza("file", [], {"text": "true"}),
        Stanza("file", ["a.txt", "読む.txt"], {"text": "false"}),
    ]
    assert format_stanzas(stanzas) == (
        "# Sources.\n#\n# All of them.\n"
        'glob "*.extension0" "*.extension1" "*.extension2" "*.extension3" "*.extension4"\n'
        '     "*.extension5"\ntext "true"\ncharset "CP932"\n'
        '\nfile "a.txt"\n     "読む.txt"\ntext "false"\n'
    )


@pytest.mark.parametrize("name", ["a[1].txt", "!a", "a*", "#a", "a b "])
def test_escaped_name_is_a_pattern_for_itself_alone(name):
    attributes = tree(format_stanzas([Stanza("glob", [escape_glob(name)], {"text": "true"})]))
    assert [each for each in (name, "a1.txt", "a", "ab") if attributes.explain(each)] == [name]
    assert not attributes.problems


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-be"])
@pytest.mark.parametrize(
    ("before", "kept"),
    [
        ('glob "*"\r\ntext "true"', 'glob "*"\r\ntext "true"'),
        ("# old\r\ntext true *\r\n", '# old\r\nglob "*" text "true"'),
    ],
)
def test_appended_stanza_is_saved_as_the_file_is(before, kept, codec):
    added = [Stanza("file", ["é"], {"text": "false"})]
    after = f'\ufeff{kept}\r\n\r\nfile "é"\r\ntext "false"\r\n'
    assert append_stanzas(f"\ufeff{before}".encode(codec), added) == after.encode(codec)
    assert append_stanzas(b"", added) == 'file "é"\ntext "false"\n'.encode()
