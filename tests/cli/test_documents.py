"""`pluto preview` and `pluto search`."""

import json
import os

import pytest
from click.testing import CliRunner

from pluto.api.documents import preview
from pluto.cli.main import pluto
from pluto.findings import UsageError
from tests.documents.samples import descendants, page_texts, pdf, write


@pytest.fixture(autouse=True)
def _in_an_empty_folder(program, tmp_path, monkeypatch):
    program("bwrap")
    monkeypatch.chdir(tmp_path)


def run(*words):
    return CliRunner().invoke(pluto, [*words, "--lang", "en"])


def test_a_file_is_previewed_and_searched(tmp_path):
    write(tmp_path / "a.pdf", pdf("表紙", "請求書\n合計"))
    write(tmp_path / "job.toml", b"image_size = 300\nmax_pages = 1")
    assert run("preview", "a.pdf", "-o", "out", "--ticket", "job.toml").exit_code == 3
    result = run("preview", "a.pdf", "-o", "out", "--ticket", "job.toml", "--max-pages", "2")
    assert (result.exit_code, result.stdout) == (
        0,
        "a.pdf: pdf, pages: 2\nOpen in a browser: out/index.html\n",
    )
    assert run("search", "請求", "--in", "out").stdout == "out (a.pdf)  p.2  請求書 合計\n"
    missing = run("search", "領収", "--in", "out")
    assert (missing.exit_code, missing.stdout, missing.stderr) == (0, "", "Nothing was found.\n")


def test_a_folder_gets_a_subfolder_for_each_file(tmp_path):
    shift_jis = os.fsdecode("見.pdf".encode("cp932"))
    for name in ("a.pdf", "a.doc", "sub/a.pdf", "summary.json", "-", shift_jis, ".hidden", "~$a.doc"):
        write(tmp_path / name, pdf("見本"))
    write(tmp_path / "empty.xls", b"")
    write(tmp_path / "old.pages/Index/Document.iwa", b"")
    write(tmp_path / "old.pages/QuickLook/Preview.pdf", pdf("包み"))
    result = run("preview", ".", "-o", "out", "--workers", "2", "--image-size", "200")
    assert result.exit_code == 0
    assert "empty.xls: refused [damaged]\n7 done, 0 degraded, 1 refused, 0 failed" in result.stdout
    summary = json.loads((tmp_path / "out/summary.json").read_bytes())
    folders = {"a.pdf", "a.doc", "sub/a.pdf", "summary.json_", "-", "%8c%a9.pdf"}
    assert {one["folder"] for one in summary["documents"]} == folders | {"empty.xls", "old.pages"}
    assert (summary["status"], page_texts(tmp_path / "out/old.pages")) == ("degraded", ["包み"])
    hits = [json.loads(line) for line in run("search", "見本", "--in", "out", "--json").stdout.splitlines()]
    assert {hit["folder"].removeprefix("out/") for hit in hits} == folders
    few = run("search", "見本", "--in", "out", "--limit", "2")
    assert (len(few.stdout.splitlines()), "--limit" in few.stderr) == (2, True)


def test_no_name_or_broken_link_stops_a_folder_or_is_lost(tmp_path):
    long = os.fsdecode("見".encode("cp932") * 60)
    names = (f"{long}1.pdf", f"{long}2.pdf", os.fsdecode(b"\x8c.pdf"), "%8c.pdf", "tenants/a/out/a.pdf")
    for number, name in enumerate(names):
        write(tmp_path / "in" / name, pdf(f"見本{number}"))
    (tmp_path / "in/broken").symlink_to("nowhere")
    (tmp_path / "in/loop").symlink_to("loop")
    write(tmp_path / "in/cut.pdf", pdf("a")[:99])
    summary = preview("in", "out", workers=1, image_size=200)
    assert (summary.done, summary.refused) == (5, 3)
    assert json.loads((tmp_path / "out/cut.pdf/summary.json").read_bytes())["type"] == "pdf"
    hits = run("search", "見本", "--in", "out").stdout.splitlines()
    assert sorted(hit[-1] for hit in hits) == list("01234")


def test_exit_codes_of_a_folder(tmp_path):
    (tmp_path / "in").mkdir()
    assert run("preview", "in", "-o", "out").exit_code == 2
    write(tmp_path / "in/notes.bin", bytes(9))
    assert run("preview", "in", "-o", "out").exit_code == 3
    write(tmp_path / "in/a.pdf", pdf("a"))
    assert run("preview", "in", "-o", "out", "--strict").exit_code == 4
    assert run("preview", "in", "-o", "out", "--clamd", "none.sock").exit_code == 1
    assert run("preview", "in", "-o", "in").exit_code == 2


def test_a_home_is_searched_for_one_tenant(tmp_path):
    for tenant in ("acme", "other"):
        preview(write(tmp_path / "a.pdf", pdf("議事録")), tmp_path / f"home/tenants/{tenant}/out/1")
    assert (
        run("search", "議事", "--in", "home", "--tenant", "acme").stdout
        == "home/tenants/acme/out/1 (a.pdf)  p.1  議事録\n"
    )
    for wrong in ((), ("--tenant", "../tenants/other")):
        result = run("search", "議事", "--in", "home", *wrong)
        assert (result.exit_code, result.stdout, "acme, other" in result.stderr) == (2, "", True)


def test_the_function_reports_in_its_summary_and_leaves_no_process(tmp_path):
    before = descendants(os.getpid())
    assert preview(write(tmp_path / "a", b"%PDF-1.7\n"), "out").code == "damaged"
    assert descendants(os.getpid()).keys() <= before.keys()
    with pytest.raises(UsageError, match="image_size"):
        preview("a", "out", image_sise=300)


def test_the_function_tells_its_progress(tmp_path):
    calls = []
    source = write(tmp_path / "a.pdf", pdf(*"abc"))
    preview(source, "out", progress=lambda *call: calls.append(call), block_rows=2, workers=1, image_size=200)
    assert calls == [("pages", 1, 2), ("pages", 2, 2)]
