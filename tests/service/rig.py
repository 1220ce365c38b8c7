"""A home with two tenants, and real `pluto serve` processes on it."""

import json
import multiprocessing
import os
import time
from pathlib import Path

from pluto.cli.main import pluto as commands
from pluto.service.admin.status import find_job, latest_jobs, status_of
from pluto.service.home import Home
from pluto.service.ledger.database import open_database
from pluto.service.tenants.tenant import Tenant, add_tenant

ROOT = Path(__file__).resolve().parents[2]
# A server takes seconds to import. Forked from a process that has done so, it starts at once.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["pluto.service.server", "pluto.cli.serve", "click.testing", "pluto.mail"])
QUICK = {
    "scan_seconds": 0.05,
    "retry_seconds": 0.05,
    "attempts": 2,
    "workers": 2,
    "metrics_address": "",
    "lang": "en",
}


def until(condition, seconds=180, longest_pause=0.25):
    """It asks less often as the wait grows, so as not to take the processor from what it waits for."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "the condition never came true"
        time.sleep(min(0.02 + waited / 20, longest_pause))
    return value


def _serve(root, queues, toy):
    os.dup2(os.open(root / "log", os.O_WRONLY | os.O_APPEND), 2)
    os.environ["PYTHONPATH"] = str(ROOT)
    if toy:
        from pluto.service.server import serve
        from tests.service.toy import TOYS

        serve(Home.open(root), queues.split(","), TOYS)
    commands(["serve", "--home", str(root), "--queues", queues])


class Rig:
    def __init__(self, root, tables="", **settings):
        root.mkdir(exist_ok=True)
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in (QUICK | settings).items()]
        (root / "pluto.toml").write_text("".join(lines) + tables)
        self.root, self.home, self.servers = root, Home.create(root), []
        for name in ("acme", "beta"):
            add_tenant(Tenant(self.home, name), {})
        self.database = open_database(self.home)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for server in self.servers:
            server.kill()
            server.join()
        self.database.dispose()
        print((self.root / "log").read_text()[-4000:] if self.servers else "")

    def serve(self, queues="picker,mail,documents,feeds,delivery", *, toy=True):
        (self.root / "log").touch()
        self.servers.append(FORKS.Process(target=_serve, args=(self.root, queues, toy)))
        self.servers[-1].start()
        return self.servers[-1]

    def log(self):
        return [json.loads(line) for line in (self.root / "log").read_text().split("\n")[:-1]]

    def events(self, event, **fields):
        return [line for line in self.log() if line.items() >= {"event": event, **fields}.items()]

    def notes(self, job):
        file = self.root / "notes"
        lines = file.read_text().splitlines() if file.exists() else []
        return [line.split()[1] for line in lines if line.startswith(job)]

    def inbox(self, tenant="acme", kind="mail"):
        return Tenant(self.home, tenant).inbox(kind)

    def drop(self, name, content, tenant="acme", kind="mail"):
        """`content` is text, bytes, or a folder's files by name."""
        draft = self.root / "draft"
        for file, data in content.items() if isinstance(content, dict) else [("", content)]:
            (draft / file).parent.mkdir(parents=True, exist_ok=True)
            (draft / file).write_bytes(data if isinstance(data, bytes) else data.encode())
        draft.rename(self.inbox(tenant, kind) / name)

    def jobs(self, name=None):
        return [job for job in latest_jobs(self.database, None) if name in (None, job.order.upload)]

    def accepted(self, name):
        return until(lambda: self.jobs(name))[0]

    def status(self, job):
        return status_of(self.database, find_job(self.database, job.id))

    def result(self, name):
        """The summary and the folder of the newest job of this name, once it has ended."""
        until(lambda: self.accepted(name).ended)
        job = self.accepted(name)
        folder = Tenant(self.home, job.tenant).out / job.id
        return json.loads((folder / "summary.json").read_text()), folder

    def stored(self, job=""):
        areas = (self.home.state / area for area in ("sources", "work", "results"))
        return sorted(area.name for area in areas if any(path.is_file() for path in (area / job).rglob("*")))
