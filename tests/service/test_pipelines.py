"""The three real pipelines through `pluto serve`, behind a real clamd."""

import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

import httpx
import pikepdf
import pytest

from tests.documents.samples import docx, page_texts, pdf
from tests.loopback import free_port
from tests.service.rig import Rig, pluto, until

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
        with Rig(tmp_path_factory.mktemp("home"), plan, lang="ja", workers=1, **settings) as rig:
            rig.serve(toy=False)
            rig.drop("early.csv", LIST)
            job = rig.accepted("early.csv")
            until(
                lambda: (
                    [line.get("code") for line in rig.log() if line["event"] == "task_put_off"].count(
                        "scanner_down"
                    )
                    > 2
                )
            )
            rig.before_the_scanner = rig.status(job)
            rig.servers.append(subprocess.Popen([program("clamd"), "-c", folder / "conf"]))
            yield rig


def test_a_scanner_that_is_down_delays_and_never_passes(rig):
    assert [(stage["name"], stage["done"]) for stage in rig.before_the_scanner["stages"]] == [("scan", 0)]
    summary, _ = rig.result("early.csv")
    assert (summary["status"], summary["scanned"]) == ("done", True)


@pytest.mark.parametrize("kind", ["mail", "documents", "feeds"])
def test_an_infected_file_goes_no_further(rig, kind):
    rig.drop(kind, MARKER, kind=kind)
    summary, folder = rig.result(kind)
    assert (summary["status"], summary["code"], rig.stored(folder.name)) == ("refused", "infected", [])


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
