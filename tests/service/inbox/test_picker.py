"""The picker, round by round, in this process."""

import errno
import hashlib
import os
import shutil
import signal
import unicodedata

import pytest

from pluto.findings import UsageError
from pluto.service.inbox.folder import FolderInbox
from pluto.service.inbox.folder_upload import FolderUpload
from pluto.service.inbox.picker import Picker
from pluto.service.ledger.changes import Ledger
from pluto.service.pipelines.builtin import PIPELINES
from pluto.service.storage.areas import open_storage
from pluto.service.storage.sources import JobSources
from pluto.service.tenants.tenant_table import TenantTable
from tests.service.rig import Rig
from tests.service.toy import TOYS


class NoPost:
    def send(self, *_):
        pass

    def wake(self, _):
        pass

    def receives(self, _):
        return False


def picker_for(rig, pipelines=TOYS):
    inbox = FolderInbox(TenantTable(rig.home, rig.database))
    return Picker(rig.home, inbox, pipelines, Ledger(rig.database, NoPost()), open_storage(rig.home).sources)


def rounds(picker, count=3):
    for _ in range(count):
        picker.round()
        picker.wait()


@pytest.fixture
def rig(tmp_path):
    earlier = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with Rig(tmp_path / "home", "[plans.default]\nmax_bytes = 1000\n") as rig:
        yield rig
    signal.signal(signal.SIGIO, earlier)


def test_a_file_is_taken_when_unchanged_and_closed(rig):
    picker, path = picker_for(rig), rig.inbox() / "list.csv"
    with path.open("w") as file:
        print("a", file=file, flush=True)
        rounds(picker)
        assert not rig.jobs()
        print("b", file=file)
    rounds(picker, 1)
    assert not rig.jobs()
    rounds(picker, 1)
    (job,) = rig.jobs()
    assert JobSources(picker.sources, job.id).files.read("list.csv") == b"a\nb\n"
    assert not path.exists()
    rig.drop("list.csv", "a\nb\n")
    rounds(picker)
    assert len(rig.jobs()) == 2


INCOMPLETE = [
    ("list.csv.part", "a", "upload_temporary"),
    ("list.csv.FILEPART", "a", "upload_temporary"),
    ("job", {"list.csv": "a"}, "ticket_missing"),
    ("job", {"job.toml": ""}, "upload_main_missing"),
    ("job", {"job.toml": "", "a.csv": "a", "b.pdf.part": ""}, "upload_temporary"),
    ("job", {"job.toml": "extra = 'logo.png'", "a.csv": "a"}, "upload_file_missing"),
    ("job", {"job.toml": "file_size = 5", "a.csv": "a"}, "upload_size_differs"),
    ("job", {"job.toml": f"file_sha256 = '{'ab' * 32}'", "a.csv": "a"}, "upload_hash_differs"),
]


@pytest.mark.parametrize(("name", "content", "code"), INCOMPLETE)
def test_an_incomplete_upload_waits_until_its_deadline(rig, name, content, code):
    rig.drop(name, content)
    rounds(picker_for(rig))
    assert not rig.jobs()
    rounds(picker_for(Rig(rig.root, upload_deadline_seconds=1e-6)))
    assert [job.summary["code"] for job in rig.jobs()] == [code]
    assert not any(rig.inbox().iterdir())


REFUSED = [
    ("job.toml", "", "ticket_without_folder"),
    ("big.csv", "a" * 1001, "bytes_over_plan"),
    ("job", {"job.toml": "extra = '../beside.csv'", "a.csv": "a"}, "ticket_path_outside"),
    ("job", {"job.toml": "extra = '/made/up.csv'", "a.csv": "a"}, "ticket_path_outside"),
    ("job", {"job.toml": "Block-Rows = 1", "a.csv": "a"}, "ticket_key_reserved"),
    ("job", {"job.toml": "max_rows = 99", "a.csv": "a"}, "ticket_key_reserved"),
    ("job", {"job.toml": "extar = 1", "a.csv": "a"}, "option_misspelt"),
    ("job", {"job.toml": "file_size = 'x'", "a.csv": "a"}, "ticket_manifest"),
    ("job", {"job.toml": "file_size = -1", "a.csv": "a"}, "ticket_manifest"),
    ("job", {"job.toml": f"file_sha256 = '{'ab' * 16}'", "a.csv": "a"}, "ticket_manifest"),
    ("job", {"job.toml": "file_size = 1\nfile-size = 2", "a.csv": "a"}, "option_repeated"),
    ("job", {"job.toml": "file_size = 2000", "a.csv": "a" * 1001}, "bytes_over_plan"),
    ("job", {"job.toml": "= =", "a.csv": "a"}, "ticket_syntax"),
    ("job", {"job.toml": "", "a.csv": "a", "b.csv": "b"}, "upload_ambiguous"),
    ("job", {"job.toml": "", "a/" * 9 + "a.csv": "a"}, "upload_too_many"),
]


@pytest.mark.parametrize(("name", "content", "code"), REFUSED)
def test_a_wrong_upload_is_refused_at_once(rig, name, content, code):
    rig.drop(name, content)
    rounds(picker_for(rig))
    assert [job.summary["code"] for job in rig.jobs()] == [code]
    assert rig.stored() == []


def test_a_refusal_is_in_the_tickets_language(rig):
    rig.drop("job", {"job.toml": "lang = 'ja'\nworkers = 9", "a.csv": "a"})
    rounds(picker_for(rig))
    assert "運用者" in rig.accepted("job").summary["message"]


