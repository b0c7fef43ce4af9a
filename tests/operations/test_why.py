import json
import sys
from pathlib import Path

import pytest

from tests.archives.tars import member, tar
from tests.awkward import command
from tests.trees import Executable, posix_only, write_tree

TEXT = "設定ファイルの説明です。\nもう一行あります。\n"
CRLF = TEXT.replace("\n", "\r\n")

pytestmark = pytest.mark.usefixtures("in_a_new_directory")


def why(old, new, *options):
    old, new = (
        write_tree(name, files) if isinstance(files, dict) else files
        for name, files in (("old", old), ("new", new))
    )
    return json.loads(command("diff", old, new, "--why", "--json", *options, status=1).out)


@pytest.mark.parametrize(
    ("old", "new", "reasons"),
    [
        (TEXT, CRLF, ["line ends"]),
        (TEXT, "\ufeff" + TEXT, ["mark"]),
        (TEXT, TEXT.encode("cp932"), ["charset"]),
        (TEXT.encode("euc_jp"), CRLF.encode("cp932"), ["line ends", "charset"]),
        (TEXT.encode("cp932"), CRLF.encode("cp932"), ["line ends"]),
        (TEXT, TEXT.encode("iso2022_jp"), ["charset"]),
        ("plain\n", "plain\r\n".encode("utf-16"), ["line ends", "charset", "mark"]),
        (TEXT, CRLF + "more", ["content"]),
        (b"un caf\xe9 noir\n", b"un caf\xe8 noir\n", ["content"]),
        (b"\0\xff\r\n", b"\0\xff\n\n\n", ["content"]),
    ],
)
def test_each_way_of_saving_one_text_is_named(old, new, reasons):
    assert why({"a": old}, {"a": new})["why"] == {"a": reasons}


@posix_only
def test_modes_and_forms_of_names():
    found = why(
        {"é": "1", "run": "2"}, {"e\u0301": "1", "run": Executable(b"2")}, "--form=preserve"
    )
    assert found["why"] == {"e\u0301": ["name form"], "run": ["mode"]}
    assert found["equal_with"] == {
        "arguments": ["--form", "composed"],
        "rules": "",
        "modes_differ": True,
    }


def test_the_advice_comes_last_and_works():
    Path("a.tar").write_bytes(tar(member("p-1/a", b"1\n"), member("p-1/b", b"2")))
    write_tree("clone", {"a": "1\r\n", "b": "2"})
    last = command("diff", "a.tar", "clone", "--why", status=1).out.splitlines()[-1]
    assert last == "equal with: --strip-components 1 --text auto"
    command("diff", "a.tar", "clone", *last.split()[2:])
    assert "--strip-components 1" in command("diff", "a.tar", "clone", status=1).err


@pytest.mark.parametrize("charset", ["utf-8-sig", "iso2022_jp"])
def test_line_ends_alone_need_no_rule_for_the_charset(charset):
    found = why({"a": TEXT.encode(charset)}, {"a": CRLF.encode(charset)})
    assert found["equal_with"]["arguments"] == ["--text", "auto"]


@pytest.mark.parametrize("extra", [{"b": "2"}, {"a": "other\n"}])
def test_no_advice_hides_a_real_difference(extra):
    assert why({"a": "1\n"}, {"a": "1\r\n"} | extra)["equal_with"] is None


def test_a_manifest_file_is_explained_by_its_ids_alone():
    listed = command("manifest", write_tree("old", {"a": TEXT, "b": "1\n", "c": "x"})).out
    Path("saved").write_bytes(listed.encode())
    found = why("saved", {"a": CRLF.encode("cp932"), "b": "1\r\n", "c": "x"})
    assert found["why"] == {"a": ["line ends", "charset"], "b": ["line ends"]}
    Path("FILE").write_bytes(found["equal_with"]["rules"].encode())
    command("diff", "saved", "new", *found["equal_with"]["arguments"])
    assert why("saved", {"c": "y"})["why"]["c"] == ["unknown"]


def test_a_snapshots_contents_come_from_the_store():
    id = command("commit", write_tree("new", {"a": "1\r\n2\n", "b": "x"})).out.strip()
    assert why(id, {"a": "1\n2\r\n", "b": "y"})["why"] == {"a": ["line ends"], "b": ["content"]}


@pytest.mark.parametrize("twin", [TEXT, CRLF])
@pytest.mark.parametrize("legacy", [TEXT, CRLF])
def test_a_legacy_directory_gets_advice_that_spares_its_utf8_twin(legacy, twin):
    advice = why({"a": twin}, {"a": legacy.encode("cp932")})["equal_with"]
    assert advice["alone"] == {"new": ["--attributes", "FILE"]}
    write_tree(".", {"FILE": advice["rules"]})
    saved = command("manifest", "new", *advice["arguments"], *advice["alone"]["new"]).out
    write_tree(".", {"saved": saved})
    command("diff", "saved", "old", *advice["arguments"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes any bytes for a name")
@pytest.mark.parametrize("given", [(), ("--name-charset", "CP932")])
def test_legacy_names_get_advice_for_their_side_alone(given):
    name = "設定ファイルの説明.txt"
    write_tree("old", {name.encode("cp932"): TEXT.encode("cp932")})
    write_tree("new", {name: TEXT})
    out = command("diff", "old", "new", "--why", *given, status=1).out
    assert "equal if 'old' alone is read with: --name-charset CP932 --attributes FILE\n" in out
