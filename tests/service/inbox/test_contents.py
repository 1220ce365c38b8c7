"""Every upload is a job or has a reason why it is none."""

import hashlib
import os

import pytest

from pluto.findings import Refusal, UsageError
from pluto.service.inbox import contents as intake
from pluto.service.inbox.folder_upload import FolderUpload
from pluto.service.ledger.routing import QUICK_BYTES
from pluto.service.settings import TenantPlan
from tests.service.toy import TOYS


def examine(place, files):
    for name, text in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_text(text)
    upload = FolderUpload(place, next(iter(files)).partition("/")[0])
    return intake.examine(upload, upload.entries(), TOYS["mail"], TenantPlan())


def in_shift_jis(name):
    return os.fsdecode(name.encode("cp932"))


@pytest.mark.parametrize("others", [{}, {"job/job.toml": ""}])
def test_a_name_that_outgrows_the_limit_in_utf_8_is_refused(tmp_path, others):
    name = ("job/" if others else "") + in_shift_jis("名" * 84 + ".csv")
    with pytest.raises(Refusal) as caught:
        examine(tmp_path, {name: "a"} | others)
    assert caught.value.code == "upload_name_too_long"


@pytest.mark.parametrize(("extra", "is_small"), [("back.PDF", True), ("optouts.csv", False)])
def test_large_artwork_does_not_make_a_job_large(tmp_path, extra, is_small):
    files = {"job/job.toml": f"extra = '{extra}'", "job/list.csv": "a", f"job/{extra}": "x" * (5 << 20)}
    assert (examine(tmp_path, files).size <= QUICK_BYTES) == is_small


def test_what_word_leaves_in_a_folder_is_no_unfinished_upload(tmp_path):
    files = {"job/job.toml": "", "job/list.csv": "a", "job/~WRL0003.tmp": ""}
    assert examine(tmp_path, files).ignored == ["~WRL0003.tmp"]


def test_the_longest_name_is_taken(tmp_path):
    assert examine(tmp_path, {in_shift_jis("名" * 85): "a"}).main == "名" * 85


@pytest.mark.parametrize("name", ["a\\b.csv", "a:b.csv"])
def test_the_main_files_own_name_is_not_read_as_a_windows_path(tmp_path, name):
    assert examine(tmp_path, {"job/job.toml": "file_size = 1", f"job/{name}": "a"}).main == name


@pytest.mark.parametrize("key", ["file", "extra"])
def test_a_ticket_cannot_name_a_file_that_the_scanner_would_take_for_a_draft(tmp_path, key):
    with pytest.raises(intake.IncompleteUpload) as caught:
        examine(tmp_path, {"job/job.toml": f"{key} = '.a.part'", "job/.a.part": "a", "job/list.csv": "a"})
    assert caught.value.code == "upload_temporary"


def test_a_number_too_long_for_python_gets_an_answer(tmp_path):
    with pytest.raises((Refusal, UsageError)):
        examine(tmp_path, {"job/job.toml": "file_size = " + "9" * 5000, "job/list.csv": "a"})


def test_an_error_that_nobody_foresaw_is_a_refusal(tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "read_toml", lambda _: 1 / 0)
    with pytest.raises(Refusal) as caught:
        examine(tmp_path, {"job/job.toml": "", "job/list.csv": "a"})
    assert caught.value.code == "upload_not_understood"


def test_a_ticket_as_notepad_saves_it_and_powershell_fills_it(tmp_path):
    ticket = f"File = 'b.csv'\nfile-size = 1\nFile_SHA256 = '{hashlib.sha256(b'b').hexdigest().upper()} '"
    contents = examine(tmp_path, {"job/job.toml.txt": ticket, "job/a.csv": "a", "job/b.csv": "b"})
    assert (contents.main, contents.ignored) == ("b.csv", ["a.csv"])


def test_the_ticket_under_its_own_name_comes_first(tmp_path):
    files = {"job/job.toml": "", "job/job.toml.txt": "= =", "job/a.csv": "a"}
    assert examine(tmp_path, files).ignored == ["job.toml.txt"]


@pytest.mark.parametrize(
    ("ticket", "lang"), [("Lang = 'EN'\nextar = 1", "en"), ("lang = 'xx'", None), ("= =", None)]
)
def test_a_wrong_ticket_can_still_name_the_language_of_its_refusal(tmp_path, ticket, lang):
    with pytest.raises(UsageError):
        examine(tmp_path, {"job/job.toml": ticket, "job/a.csv": "a"})
    assert intake.asked_lang(FolderUpload(tmp_path, "job")) == lang
