"""What a cluster spends on a job, a block and a task: python benchmarks/capacity.py [ROWS] [PART …]

PART is any of idle, engine, mail, documents and feeds. PostgreSQL (with fsync), SeaweedFS and the hosts all run on
this machine, so costs are processor time. A stage's seconds are wall time: trust them only if "others" is small.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import make_list
import sqlalchemy as sa
from feeds import write_feed
from service import PLUTO, TICKS, clocks, cpu_seconds, pluto

from pluto.pipeline import Each, JobTicket, Once, Pipeline
from pluto.results import SUMMARY, Summary
from pluto.service.home import Home
from pluto.service.ledger.database import open_database
from pluto.service.ledger.queries import find_jobs, find_tasks
from pluto.service.ledger.routing import MOST_PARTS
from pluto.service.ledger.tables import tasks
from pluto.service.pipelines.served import LoadedPipeline, ServedPipeline

HERE = Path(__file__).resolve().parent
EMPTY_TASKS = 1000
IDLE_SECONDS = 10
# One child for large jobs, so that a stage has a core to itself, and the servers have the other.
SETTINGS = """
database_url = "{database}"
storage_url = "s3://pluto-{{area}}"
storage_endpoint = "{endpoint}"
storage_key_id = "{key.key_id}"
storage_secret = "{key.secret}"
workers = 1
metrics_address = ""
[plans.default]
parallel_blocks = 64
"""


def name_parts(job):
    return map(str, range(EMPTY_TASKS * MOST_PARTS))


def do_nothing(*_):
    pass


def summarize(job):
    with job.result.create(SUMMARY) as file:
        file.write(Summary(kind="mail").to_bytes())
    return ()


def empty_line():
    stages = (Once("split", name_parts), Each("nothing", do_nothing), Once("finish", summarize))
    return LoadedPipeline(Pipeline("mail", stages), JobTicket, do_nothing)


def serve_empty_tasks():
    from pluto.service.server import serve

    serve(Home.open(Path(os.environ["PLUTO_HOME"])), ["mail"], {"mail": ServedPipeline("mail", empty_line)})


def own_seconds(process):
    return sum(map(int, Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13])) / TICKS


class Cluster:
    def __init__(self, folder, postgres, store, key):
        self.folder, self.postgres, self.store, self.workers = folder, postgres, store, []
        self.settings = SETTINGS.format(database=postgres.new_database(), endpoint=store.endpoint, key=key)
        self.inboxes = store.store("acme/in", "pluto-tenants")

    @contextmanager
    def host(self, *command):
        home = Path(tempfile.mkdtemp(dir=self.folder))
        (home / "pluto.toml").write_text(self.settings)
        pluto("init", home)
        pluto("tenant", "add", "acme", "--home", home)
        self.database = open_database(Home.open(home))
        variables = os.environ | {"PLUTO_HOME": str(home), "PYTHONPATH": str(HERE)}
        with (home / "log").open("wb") as log, subprocess.Popen(command, env=variables, stderr=log) as server:
            try:
                while '"ready"' not in (home / "log").read_text():
                    assert server.poll() is None, (home / "log").read_text()
                    time.sleep(0.1)
                yield server.pid
            finally:
                server.kill()
                self.database.dispose()

    @contextmanager
    def working(self, count, *command):
        with ExitStack() as stack:
            self.workers = [stack.enter_context(self.host(*command)) for _ in range(count)]
            yield

    def meters(self):
        """Seconds, and what the store has served."""
        wall, _, others = clocks()
        engine = sum(map(own_seconds, self.workers))
        served = httpx.get(f"http://127.0.0.1:{self.store.ports['metricsPort']}/metrics").text

        def total(metric):
            return sum(map(float, re.findall(rf"^SeaweedFS_s3_{metric}\S* (\S+)", served, re.MULTILINE)))

        return {
            "wall": wall,
            "others": others,
            "stages": sum(map(cpu_seconds, self.workers)) - engine,
            "engine": engine,
            "front": cpu_seconds(self.front),
            "database": cpu_seconds(self.postgres.process.pid),
            "store": cpu_seconds(self.store.process.pid),
            "requests": total("request_total"),
            "MB in": total("bucket_traffic_received_bytes_total") / 1e6,
            "MB out": total("bucket_traffic_sent_bytes_total") / 1e6,
        }

    @contextmanager
    def metered(self, label, units):
        before = self.meters()
        yield
        costs = (f"{name} {(value - before[name]) / units:.4g}" for name, value in self.meters().items())
        print(f"{label}\n  {'  '.join(costs)}", flush=True)

    def connections(self):
        with self.database.connect() as connection:
            return connection.scalar(
                sa.text("SELECT count(*) FROM pg_stat_activity WHERE datname IS NOT NULL")
            )

    def run(self, kind, file, ticket="", count=1):
        """Drops the job so many times under the tenant's prefix, and waits for the results."""
        earlier = len(find_jobs(self.database))
        for number in range(earlier, earlier + count):
            for name, content in ((file.name, file.read_bytes()), ("job.toml", ticket.encode())):
                with self.inboxes.create(f"{kind}/{number}/{name}") as upload:
                    upload.write(content)
        while sum(job.ended is not None for job in find_jobs(self.database)) < earlier + count:
            time.sleep(0.5)
        found = find_jobs(self.database, limit=count)
        assert {job.state for job in found} == {"done"}, found[0].summary
        return found

    def measure(self, label, *job, count=1):
        with self.metered(f"{label}, per job", count):
            found = self.run(*job, count=count)
        seconds, parts = Counter(), Counter()
        done = find_tasks(self.database, tasks.c.job.in_([job.id for job in found]))
        for task in sorted((task for task in done if task.started), key=lambda task: task.queued):
            seconds[task.stage] += (task.finished - task.started) / count
            parts[task.stage] += len(task.parts) or 1
        stages = (f"{stage} {time:.3g} s ({parts[stage] // count})" for stage, time in seconds.items())
        print(f"  {len(done) // count} tasks; stages (parts): {'  '.join(stages)}", flush=True)


