"""The record that release 1.0 kept for Mercurial and dulwich."""

from pathlib import Path

import pytest

from i18npath.charsets import LineEnd
from i18npath.contents import Conversion, LineRule
from i18npath.vcs._plugin._ledger import LedgerEntry, read_ledger
from tests.trees import codes, refusal

STORED = (Path(__file__).parents[1] / "fixtures/host-forms-1").read_bytes()
EMPTY = "da39a3ee5e6b4b0d3255bfef95601890afd80709"
RECORDS = {
    "doc/読む.txt".encode(): LedgerEntry(Conversion("CP932", LineEnd.CRLF)),
    b"caf\xe9.rc": LedgerEntry(Conversion("UTF-16LE", LineEnd.LF, LineRule.GIT), EMPTY),
    b"run.bat": LedgerEntry(Conversion(None, LineEnd.CRLF, LineRule.GIT_AUTO)),
    b"raw": LedgerEntry(Conversion()),
}


def ledger(directory, data):
    (directory / "i18npath-forms").write_bytes(data)
    return read_ledger(directory / "i18npath-forms")


def test_version_1_is_read(tmp_path):
    """The fixture has a line that a later one overrides, and one that a crash cut short."""
    assert ledger(tmp_path, STORED) == RECORDS


@pytest.mark.parametrize("line", [b'[2, "a", null, null, "ALL", null]', b'[2, {"path": "a"}]'])
def test_later_version_is_refused_whatever_its_fields(tmp_path, line):
    assert codes(refusal(ledger, tmp_path, STORED + b"\n" + line)) == ["unknown-version"]


@pytest.mark.parametrize(
    "line", [b"7", b"[]", b"{}", b'"1"', b"[1,2,3,4,5,6]", b'[1, "a", "none", null, "ALL", null]']
)
def test_damaged_line_is_refused(tmp_path, line):
    assert codes(refusal(ledger, tmp_path, line)) == ["unreadable-forms"]
