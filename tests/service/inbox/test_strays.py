"""Files that lie where no inbox is."""

import pytest

from pluto.service.inbox.folder import FolderInbox
from pluto.service.inbox.strays import StrayWatcher
from pluto.service.ledger.changes import Ledger
from pluto.service.pipelines.builtin import PIPELINES
from pluto.service.tenants.tenant_table import TenantTable
from tests.service.ledger.test_changes import Sent
from tests.service.rig import Rig

# Each file, and the name and the inbox in its answer.
STRAYS = {
    "in/名簿.csv": ("in/名簿.csv", "mail"),
    "in/Feed/jobs.csv": ("in/Feed", "feeds"),
    "in/cards/list.xlsx": ("in/cards", "mail"),
    "mail/a.dat": ("mail", "mail"),
    "jobs.xml": ("jobs.xml", "feeds"),
    "out/report.docx": ("out/report.docx", "documents"),
}
NO_STRAYS = [
    *("in/.DS_Store", "in/list.csv.part", "in/empty/Thumbs.db", "in/documents/a/b.pdf", ".ssh/config"),
    *(
        "out/20261225-090001-5f3a9c1e/cleaned.csv",
        "out/20261225-090001-5f3a9c1e.zip",
        "out/seen/summary.json",
    ),
]


def answers(jobs):
    assert all(f"Put it in in/{job.kind}/" in job.summary["message"] for job in jobs)
    return sorted((job.order.upload, job.kind) for job in jobs)


def look(rig, rounds):
    watcher = StrayWatcher(
        FolderInbox(TenantTable(rig.home, rig.database)), PIPELINES, Ledger(rig.database, Sent())
    )
    for _ in range(rounds):
        watcher.round()
    return answers(rig.jobs())


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path) as rig:
        yield rig


def test_each_is_answered_once_by_any_number_of_pickers_and_left_alone(rig):
    files = [rig.root / "tenants/acme" / name for name in (*STRAYS, *NO_STRAYS)]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("a")
    assert look(rig, 1) == []
    assert look(rig, 3) == look(rig, 3) == sorted(STRAYS.values())
    assert all(file.exists() for file in files)


def test_one_is_answered_when_it_is_closed_and_again_when_it_is_sent_again(rig):
    with (path := rig.inbox().parent / "list.csv").open("w"):
        assert look(rig, 2) == []
    assert len(look(rig, 2)) == 1
    path.write_text("more")
    assert len(look(rig, 2)) == 2
