"""The record of the forms that the files of Mercurial and dulwich are in."""

import os
from pathlib import Path

import pytest

from i18npath.charsets import LineEnd
from i18npath.contents import Conversion, LineRule
from i18npath.vcs._host_ledger import Ledger, Record
from tests.trees import codes, refusal

STORED = (Path(__file__).parents[1] / "fixtures/host-forms-1").read_bytes()
EMPTY = "da39a3ee5e6b4b0d3255bfef95601890afd80709"
RECORDS = {
    "doc/読む.txt".encode(): Record(Conversion("CP932", LineEnd.CRLF)),
    b"caf\xe9.rc": Record(Conversion("UTF-16LE", LineEnd.LF, LineRule.GIT), EMPTY),
    b"run.bat": Record(Conversion(None, LineEnd.CRLF, LineRule.GIT_AUTO)),
    b"raw": Record(Conversion()),
}


def ledger(directory, data):
    (directory / "i18npath-forms").write_bytes(data)
    return Ledger(os.fsencode(directory))


def test_version_1_is_read(tmp_path):
    """The fixture has a line that a later one overrides, and one that a crash cut short."""
    assert ledger(tmp_path, STORED).records == RECORDS


def test_version_1_is_written(tmp_path):
    ledger(tmp_path, STORED + b'\n[1, "gone", null, null, "ALL", null]').tidy([b"gone"])
    assert [place.name for place in tmp_path.iterdir()] == ["i18npath-forms"]
    lines = STORED.split(b"\n")
    assert (tmp_path / "i18npath-forms").read_bytes().split(b"\n") == [b"", *lines[3:]]


@pytest.mark.parametrize("line", [b'[2, "a", null, null, "ALL", null]', b'[2, {"path": "a"}]'])
def test_later_version_is_refused_whatever_its_fields(tmp_path, line):
    assert codes(refusal(ledger, tmp_path, STORED + b"\n" + line)) == ["unknown-version"]


@pytest.mark.parametrize(
    "line", [b"7", b"[]", b"{}", b'"1"', b"[1,2,3,4,5,6]", b'[1, "a", "none", null, "ALL", null]']
)
def test_damaged_line_is_refused(tmp_path, line):
    assert codes(refusal(ledger, tmp_path, line)) == ["unreadable-forms"]
