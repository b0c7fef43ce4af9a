import contextlib
import hashlib

import pytest

from i18npath._operations._explain import explain
from i18npath.cli import main
from tests.evidence.texts import JAPANESE, RUSSIAN
from tests.trees import codes, refusal, sha1, write_tree


def rule(charset):
    return f'glob "*.txt"\ntext "true"\ncharset "{charset}"\n'.encode()


@pytest.mark.parametrize(
    ("rules", "data", "found", "problem"),
    [
        (b"", JAPANESE.encode("cp932"), "it reads as CP932 ('// 設定ファイル", ""),
        (b"", b"\0\1\2", "it looks binary", ""),
        (rule("UTF-8"), RUSSIAN.encode("koi8_r"), "it reads as KOI8-R ('// Читаем", "undecodable"),
        (rule("CP1251"), RUSSIAN.encode("koi8_r"), "it reads as KOI8-R ('// Читаем", ""),
        (
            rule("CP1252"),
            b"\xef\xbb\xbfcaf\xc3\xa9",
            "it reads as UTF-8-BOM ('café')",
            "wrong-charset",
        ),
        (rule("GBK"), "设置".encode(), "it reads as UTF-8 ('设置')", "wrong-charset"),
        (rule("latin1"), b"caf\xe9", "valid ISO-8859-1", ""),
        (rule("CP1250"), b"Gr\xfc\xdfe, sch\xf6n, \xe4hnlich", "valid CP1250", ""),
        (rule("UTF-16"), "abc".encode("utf-16"), "valid UTF-16", ""),
        (b'file "A.txt"\ntext "true"\n', b"a", "it reads as US-ASCII", "unmatched-rule"),
    ],
    ids=range(10),
)
def test_the_charset_that_is_found(tmp_path, capfd, rules, data, found, problem):
    write_tree(tmp_path, {".mt-attrs": rules, "a.txt": data})
    main(["explain", str(tmp_path / "a.txt")])
    output = capfd.readouterr()
    assert f"charset found: {found}" in output.out
    assert problem in output.err if problem else not output.err


def test_neighbours_speak_for_a_short_file(tmp_path):
    write_tree(tmp_path, {"a": "да".encode("koi8_r"), "b": RUSSIAN.encode("koi8_r")})
    result = explain(tmp_path / "a", root=tmp_path)
    assert (result.path, result.readings[0].charset.name) == ("a", "KOI8-R")
    assert result.id == sha1(b"\xc4\xc1")


def test_rules_from_outside_and_another_hash(tmp_path, capfd):
    write_tree(tmp_path, {"rules": rule("CP1252"), "tree/a.txt": b"\xe9"})
    options = ["--attributes", str(tmp_path / "rules"), "--hash", "sha256"]
    main(["explain", str(tmp_path / "tree/a.txt"), *options])
    assert f"content id: {hashlib.sha256('é'.encode()).hexdigest()}" in capfd.readouterr().out


def test_the_help_offers_no_option_for_archives(capfd):
    with contextlib.suppress(SystemExit):
        main(["explain", "--help"])
    shown = capfd.readouterr().out
    assert "--attributes" in shown
    assert "--strip-components" not in shown


def test_a_file_outside_the_root_is_refused(tmp_path):
    write_tree(tmp_path, {"a": b"", "root/b": b""})
    assert codes(refusal(explain, tmp_path / "a", root=tmp_path / "root")) == ["no-file"]
