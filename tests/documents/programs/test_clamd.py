"""The virus scan, against a real clamd."""

import random

import pytest

from pluto.documents import clamd_reports_limits, clamd_version, scan
from pluto.findings import Fault, Refusal
from tests.documents.samples import pdf, write, zipped
from tests.documents.scanner import MARKER, running_clamd

HUGE = b"a" * (3 << 20)


@pytest.fixture(scope="module", params=["yes", "no"])
def clamd(program, request):
    limits = ("MaxFileSize 1M", "StreamMaxLength 2M", "MaxFiles 100")
    with running_clamd(program("clamd"), *limits, f"AlertExceedsMax {request.param}") as socket:
        yield socket


def nested(depth):
    return zipped({"inner": nested(depth - 1)}) if depth else b"text"


REFUSED = {
    "marker": ("infected", MARKER),
    "marker in a document": ("infected", zipped({"word/document.xml": "<a/>", "word/macro.bin": MARKER})),
    "over the file limit": ("unscannable", random.Random(1).randbytes(3 << 19)),
    "over the stream limit": ("unscannable", HUGE),
    "huge member": ("unscannable", zipped({"word/document.xml": HUGE})),
    "member over the file limit": ("unscannable", zipped({"word/document.xml": HUGE[: 3 << 19]})),
    "huge member of a member": ("unscannable", zipped({"sheet.bin": zipped({"huge": HUGE})})),
    "deeply nested": ("unscannable", nested(12)),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(clamd, tmp_path, case):
    code, content = REFUSED[case]
    with pytest.raises(Refusal) as refusal:
        scan(write(tmp_path / "upload", content), clamd)
    assert refusal.value.code == code


def test_a_marker_behind_too_many_members_does_not_pass(clamd, tmp_path):
    members = {f"{number}.xml": f"<member number='{number}'/>" for number in range(150)}
    with pytest.raises(Refusal):
        scan(write(tmp_path / "upload", zipped(members | {"last": MARKER})), clamd)


@pytest.mark.parametrize(
    "content", [b"", HUGE[:1_000_000], nested(3), zipped({"a": b"a" * 500_000}), nested(3)[:-9]], ids=len
)
def test_clean_files_pass(clamd, tmp_path, content):
    assert scan(write(tmp_path / "upload", content), clamd) is None


def test_the_scan_comes_before_the_type(clamd, preview, out):
    summary = preview(MARKER, clamd=clamd)
    assert (summary.status, summary.code, summary.scanned) == ("refused", "infected", True)
    assert "Pluto.Marker" in summary.message
    assert sorted(path.name for path in out.iterdir()) == [".pluto-files", "summary.json"]


def test_the_summary_says_whether_it_was_scanned(clamd, preview):
    assert preview(pdf("見本"), clamd=clamd).scanned is True
    assert preview(pdf("見本")).scanned is False
    assert preview(b"", clamd=clamd).scanned is True
    assert preview(HUGE, clamd=clamd).scanned is False


def test_a_scanner_that_is_down_passes_nothing(preview, tmp_path):
    summary = preview(pdf("見本"), clamd=tmp_path / "none.sock")
    assert (summary.status, summary.code, summary.scanned) == ("failed", "scanner_down", False)
    with pytest.raises(Fault):
        clamd_version(tmp_path / "none.sock")


@pytest.mark.parametrize("alert", ["yes", "no"])
def test_probes(program, alert):
    with running_clamd(program("clamd"), f"AlertExceedsMax {alert}") as socket:
        assert clamd_version(socket).startswith("ClamAV")
        assert clamd_reports_limits(socket) == (alert == "yes")
