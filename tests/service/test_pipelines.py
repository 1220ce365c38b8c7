"""The three real pipelines through `pluto serve`, behind a real clamd, in a home that version 0.1.0 has left.

That version was killed with three jobs of four rows unfinished: one waiting, one midway and one undelivered.
`home-0.1.0.zip` is its `state/`, less the undelivered job's PDF and reports.
"""

import hashlib
import html
import io
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pikepdf
import pypdfium2
import pytest
from PIL import Image

from pluto.fonts.installed import installed_face
from pluto.service.ledger.tables import jobs
from tests.documents.samples import docx, page_texts, pdf
from tests.jobs import command_in_process as pluto
from tests.jobs import read_csv
from tests.loopback import free_port
from tests.service.rig import Rig, until

LIST = "氏名,郵便番号,住所\n" + "".join(
    f"架空 太郎,100-0005,東京都千代田区丸の内1-9-{n}\n" for n in range(1, 31)
)
MARKER = b"a harmless file that only this test's scanner calls a virus\n"
POSTING = {
    "referencenumber": "a1",
    "title": "販売員",
    "company": "架空商事",
    "url": "https://example.com/a1",
    "state": "東京都",
    "city": "千代田区",
    "description": "店頭での販売です。",
    "salary": "時給2,000円",
}


@pytest.fixture(scope="module")
def rig(program, tmp_path_factory):
    with tempfile.TemporaryDirectory() as short:  # a socket's path must be short
        folder = Path(short)
        (folder / "test.hdb").write_text(f"{hashlib.md5(MARKER).hexdigest()}:{len(MARKER)}:Test.Marker\n")
        (folder / "conf").write_text(
            f"DatabaseDirectory {folder}\nLocalSocket {folder}/socket\nForeground yes\n"
        )
        plan = "[plans.default]\nblock_rows = 7\n"
        settings = {"clamd": f"{folder}/socket", "metrics_address": f"127.0.0.1:{free_port()}"}
        shutil.unpack_archive(
            Path(__file__).with_name("home-0.1.0.zip"), root := tmp_path_factory.mktemp("home")
        )
        with Rig(root, plan, lang="ja", workers=1, **settings) as rig:
            with rig.database.begin() as connection:
                connection.execute(jobs.update().values(deadline=time.time() + 3600))
            rig.serve(toy=False)
            rig.drop("early.csv", LIST)
            job = rig.accepted("early.csv")
            until(lambda: len(rig.events("task_put_off", job=job.id, code="scanner_down")) > 2)
            rig.before_the_scanner = rig.status(job)
            with subprocess.Popen([program("clamd"), "-c", folder / "conf"]) as clamd:
                yield rig
                clamd.kill()


def test_a_scanner_that_is_down_delays_and_never_passes(rig):
    assert [(stage["name"], stage["done"]) for stage in rig.before_the_scanner["stages"]] == [("scan", 0)]
    summary, _ = rig.result("early.csv")
    assert (summary["status"], summary["scanned"]) == ("done", True)


def test_the_jobs_of_the_earlier_version_finish_without_its_work_files(rig, tmp_path):
    (listing := tmp_path / "list.csv").write_text("".join(LIST.splitlines(keepends=True)[:5]))
    pluto("typeset", listing, "--barcode", "--paper", "naga3", "-o", tmp_path / "out")
    for name, run in {"waiting": 1, "midway": 2, "undelivered": 1}.items():
        summary, folder = rig.result(name)
        assert (summary["status"], summary["printed"], rig.accepted(name).run) == ("done", 4, run)
        for file in ["cleaned.csv", "pages-0001.pdf"] * (name != "undelivered"):
            assert (folder / file).read_bytes() == (tmp_path / "out" / file).read_bytes()
    assert len(read_csv(folder / "cleaned.csv")) == 4
    assert not rig.events("stage_error", code="work_format")


