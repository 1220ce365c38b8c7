"""A real service with the toy pipeline."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate

import httpx
import pytest
import sqlalchemy as sa
from standardwebhooks import Webhook

from pluto.findings import UsageError
from pluto.service.admin.control import JobControl
from pluto.service.home import Home
from pluto.service.outbox.folder import FolderOutbox
from pluto.service.settings import RetentionDays
from pluto.service.tenants.tenant import Tenant, add_tenant
from tests.jobs import command_in_process as pluto
from tests.loopback import free_port
from tests.service.rig import Rig, until
from tests.service.toy import TOYS

PLANS = "[plans.default]\nblock_rows = 2\n[plans.single]\nblock_rows = 2\nparallel_blocks = 1\n"
PADDING = "x" * 300_000 + "\n"  # makes a job a large one


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    settings = {"sweep_seconds": 3600, "metrics_address": f"127.0.0.1:{free_port()}"}
    with Rig(tmp_path_factory.mktemp("home"), PLANS, **settings) as rig:
        rig.serve()
        yield rig


def test_a_job_is_delivered_and_leaves_nothing(rig):
    text = "".join(f"line {number}\n" for number in range(50))
    rig.drop("whole", {"job.toml": "", "list.csv": text, "memo.txt": ""})
    summary, folder = rig.result("whole")
    assert (folder / "loud.txt").read_text() == text.upper()
    expected = {
        "status": "done",
        "job": folder.name,
        "source": "whole",
        "scanned": False,
        "ignored": ["memo.txt"],
    }
    assert summary == {"format": 1, "kind": "mail"} | expected
    assert rig.notes(folder.name).index("join") == 50 == len(rig.notes(folder.name)) - 1
    assert rig.stored(folder.name) == []
    shown = json.loads(pluto("jobs", folder.name, "--home", rig.root, "--json").stdout)
    stages = [(stage["name"], stage["done"]) for stage in shown["stages"]]
    assert stages == [("scan", 1), ("split", 1), ("shout", 25), ("join", 1), ("deliver", 1)]
    logged = {(folder.name, stage) for stage in ("split", "shout", "join", "deliver")}
    until(lambda: logged <= {(line.get("job"), line.get("stage")) for line in rig.log()})
    assert "no_virus_scanner" in [line["event"] for line in rig.log()]


def test_a_crashing_file_fails_alone_and_can_be_retried(rig):
    rig.drop("crash.csv", "crash mended\n")
    rig.drop("fine.csv", "a\n", "beta")
    summary, folder = rig.result("crash.csv")
    assert (summary["status"], summary["code"]) == ("failed", "worker_crashed")
    assert (rig.notes(folder.name), rig.stored(folder.name)) == (["begin"] * 2, ["sources"])
    assert rig.result("fine.csv")[0]["status"] == "done"
    metrics = httpx.get(f"http://{rig.home.settings.metrics_address}/metrics").text
    assert 'pluto_jobs_total{cause="worker_crashed",pipeline="mail",status="failed"} 1.0' in metrics
    assert 'pluto_task_failures_total{cause="worker_crashed",pipeline="mail",stage="shout"} 2.0' in metrics
    (rig.root / "mended").touch()
    assert pluto("jobs", "retry", folder.name, "--home", rig.root).returncode == 0
    assert rig.result("crash.csv")[0]["status"] == "done"
    with pytest.raises(UsageError, match="has been deleted"):
        JobControl(rig.home, TOYS).retry(rig.accepted("crash.csv"))


def test_a_fault_reveals_no_row_and_a_refusal_is_not_repeated(rig):
    rig.drop("raise.csv", "raise Kakuu-Taro\n")
    rig.drop("refuse.csv", "refuse\n")
    summary, _ = rig.result("raise.csv")
    assert summary["code"] == "stage_failed"
    assert "Kakuu" not in summary["message"] + (rig.root / "log").read_text()
    summary, folder = rig.result("refuse.csv")
    assert (summary["status"], rig.notes(folder.name), rig.stored(folder.name)) == ("refused", ["begin"], [])


def test_short_of_memory_a_job_is_tried_again_and_then_fails_with_its_upload_kept(rig):
    rig.drop("starve.csv", "starve fed\n")
    summary, folder = rig.result("starve.csv")
    assert (summary["status"], summary["code"]) == ("failed", "stage_failed")
    assert ("out_of_memory" in summary["message"], "/" in summary["message"]) == (True, False)
    assert (rig.notes(folder.name), rig.stored(folder.name)) == (["begin"] * 2, ["sources"])


def test_a_file_beside_the_inboxes_gets_an_answer(rig):
    (rig.inbox().parent / "lost.csv").write_text("a\n")
    summary, _ = rig.result("in/lost.csv")
    assert (summary["status"], summary["code"]) == ("refused", "upload_misplaced")
    (rig.inbox().parent / "lost.csv").rename(rig.inbox() / "lost.csv")
    assert rig.result("lost.csv")[0]["status"] == "done"


def test_a_small_job_costs_one_message_which_is_not_kept(rig):
    rig.drop("few.csv", "a\n" * 8)
    job, control = rig.result("few.csv")[1].name, JobControl(rig.home, TOYS)

    def messages():
        with rig.database.connect() as connection:
            query = sa.text("SELECT workflow_uuid FROM workflow_status WHERE workflow_uuid LIKE :job")
            return sorted(name.split(".")[2] for name in connection.scalars(query, {"job": f"{job}.%"}))

    until(lambda: not control.engine.has_message(job))
    assert messages() == ["scan"]
    control.engine.delete_handled()
    assert messages() == []


def test_a_full_disk_uses_up_no_attempts(rig):
    rig.drop("full.csv", "full room\n")
    until(lambda: len(rig.notes(rig.accepted("full.csv").id)) > rig.home.settings.attempts)
    (rig.root / "room").touch()
    assert rig.result("full.csv")[0]["status"] == "done"


def test_a_small_job_passes_a_large_one_which_can_be_cancelled(rig):
    rig.drop("large.csv", PADDING + "wait never\n" * 40)
    job = rig.accepted("large.csv")
    until(lambda: rig.notes(job.id).count("begin") == 2)
    rig.drop("small.csv", "a\n")
    assert rig.result("small.csv")[0]["status"] == "done"
    until(lambda: rig.status(job)["stages"][1]["finished"])
    metrics = httpx.get(f"http://{rig.home.settings.metrics_address}").text.splitlines()
    assert 'pluto_jobs_unfinished{pipeline="mail"} 1.0' in metrics
    depth, waiting, seconds = (
        next(
            float(line.split()[1])
            for line in metrics
            if line.startswith(f'pluto_queue_{name}{{queue="mail"}}')
        )
        for name in ("depth", "waiting", "wait_seconds")
    )
    assert (depth, waiting, seconds > 0) == (14, 12, True)
    assert 'pluto_queue_waiting{queue="mail-quick"} 0.0' in metrics
    JobControl(rig.home, TOYS).cancel(job)
    assert rig.result("large.csv")[0]["code"] == "cancelled"
    rig.drop("next.csv", PADDING)  # needs one of the processes that were waiting
    assert rig.result("next.csv")[0]["status"] == "done"


def test_a_plan_limits_the_blocks_that_run_at_once(rig):
    add_tenant(Tenant(rig.home, "solo"), {"plan": "single"})
    rig.drop("solo.csv", PADDING + "nap\n" * 9, "solo")
    notes = rig.notes(rig.result("solo.csv")[1].name)
    assert max(accumulate({"begin": 1, "end": -1, "join": 0}[note] for note in notes)) == 1


def test_a_signed_webhook_is_repeated_until_it_is_taken(rig):
    calls = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append((self.rfile.read(int(self.headers["content-length"])), dict(self.headers)))
            self.send_response(503 if len(calls) == 1 else 204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{receiver.server_port}/hook"
        secret = add_tenant(Tenant(rig.home, "hooked"), {"webhook_url": url}).webhook_secret
        rig.drop("hook.csv", "refuse\n", "hooked")
        summary, folder = rig.result("hook.csv")
        until(lambda: rig.status(rig.accepted("hook.csv"))["stages"][-1]["finished"])
        receiver.shutdown()
    first, second = (Webhook(secret).verify(*call) for call in calls)
    assert first == second
    assert (first["type"], first["data"]["summary"], first["data"]["result"]) == (
        "job.refused",
        summary,
        f"out/{folder.name}",
    )


def test_deadline_and_retention(tmp_path):
    with Rig(tmp_path, deadline_seconds=0.01) as rig:
        server = rig.serve("picker,delivery")
        rig.drop("late.csv", "a\n")
        summary, folder = rig.result("late.csv")
        assert summary["code"] == "deadline_passed"
        (stray := rig.home.state / "work" / "no-such-job").mkdir(parents=True)
        JobControl(rig.home, TOYS).sweep()
        assert (folder.exists(), stray.exists(), rig.stored()) == (True, False, ["sources"])
        until(lambda: not JobControl(rig.home, TOYS).engine.taken())
        JobControl(Rig(tmp_path, "[retention_days]\nmail = 1e-9\n").home, TOYS).sweep()
        assert (folder.exists(), rig.stored(), rig.jobs()) == (False, [], [])
        with rig.database.connect() as connection:
            assert connection.scalar(sa.text("SELECT count(*) FROM workflow_status")) == 0
        server.kill()
        server.join()
        assert "No `pluto serve` is running" in pluto("doctor", "--home", tmp_path, "--lang", "en").stdout


def test_a_job_that_cannot_expire_holds_up_no_other(rig, monkeypatch):
    for name in ("old.csv", "stuck.csv"):
        rig.drop(name, "refuse\n")
        rig.result(name)
    stuck, remove = rig.accepted("stuck.csv"), FolderOutbox.remove

    def remove_others(outbox, job):
        if job == stuck.id:
            raise PermissionError
        remove(outbox, job)

    monkeypatch.setattr(FolderOutbox, "remove", remove_others)
    settings = rig.home.settings.model_copy(update={"retention_days": RetentionDays(mail=1e-9)})
    JobControl(Home(rig.root, settings), TOYS).sweep()
    assert [job.id for job in rig.jobs()] == [stuck.id]


def test_a_message_that_breaks_is_sent_again(rig):
    rig.drop("broken.csv", "wait resume\n")
    job, engine = rig.accepted("broken.csv"), JobControl(rig.home, TOYS).engine
    until(lambda: rig.notes(job.id))
    engine.abandon([message.id for message in engine.taken() if message.key.job == job.id])
    until(lambda: rig.status(job)["stages"][-1]["cause"] == "message_lost")
    (rig.root / "resume").touch()
    assert rig.result("broken.csv")[0]["status"] == "done"
    assert rig.notes(job.id).count("join") == 1
