"""Run spec/vectors.json, as a second implementation would. spec/README.i18n describes it."""

import json
import os
from pathlib import Path

import pytest

from i18npath import Environment, Manifest, Options, Worktree, certs, net, open_source
from i18npath.attributes import Attributes
from i18npath.paths import NameConverter
from tests.awkward import command
from tests.trees import UNIX, Executable, Link, bytewise, codes, refusal, write_tree

VECTORS = json.loads((Path(__file__).parent.parent / "spec/vectors.json").read_bytes())


@pytest.mark.parametrize("row", VECTORS["names"])
def test_names(row):
    names = NameConverter(
        Environment(row["charset"], windows=row["windows"]), row.get("form", "composed")
    )
    external = bytes.fromhex(row["external"])
    if "refused" in row:
        assert codes(refusal(names.to_internal, external)) == [row["refused"]]
    else:
        assert names.to_internal(external) == row["internal"]
        assert (names.to_external(row["internal"]) == external) == row["restored"]


@pytest.mark.parametrize("cut", [lambda data: [data], bytewise])
@pytest.mark.parametrize("row", VECTORS["contents"])
def test_contents(row, cut):
    attributes = Attributes(lambda _path: None, Environment(), given={"f": row["attributes"]})
    conversion, warnings = attributes.conversion("f"), []
    internal = conversion.to_internal(cut(bytes.fromhex(row["external"])), warnings.append)
    if "refused" in row:
        assert codes(refusal(list, internal)) == [row["refused"]]
    else:
        assert (b"".join(internal).hex(), codes(warnings)) == (row["internal"], row["warnings"])
        written = conversion.to_external(cut(bytes.fromhex(row["internal"])))
        assert b"".join(written).hex() == row["checkout"]


@pytest.mark.parametrize("row", VECTORS["trees"])
def test_trees(row, tmp_path):
    files = {path: bytes.fromhex(content) for path, content in row["files"].items()}
    if os.name == "nt" and "links" in row:
        pytest.skip("needs links and the execute bit")
    files |= {path: Executable(files[path]) for path in row.get("executable", ())}
    files |= {path: Link(target) for path, target in row.get("links", {}).items()}
    write_tree(tmp_path, files | dict.fromkeys(row["directories"]))
    manifest = (
        Worktree(tmp_path, UNIX, attributes=row["attributes"], hash=row.get("hash")).scan().manifest
    )
    expected = {key: row[key] for key in ("id", "snapshot_id") if key in row}
    assert {key: getattr(manifest, key) for key in expected} == expected != {}
    if "git_tree" in row:
        options = "--format=git-tree", "--id", f"--hash={row['hash']}", "--charset=UTF-8"
        assert command("manifest", tmp_path, *options).out.strip() == row["git_tree"]


@pytest.mark.parametrize("row", VECTORS["archives"])
def test_archives(row, tmp_path):
    def manifest():
        with open_source(
            tmp_path / "a", Options(strip_components=row["strip_components"])
        ) as source:
            return source.scan().manifest

    write_tree(tmp_path, {"a": bytes.fromhex(row["bytes"])})
    if "refused" in row:
        assert set(codes(refusal(manifest))) == {row["refused"]}
    else:
        assert manifest().id == row["id"]


@pytest.mark.parametrize("row", VECTORS["manifests"])
def test_manifests(row):
    assert Manifest(row["entries"]).id == row["id"]


@pytest.mark.parametrize("row", VECTORS["manifest_texts"])
def test_manifest_texts(row):
    text = bytes.fromhex(row["text"])
    if "refused" in row:
        assert codes(refusal(Manifest.parse, text)) == [row["refused"]]
    else:
        manifest = Manifest.parse(text)
        assert manifest.id == row["id"]
        assert row.get("snapshot_id") in (None, manifest.snapshot_id)


@pytest.mark.parametrize("row", VECTORS["network_names"])
def test_network_names(row):
    kind = row["kind"]
    encode = certs.encode_name if kind in ("cert", "key") else getattr(net, f"encode_{kind}")
    if row["encoded"] is None:
        assert refusal(encode, row["text"])
    else:
        assert encode(row["text"]) == row["encoded"]
