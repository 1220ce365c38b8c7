"""Real mail and feed jobs, while servers and their children are killed at random moments of progress."""

import json
import os
import random
import signal
from contextlib import suppress

from pluto.service.admin.control import JobControl
from tests.documents.samples import descendants, running
from tests.jobs import command_in_process as pluto
from tests.loopback import free_port
from tests.service.rig import Rig, until
from tests.service.test_pipelines import POSTING

QUEUES = "picker,mail,feeds,delivery"
TICKET = "barcode = true\npresort = true\ndedupe = true\npages_per_file = 24\n"
PLACES = [
    "100-0005,東京都千代田区丸の内",
    "530-0001,大阪市北区梅田",
    ",世田谷区若林",
    "000-0000,架空県架空市",
]


def listing(chance):
    rows = (f"架空 太郎,{chance.choice(PLACES)}1-2-{chance.randint(1, 40)}\n" for _ in range(50))
    return {"job.toml": TICKET, "main.csv": "氏名,郵便番号,住所\n" + "".join(rows)}


def feed(chance):
    postings = (
        POSTING
        | {"referencenumber": f"a{row}", "title": f"販売員{row}", "url": f"https://example.com/{row}"}
        | {"salary": f"時給{chance.choice([500, 2000, 2500])}円"}
        for row in range(50)
    )
    return {"job.toml": "", "main.jsonl": "".join(json.dumps(posting) + "\n" for posting in postings)}


def outcome(folder, tenant, database):
    files = {file.name: file.read_bytes() for ending in ("*.pdf", "*.csv") for file in folder.glob(ending)}
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["status"] == "done"
    if summary["kind"] == "feeds":
        files["postings"] = pluto("postings", "--source", tenant, "--db", database).stdout
        files["changes"] = len(pluto("changes", "--db", database, "--since", 0).stdout.splitlines())
    return files, {key: value for key, value in summary.items() if key not in ("job", "source", "scanned")}


def undisturbed(folder, tenant, kind, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    database = f"sqlite:///{folder}/feeds.db"
    command = ["typeset"] if kind == "mail" else ["ingest", "--source", tenant, "--db", database]
    pluto(*command, *folder.glob("main.*"), "--ticket", folder / "job.toml", "-o", folder / "out")
    return outcome(folder / "out", tenant, database)


def test_every_result_is_that_of_an_undisturbed_run(tmp_path):
    chance = random.Random(6)
    jobs = {
        f"job{number}": (chance.choice(["acme", "beta"]), kind, (listing if kind == "mail" else feed)(chance))
        for number, kind in enumerate(["mail", "feeds", "mail"])
    }
    settings = {"attempts": 20, "workers": 1, "lang": "ja", "metrics_address": f"127.0.0.1:{free_port()}"}
    with Rig(tmp_path / "home", "[plans.default]\nblock_rows = 10\n", **settings) as rig:
        servers, orphans = [rig.serve(QUEUES, toy=False) for _ in range(2)], set()
        expected = {name: undisturbed(tmp_path / name, *job) for name, job in jobs.items()}

        def progress():
            return [line["event"] for line in rig.log()].count("task_started")

        for number, (name, (tenant, kind, files)) in enumerate(jobs.items()):
            goal = progress() + chance.randint(2, 9)
            rig.drop(name, files, tenant, kind)
            until(lambda goal=goal: progress() >= goal)
            orphans |= (children := {child for server in servers for child in descendants(server.pid)})
            if number % 2:
                for child in children:
                    with suppress(ProcessLookupError):
                        os.kill(child, signal.SIGKILL)
            else:  # one of the two, and later both
                for place in range(2) if number else [chance.randrange(2)]:
                    servers[place].kill()
                    servers[place] = rig.serve(QUEUES, toy=False)
        for name, (tenant, *_) in jobs.items():
            assert outcome(rig.result(name)[1], tenant, rig.home.feeds_database_url) == expected[name]
        assert len(list(rig.root.glob("tenants/*/out/*"))) == len(jobs)
        assert "servers_recovered" in [line["event"] for line in rig.log()]
        JobControl(rig.home).sweep()
        assert rig.stored() == []
    until(lambda: not any(map(running, orphans)))
