"""The warnings that only `check` gives."""

import io

import pytest

from i18npath import OperationError, check_paths
from i18npath._operations import Policy, check_list, read_paths
from i18npath.paths import BOOKKEEPING


def found(*paths, **policy):
    problems = check_list(paths, policy=Policy(**policy)).problems
    assert {problem.severity for problem in problems} <= {"warning"}
    return [(problem.code, *problem.paths) for problem in problems]


@pytest.mark.parametrize(
    ("name", "alias"),
    [
        ("longdirname", "LONGDI~1"),
        ("Program Files", "progra~1"),
        ("index.html", "INDEX~1.HTM"),
        (".profile", "PROFIL~1"),
        ("a+b.c.txt", "A_BC~1.TXT"),
    ],
)
def test_a_name_that_is_its_siblings_short_name(name, alias):
    assert found(f"{name}/a", f"{alias}/b") == [("short-name-alias", *sorted((name, alias)))]
    assert found(name, alias, target="exfat,linux") == []
    assert check_paths([name, alias]) == ()


@pytest.mark.parametrize(
    "names",
    [("longdi", "LONGDI~1"), ("longdirname", "LONGDI~2"), ("longdirname.c", "LONGDI~1"), ("a~1",)],
)
def test_a_tilde_that_is_no_siblings_short_name(names):
    assert found(*names) == []


def test_windows_makes_no_directory_whose_path_leaves_no_room_for_a_short_name():
    assert found("d" * 247 + "/a", "f" * 251) == []
    assert found("d" * 248 + "/e/a") == [("long-path", "d" * 248)]
    assert found("d" * 240 + "/a", root_length=7) == [("long-path", "d" * 240)]
    assert found("d" * 251 + "/a", target="linux") == []


def test_git_for_windows_refuses_lpt0():
    assert found("LPT0.txt", "lpt00", "com0") == [("reserved-name", "LPT0.txt")]
    assert found("lpt0", target="macos") == []


def test_a_garbled_name_is_reported_once_with_what_was_meant():
    assert found("grÃ¶ÃŸe/a", "grÃ¶ÃŸe/b", "größe") == [("garbled-name", "grÃ¶ÃŸe")]
    assert "'読む.txt'" in check_list(["ô╟é▐.txt"]).problems[0].message


def test_an_empty_list():
    assert found() == [("empty-list",)]


def test_the_hint_for_an_undecodable_name_shows_how_it_reads():
    [problem] = check_list(["設定ファイル.txt".encode("cp932")]).problems
    assert "設定ファイル" in problem.hint
    assert "--name-charset CP932" in problem.hint


@pytest.mark.parametrize("kept_by_a_tool", [*sorted(BOOKKEEPING), "MT"])
def test_a_long_list_is_judged_as_a_whole(kept_by_a_tool):
    filler = [b"d/%d" % number for number in range(2500)]
    home = kept_by_a_tool.encode()
    paths = [b"d/x", home + b"/aux", *filler, home + b"/options", b"d/X", b"."]
    assert [each.paths for each in check_list(iter(paths)).problems] == [("d/X", "d/x")]


@pytest.mark.parametrize("separator", [b"\0", b"\n", b"\r\n"])
def test_a_list_is_read_whole_wherever_it_is_cut(tmp_path, monkeypatch, separator):
    paths = [b"a", b"\xef\xbb\xbfb", b"long name/" * 3, b"\xff\xfec"]
    (tmp_path / "list").write_bytes(separator.join(paths))
    for size in range(4, 20):
        monkeypatch.setattr("i18npath._operations._inputs.CHUNK_SIZE", size)
        assert list(read_paths(str(tmp_path / "list"), nul=separator == b"\0")) == paths


@pytest.mark.parametrize("is_piped", [False, True])
def test_a_list_past_the_limit_is_refused_before_its_first_path(tmp_path, monkeypatch, is_piped):
    (tmp_path / "list").write_bytes(data := b"a\n" * 6)
    monkeypatch.setattr("i18npath._operations._inputs.MAX_LIST_BYTES", 11)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    with pytest.raises(OperationError, match="limit-exceeded"):
        next(read_paths("-" if is_piped else str(tmp_path / "list"), nul=False))