def job_with_photos():
    """Its rows name a picture, one in a subfolder, one that is missing, and one above the folder."""
    cells = ("1", "東/2", "3", "../../1")
    rows = (f"架空 太郎,100-0005,東京都千代田区丸の内1-9-{n},{cell}\n" for n, cell in enumerate(cells, 1))
    ticket = "font = 'IPAex明朝'\n[[element]]\nbox = [5, 120, 5, 5]\nimage = 'photos/{会員番号}.png'\n"
    files = {"job.toml": ticket, "list.csv": "氏名,郵便番号,住所,会員番号\n" + "".join(rows)}
    for name, colour in {"1": "red", "東/2": "blue", **{f"spare{n}": "white" for n in range(8)}}.items():
        Image.new("RGB", (60, 60), colour).save(picture := io.BytesIO(), "PNG")
        files[f"photos/{name}.png"] = picture.getvalue()
    return files


def check_photos(folder):
    assert [row["status"] for row in read_csv(folder / "cleaned.csv")] == ["printed"] * 2 + ["held"] * 2
    errors = [row for row in read_csv(folder / "findings.csv") if row["level"] == "error"]
    assert [(row["code"], row["found"]) for row in errors] == [
        ("picture_missing", "3.png"),
        ("picture_not_allowed", "../../1.png"),
    ]
    with pikepdf.open(folder / "pages-0001.pdf") as document:
        tables = [one for one in document.objects if isinstance(one, pikepdf.Dictionary)]
        assert any("IPAexMincho" in str(one.get("/BaseFont")) for one in tables)
    with pypdfium2.PdfDocument(folder / "pages-0001.pdf") as document:
        pages = [page.render(scale=2 * 25.4 / 72).to_pil().convert("RGB") for page in document]
    assert [page.getpixel((15, 245)) for page in pages] == [(255, 0, 0), (0, 0, 255)]


def test_cells_name_the_folders_pictures_and_a_ticket_an_installed_font(rig):
    rig.drop("photos", job_with_photos())
    summary, folder = rig.result("photos")
    assert (summary["status"], summary["scanned"], "ignored" in summary) == ("done", True, False)
    check_photos(folder)
    rig.drop("infected photo", job_with_photos() | {"photos/東/9.png": MARKER})
    assert rig.result("infected photo")[0]["code"] == "infected"


@pytest.mark.parametrize(
    "line",
    ["font = '{}'", "fallback_fonts = ['{}']", "[[element]]\nbox = [0, 0, 9, 9]\ntext = 'a'\nfont = '{}'"],
)
def test_an_installed_font_cannot_be_named_by_its_path(rig, line):
    rig.drop(line[:4], {"job.toml": line.format(installed_face("IPAex明朝").path), "list.csv": LIST})
    assert rig.result(line[:4])[0]["code"] == "ticket_path_outside"


@pytest.mark.parametrize("kind", ["mail", "documents", "feeds"])
def test_an_infected_file_goes_no_further(rig, kind):
    rig.drop(kind, MARKER, kind=kind)
    summary, folder = rig.result(kind)
    assert (summary["status"], summary["code"], rig.stored(folder.name)) == ("refused", "infected", [])


def test_a_refused_list_comes_back_with_a_report(rig):
    rig.drop("columnless.csv", "甲,乙\n丙,丁\n")
    summary, folder = rig.result("columnless.csv")
    assert {path.name for path in folder.iterdir()} == {"summary.json", "report.html"}
    page = html.unescape((folder / "report.html").read_text("utf-8"))
    assert summary["status"] == "refused"
    assert all(words in page for words in (summary["message"], "columnless.csv"))
    assert rig.stored(folder.name) == []


def test_a_job_folder_may_name_several_lists(rig):
    rig.drop(
        "joined", {"job.toml": "file = ['b.csv', 'A.csv']\nestimate = true", "a.csv": LIST, "b.csv": LIST}
    )
    summary, _ = rig.result("joined")
    printed = summary["estimate"]["pieces"]
    assert [(one["name"], one["printed"]) for one in summary["lists"]] == [("b.csv", printed), ("a.csv", 0)]


