"""The files of an upload that cells can name, and that they can name no other."""

import errno
import io
import unicodedata

import pytest

from pluto.findings import Fault, Refusal
from pluto.mail import Ticket
from pluto.pdf import Press
from pluto.service.inbox import contents
from pluto.service.inbox.folder_upload import FolderUpload
from pluto.service.pipelines.builtin import PIPELINES
from pluto.service.pipelines.pictures import StoredPictures
from pluto.service.settings import TenantPlan
from pluto.service.storage.areas import FolderArea
from pluto.service.storage.sources import JobSources

FILES = ["photos/1.png", "photos/a/2.PNG", "photos/._1.png", "photos/3.jpg", "photos.png", "top.jpg"]
ON_A_MAC = unicodedata.normalize("NFD", "photos/ゴールド.png")


def examine(place, template, plan=None):
    ticket = f"[[element]]\nbox = [0, 0, 9, 9]\nimage = '{template}'"
    for name in ("job.toml", "list.csv", *FILES):
        (place / "job" / name).parent.mkdir(parents=True, exist_ok=True)
        (place / "job" / name).write_text(ticket)
    upload = FolderUpload(place, "job")
    return contents.examine(upload, upload.entries(), PIPELINES["mail"], plan or TenantPlan())


@pytest.mark.parametrize(
    ("template", "taken"),
    [
        ("photos/{番号}.png", ["photos/1.png", "photos/a/2.PNG"]),
        (".\\Photos\\{支店}\\{番号}.png", ["photos/a/2.PNG"]),
        ("{番号}.jpg", ["photos/3.jpg", "top.jpg"]),
        ("{写真}", [name for name in FILES if "._" not in name]),
        ("{a}" * 200 + "x", []),
    ],
)
def test_the_files_that_a_template_can_name_are_taken(tmp_path, template, taken):
    found = examine(tmp_path, template)
    assert (found.main, set(found.inputs)) == ("list.csv", {"list.csv", *taken})
    assert (set(found.ignored), found.lacks_pictures) == (set(FILES) - set(taken), not taken)


@pytest.mark.parametrize(
    "template", ["../{番号}.png", "/made/up/{番号}.png", "C:\\{番号}.png", "a/../../{番号}"]
)
def test_a_template_cannot_lead_out_of_the_folder(tmp_path, template):
    with pytest.raises(Refusal, match="outside"):
        examine(tmp_path, template)


def test_pictures_count_against_the_limits_and_are_never_links(tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="over the plan"):
        examine(tmp_path, "photos/{番号}.png", TenantPlan(max_bytes=150))
    (tmp_path / "job/photos/more").symlink_to(tmp_path)
    with pytest.raises(Refusal, match="is a link"):
        examine(tmp_path, "photos/{番号}.png")
    monkeypatch.setattr(contents, "MOST_ENTRIES", 10)
    with pytest.raises(Refusal, match="holds too much"):
        examine(tmp_path, "photos/{番号}.png")


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("photos/1.png", "photos/1.png"),
        ("./photos\\1.PNG", "photos/1.png"),
        ("photos/ゴールド.png", ON_A_MAC),
        ("photos/Ab.png", "photos/Ab.png"),
        ("photos/AB.png", "artwork_missing"),  # it could be either of two people's
        *(
            (name, "artwork_missing")
            for name in ("photos/１.png", "photos", "a\0b", "a" * 5000, "ticket.json")
        ),
        *((name, "picture_outside") for name in ("../ticket.json", "photos/../../../other/files/1.png")),
        *((name, "picture_outside") for name in ("..\\ticket.json", "/made/up.png", "C:\\made\\up.png")),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_cell_chooses_only_among_the_jobs_own_files(tmp_path, name, found):
    sources = JobSources(FolderArea(tmp_path), "job")
    for stored in ("photos/1.png", ON_A_MAC, "photos/Ab.png", "photos/aB.png"):
        sources.put_file(stored, io.BytesIO(stored.encode()))
    sources.put_ticket(Ticket())
    try:
        outcome = StoredPictures(sources)(name, "{写真}").read_text()
    except Refusal as refusal:
        outcome = refusal.code
    assert outcome == found


@pytest.mark.parametrize("error", [Fault("storage_down"), OSError(errno.ENOSPC, "")])
def test_an_outage_stops_the_task_instead_of_holding_the_row(error):
    def locate(*_):
        raise error

    (part,) = (one for one in Press(Ticket(logo="{写真}"), locate).composer.parts if one.columns)
    with pytest.raises(type(error)):
        part.draw({"写真": "1.png"})
