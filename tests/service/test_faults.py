"""Whose fault an error is, and what a tenant is told of it."""

import errno
import sys
from pathlib import Path

import pytest

from pluto.findings import Fault, Refusal, UsageError
from pluto.service.faults import blame, for_tenant

HOME, JOB = Path("/srv/our home"), "20261225-090001-5f3a9c1e"


def refusal_after(error):
    try:
        try:
            raise error
        except Exception:
            raise Refusal("workbook_damaged") from None
    except Refusal as refusal:
        return refusal


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [
        (refusal_after(MemoryError()), "failed", "out_of_memory"),
        (refusal_after(OSError(errno.ENOMEM, "")), "failed", "out_of_memory"),
        (refusal_after(refusal_after(OSError(errno.EMFILE, ""))), "failed", "system_error"),
        (refusal_after(OSError(errno.EIO, "")), "failed", "system_error"),
        (refusal_after(OSError(errno.EACCES, "")), "failed", "system_error"),
        (refusal_after(OSError(errno.ENOSPC, "")), "failed", "disk_full"),
        (UsageError("font_unreadable", path=f"{sys.prefix}/lib/serif.otf"), "failed", "system_error"),
        (refusal_after(OSError(errno.EINVAL, "a seek to before the start")), "refused", "workbook_damaged"),
        (refusal_after(ValueError()), "refused", "workbook_damaged"),
        (UsageError("font_unreadable", path=f"{sys.prefix}/{JOB}/files/a.otf"), "refused", "font_unreadable"),
        (UsageError("font_not_embeddable", path="/usr/share/fonts/a.otf"), "refused", "font_not_embeddable"),
    ],
)
def test_a_reader_cannot_blame_the_input_for_the_machine(error, status, code):
    assert (blame(error).status, blame(error).code) == (status, code)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"{HOME}/state/sources/{JOB}/files/art/my font.otf", "art/my font.otf"),
        (f"/mnt/store/sources/{JOB}/files/a.otf", "a.otf"),
        (f"{HOME}/state/copies/sources/{JOB}/files/.{'0' * 32}/a.otf", "a.otf"),
        (f"cannot open '{HOME}/state/work/{JOB}/1/artwork-pdf/1.pdf'", "cannot open '1.pdf'"),
        ("/usr/share/fonts/brush/a.otf と /tmp/x/b.otf", "a.otf と b.otf"),
        ("2026/12/25, </job>, https://example.com/usr/a, /求人/a", None),
    ],
)
def test_no_path_of_ours_reaches_a_tenant(text, told):
    problem = for_tenant(UsageError("font_unreadable", path=text), HOME, JOB, "split")
    assert (problem.status, problem.values) == ("refused", {"path": told or text})


def test_the_operators_problems_are_only_named():
    problem = for_tenant(Fault("postal_data_damaged", path="/var/cache/pluto/a"), HOME, JOB, "split")
    assert (problem.code, problem.values) == (
        "stage_failed",
        {"stage": "split", "cause": "postal_data_damaged"},
    )