def test_links_and_pipes_are_never_followed(rig, tmp_path):
    (other := tmp_path / "other").mkdir()
    (other / "a.csv").write_text("kept")
    (rig.inbox() / "link.csv").symlink_to(other / "a.csv")
    (rig.inbox() / "folder").symlink_to(other)
    os.mkfifo(rig.inbox() / "pipe.csv")
    rig.drop("job", {"job.toml": "extra = 'sub/a.csv'", "list.csv": "a"})
    (rig.inbox() / "job" / "sub").symlink_to(other)
    rounds(picker_for(rig))
    assert [job.summary["code"] for job in rig.jobs()] == ["upload_link"] * 4
    assert (other / "a.csv").read_text() == "kept"
    assert rig.stored() == []


def test_a_folder_as_desktops_send_it(rig):
    ticket = f"\ufeffextra = 'art\\ロゴ.PNG'\r\nfile_size = 1\r\nfile_sha256 = '{hashlib.sha256(b'a').hexdigest()}'"
    logo, listing = unicodedata.normalize("NFD", "art/ロゴ.png"), os.fsdecode("名簿.csv".encode("cp932"))
    rig.drop(
        "job", {"Job.toml": ticket, listing: "a", logo: "l", ".DS_Store": "", "memo.txt": "", "~$x.csv": ""}
    )
    rounds(picker := picker_for(rig))
    (job,) = rig.jobs()
    assert (job.order.file, job.order.ignored) == ("名簿.csv", [".DS_Store", "memo.txt", "~$x.csv"])
    assert JobSources(picker.sources, job.id).ticket() == {"format": 1, "extra": logo}


@pytest.mark.parametrize(
    ("owner", "step"), [(JobSources, "put_file"), (Ledger, "accept"), (shutil, "rmtree")]
)
def test_a_picker_that_stops_at_any_step_loses_and_repeats_nothing(rig, monkeypatch, owner, step):
    def stop(*_, **__):
        raise OSError(28, "No space left on device")

    rig.drop("list.csv", "a")
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, stop)
        rounds(picker_for(rig))
    (claim,) = (rig.root / "tenants/acme/.pluto/taken").iterdir()
    rounds(picker := picker_for(rig))
    (job,) = rig.jobs()
    assert JobSources(picker.sources, job.id).files.read("list.csv") == b"a"
    assert not claim.exists()


def test_a_writer_that_comes_just_before_the_claim_is_awaited(rig, monkeypatch):
    claim, files = FolderInbox.claim, []
    rig.drop("list.csv", "a")

    def late_writer(*arguments):
        files.append((rig.inbox() / "list.csv").open("a"))
        return claim(*arguments)

    monkeypatch.setattr(FolderInbox, "claim", late_writer)
    rounds(picker := picker_for(rig))
    assert not rig.jobs()
    with files[0] as file:
        file.write("b")
    rounds(picker)
    assert rig.jobs()[0].order.size == 2


def test_without_leases_the_picker_waits_longer(rig, monkeypatch):
    monkeypatch.setattr(FolderUpload, "is_being_written", lambda *_: None)
    rig.drop("list.csv", "a")
    rounds(picker_for(rig))
    assert not rig.jobs()
    rounds(picker_for(Rig(rig.root, settle_seconds=1e-6)))
    assert len(rig.jobs()) == 1


def test_two_pickers_take_each_job_once(rig):
    for number in range(20):
        rig.drop(f"{number}.csv", "a")
    pickers = [picker_for(rig), picker_for(rig)]
    while any(rig.inbox().iterdir()) or any(rig.root.glob("tenants/acme/.pluto/taken/*")):
        for step in (Picker.round, Picker.wait):
            for picker in pickers:
                step(picker)
    assert sorted(job.order.file for job in rig.jobs()) == sorted(f"{number}.csv" for number in range(20))


def test_the_older_file_is_accepted_first(rig):
    for name, time in (("a.csv", 2000), ("b.csv", 1000)):
        rig.drop(name, "a")
        os.utime(rig.inbox() / name, (time, time))
    rounds(picker_for(rig))
    assert rig.accepted("b.csv").accepted < rig.accepted("a.csv").accepted


def test_the_ids_of_a_burst_sort_oldest_first(rig):
    names = [f"{number:02}.csv" for number in reversed(range(20))]
    for time, name in enumerate(names, 1000):
        rig.drop(name, "a")
        os.utime(rig.inbox() / name, (time, time))
    rounds(picker_for(rig))
    assert [job.order.upload for job in sorted(rig.jobs(), key=lambda job: job.id)] == names


def test_a_ticket_that_the_machine_cannot_read_is_not_refused(rig, monkeypatch):
    def read(_):
        raise UsageError("input_unreadable", file="job.toml", cause="") from OSError(errno.EMFILE, "")

    rig.drop("job", {"job.toml": "", "a.csv": "a"})
    with monkeypatch.context() as patch:
        patch.setattr("pluto.service.inbox.contents.read_toml", read)
        rounds(picker := picker_for(rig))
    assert not rig.jobs()
    rounds(picker)
    assert [job.state for job in rig.jobs()] == ["running"]


def test_a_folder_without_any_of_its_pictures_waits_a_while_for_them(rig):
    rig.drop("job", {"job.toml": "logo = 'photos/{id}.png'", "a.csv": "a"})
    rounds(picker_for(rig, PIPELINES))
    assert not rig.jobs()
    rounds(picker_for(Rig(rig.root, settle_seconds=1e-6), PIPELINES))
    assert [job.state for job in rig.jobs()] == ["running"]