def test_mail_comes_out_as_from_the_command(rig, tmp_path):
    files = {"job.toml": "barcode = true\npages_per_file = 8\nsuppress = 'no.csv'", "list.csv": LIST}
    files["no.csv"] = "".join(LIST.splitlines(keepends=True)[:2])
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    rig.drop("cards", files)
    assert (
        pluto(
            "typeset", tmp_path / "list.csv", "--ticket", tmp_path / "job.toml", "-o", tmp_path / "out"
        ).returncode
        == 0
    )
    summary, folder = rig.result("cards")
    expected = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary == expected | {"job": folder.name, "source": "cards", "scanned": True}
    assert sorted(path.name for path in folder.iterdir()) == sorted(
        path.name for path in (tmp_path / "out").glob("[!.]*")
    )
    for name in (*summary["files"], "cleaned.csv", "findings.csv"):
        assert (folder / name).read_bytes() == (tmp_path / "out" / name).read_bytes()


def test_an_office_file_is_previewed_and_keeps_its_source_until_it_is_removed(rig, program):
    program("soffice")
    rig.drop("案内.docx", docx("架空の表紙", "架空の本文"), kind="documents")
    summary, folder = rig.result("案内.docx")
    assert (summary["type"], summary["pages"], rig.stored(folder.name)) == ("docx", 2, ["sources"])
    assert page_texts(folder) == ["架空の表紙", "架空の本文"]
    found = [pluto("search", "本文", "--in", rig.root, "--tenant", name).stdout for name in ("acme", "beta")]
    assert [folder.name in text for text in found] == [True, False]
    assert any((rig.home.state / "search").glob("acme.*"))
    (folder / "thumbnail.webp").unlink()
    assert pluto("jobs", "retry", folder.name, "--home", rig.root).returncode == 0
    assert (rig.result("案内.docx")[1] / "thumbnail.webp").exists()
    assert pluto("jobs", "remove", folder.name, "--home", rig.root).returncode == 0
    assert (folder.exists(), rig.stored(folder.name)) == (False, [])


def test_the_metrics_count_failures_by_cause(rig):
    files = {
        "password_protected": pdf("架空", encryption=pikepdf.Encryption(user="u", owner="o")),
        "damaged": docx("架空")[:300],
    }
    for cause, content in files.items():
        rig.drop(cause, content, "beta", "documents")
    assert [rig.result(cause)[0]["code"] for cause in files] == list(files)
    lines = httpx.get(f"http://{rig.home.settings.metrics_address}/metrics").text.splitlines()
    for cause in files:
        assert f'pluto_jobs_total{{cause="{cause}",pipeline="documents",status="refused"}} 1.0' in lines
        assert (
            f'pluto_task_failures_total{{cause="{cause}",pipeline="documents",stage="convert"}} 1.0' in lines
        )


def test_the_tenant_is_a_feeds_source(rig):
    rig.drop("jobs.jsonl", json.dumps(POSTING) + "\n", "beta", "feeds")
    assert rig.result("jobs.jsonl")[0]["added"] == 1
    assert (
        json.loads(pluto("postings", "--source", "beta", "--db", rig.home.feeds_database_url).stdout)[
            "reference"
        ]
        == "a1"
    )
    rig.drop("other", {"job.toml": "source = 'beta'", "jobs.jsonl": json.dumps(POSTING)}, kind="feeds")
    assert rig.result("other")[0]["code"] == "ticket_key_reserved"


def test_doctor(rig):
    lines = pluto("doctor", "--home", rig.root).stdout.splitlines()
    verdicts = {line.split()[1]: line.split()[0] for line in lines}
    assert [verdicts[name] for name in ("postal_data", "fonts", "database", "servers", "tenants")] == [
        "ok"
    ] * 5
    assert "AlertExceedsMax" in lines[-1]


def test_a_message_names_a_file_as_the_tenant_did(rig):
    rig.drop("paper", {"job.toml": "paper = 'own.toml'", "own.toml": "= =", "list.csv": LIST})
    message = rig.result("paper")[0]["message"]
    assert "own.toml" in message
    assert "sources" not in message
