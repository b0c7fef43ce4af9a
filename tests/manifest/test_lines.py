"""Files that are kept as runs of lines give the same text and table as any others."""

from hypothesis import given
from hypothesis import strategies as st

from i18npath.manifest import FileLines, runs_of
from tests.trees import sha1

# Around the slash and the space in the order of bytes, and beyond U+FFFF.
names = st.sampled_from(["a", "a b", "a  a", "a-", "a0", "b", "é", "\uffee", "😀"])
paths = st.lists(names, min_size=1, max_size=4).map("/".join)


@given(st.dictionaries(paths, st.sampled_from(["file", "file", "link", "changed"]), min_size=1))
def test_runs_in_any_order_with_any_newer_ids(kinds):
    files = {p: sha1(p.encode()) for p in kinds if not any(o.startswith(f"{p}/") for o in kinds)}
    groups = {}
    for path, id in files.items():
        directory, _slash, name = path.rpartition("/")
        groups.setdefault((directory, kinds[path] == "link" and name), {})[name] = id
    runs = []
    for (directory, _link), ids in groups.items():
        prefix = f"{directory}/" if directory else ""
        below = (path.removeprefix(prefix) for path in files if path.startswith(prefix))
        others = {"".join(path.partition("/")[:2]) for path in below} - ids.keys()
        runs += runs_of(directory, list(ids), list(ids.values()), others)
    newer = {path: "0" * 40 for path in files if kinds[path] == "changed"}
    files |= newer
    text = b"".join(f"{files[p]}  {p}\n".encode() for p in sorted(files, key=str.encode))
    for lines in (
        FileLines(runs, newer),
        FileLines([b"".join(FileLines(runs, {}).blocks())], newer),
    ):
        assert (b"".join(lines.blocks()), lines.files, set(lines)) == (text, files, set(files))


def test_a_name_that_would_break_its_line_gets_none():
    assert runs_of("", ["a\nb"], ["0" * 40], []) is runs_of("a\nb", ["c"], ["0" * 40], []) is None
