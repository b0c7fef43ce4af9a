"""Whatever an attribute file holds, only our own problems come out."""

from hypothesis import given
from hypothesis import strategies as st

from i18npath.attributes import Attributes, rename_paths
from i18npath.attributes._ignore import Ignores
from i18npath.charsets import Environment
from i18npath.problems import InputError

WORDS = [
    *'*?[]!\\/"#-=: \t\r\n\n\0\x0c\x1c\x85\ufeff\u0301aé',
    *["**", "[:alpha:]", "\\303", "[attr]", "binary", " text", " eol=crlf", " filter=x"],
    *[" working-tree-encoding=", "UTF-16", "IBM037", 'file "', 'glob "', 'glob "*"\n', "* "],
    *['text "true"\n', 'charset "', 'lineend "NEL"\n', "text true ", "charset ", '"\n'],
]
texts = st.lists(st.sampled_from(WORDS), max_size=25).map("".join)
files = st.binary() | st.builds(str.encode, texts, st.sampled_from(["utf-8", "utf-8", "utf-16"]))
names = st.text(st.sampled_from("aé\u0301*[\\\r\udce9\ud800."), min_size=1, max_size=4)


@given(st.none() | files, files, files, st.lists(names), st.booleans())
def test_attribute_files_never_raise(mt, root, nested, listing, internal):
    stored = {".mt-attrs": mt, ".gitattributes": root, "a/.gitattributes": nested}
    batch, single = (Attributes(stored.get, Environment(), internal=internal) for _ in range(2))
    assert batch.conversions("a", listing) == [single.conversion(f"a/{name}") for name in listing]
    assert all(each.source in stored for each in batch.explain("a/a"))
    assert all(problem.paths[0] in stored and str(problem) for problem in batch.problems)


@given(st.dictionaries(st.sampled_from(["text", "charset", "lineend", "x"]), texts | st.text()))
def test_given_attributes_never_raise(values):
    attributes = Attributes({}.get, Environment(), given={"a": values})
    attributes.conversion("a")
    assert all(problem.paths == ("a",) for problem in attributes.problems)


@given(files, st.lists(texts | names, max_size=3), st.lists(names), st.booleans())
def test_ignore_patterns_never_raise(data, exclude, listing, is_directory):
    ignores = Ignores({".gitignore": data}.get, exclude=exclude, gitignore=True)
    expected = [ignores.explain(name, is_directory) is None for name in listing]
    assert ignores.keep("", listing, is_directory) == expected


@given(files)
def test_renaming_there_and_back_restores_every_byte(data):
    try:
        there = rename_paths(data, {"a": "renamed"})
    except InputError:
        return
    assert rename_paths(there, {"renamed": "a"}) == data