def idle(cluster, rows):
    with cluster.working(1, *PLUTO, "serve", "--queues", "mail,documents,feeds"):
        time.sleep(IDLE_SECONDS / 2)
        with cluster.metered("no job, per second", IDLE_SECONDS):
            time.sleep(IDLE_SECONDS)
        print(f"  {cluster.connections()} connections")


def engine(cluster, rows):
    (file := cluster.folder / "empty.csv").write_text("x")
    for count in (1, 4):
        with cluster.working(count, sys.executable, "-c", "import capacity; capacity.serve_empty_tasks()"):
            with cluster.metered(f"empty tasks of one job on {count} workers, per task", EMPTY_TASKS):
                cluster.run("mail", file)
            print(f"  {cluster.connections()} connections")


def mail(cluster, rows):
    lists = {size: cluster.folder / f"{size}.csv" for size in (10, rows // 10, rows)}
    for size, file in lists.items():
        make_list.main(size, file)
    with cluster.working(1, *PLUTO, "serve", "--queues", "mail"):
        for size in (10, rows // 10):  # each child loads the fonts and the postal data
            cluster.run("mail", lists[size])
        for size, file in lists.items():
            cluster.measure(
                f"{size:,} postcards", "mail", file, "barcode = true", count=30 if size == 10 else 1
            )
        cluster.measure(f"{rows:,} postcards, presorted", "mail", file, "barcode = true\npresort = true")


def documents(cluster, rows):
    from documents import writer_file

    writer_file(file := cluster.folder / "ten.odt", 10)
    with cluster.working(1, *PLUTO, "serve", "--queues", "documents"):
        cluster.run("documents", file)
        cluster.measure("a text document of 10 pages", "documents", file, count=10)


def feeds(cluster, rows):
    write_feed(file := cluster.folder / "feed.xml", rows // 10)
    with cluster.working(1, *PLUTO, "serve", "--queues", "feeds"):
        cluster.measure(f"{rows // 10:,} new postings", "feeds", file)


def main(rows="1000000", *names):
    sys.path.append(str(HERE.parent))
    from tests.loopback import free_port
    from tests.postgres import Postgres
    from tests.seaweed import ADMIN, Seaweed

    parts = {part.__name__: part for part in (idle, engine, mail, documents, feeds)}
    buckets = [f"pluto-{area}" for area in ("sources", "work", "results", "tenants")]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, Postgres(durable=True) as postgres:
        store = Seaweed(Path(name, "store"), buckets)
        store.ports["metricsPort"] = free_port()
        cluster = Cluster(Path(name), postgres, store, ADMIN)
        with store, cluster.host(*PLUTO, "serve", "--queues", "picker,delivery") as cluster.front:
            for part in names or parts:
                parts[part](cluster, int(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
