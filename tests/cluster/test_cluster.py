"""All three pipelines on hosts that share only PostgreSQL and SeaweedFS, whatever happens to any of them.

The tests follow one cluster, which always has a worker that is well. Each has a tenant of its own.
"""

import json
import shutil
import signal
from contextlib import suppress
from functools import partial

import httpx
import psycopg
import pytest

from pluto.findings import Fault
from pluto.service.ledger.queries import find_tasks
from pluto.service.ledger.tables import tasks
from tests import jobs
from tests.cluster.hosts import Cluster
from tests.cluster.roles import key_of, keys, put, store_with_roles
from tests.documents.samples import docx, pdf
from tests.jobs import command_in_process as pluto
from tests.postgres import Postgres
from tests.service.rig import ROOT, until
from tests.service.test_pipelines import check_photos, job_with_photos

SETTINGS = {
    "scan_seconds": 0.5,
    "retry_seconds": 0.05,
    "attempts": 2,
    "dead_after_seconds": 2,
    "idle_seconds": 600,
    "sweep_seconds": 4,
    "workers": 1,
    "lang": "en",
}
PLAN = "[plans.default]\nblock_rows = 50\n"
POSTING = {
    "title": "販売員",
    "company": "架空商事",
    "state": "東京都",
    "city": "千代田区",
    "description": "店頭での販売です。",
}
FEED = "".join(
    json.dumps(
        POSTING
        | {"referencenumber": f"a{n}", "url": f"https://example.com/{n}", "salary": f"時給{n + 1195}円"}
    )
    + "\n"
    for n in range(200)
)
ROWS = "".join(",".join(row) + "\n" for row in [jobs.HEADER, *jobs.people(200)])
UPLOADS = {
    # The blank lines make it a large job, whose tasks each have a message. Those of the others are carried.
    "mail": {
        "job.toml": "barcode = true\npages_per_file = 70\nlang = 'en'",
        "名簿.csv": ROWS + (" " * 999 + "\n") * 270,
    },
    "documents": {"job.toml": "image_size = 200", "報告.pdf": pdf(*(f"page {n}" for n in range(12)))},
    "feeds": {"job.toml": "", "jobs.jsonl": FEED},
}
DATED = {"documents": "document.pdf", "feeds": "report.html"}  # they say when, or for whom, they were made

PLACES = [
    *((area, "probe") for area in ("sources", "work", "results")),
    *(("tenants", prefix) for prefix in ("acme/in", "acme/out", "beta/out")),
]
ALL = "list read write delete"
RIGHTS = {
    "worker": {"sources": "list read", "work": ALL, "results": "list read write"},
    "picker": {
        "sources": "list write delete",
        "acme/in": "list read delete",
        "acme/out": "list",
        "beta/out": "list",
    },
    "delivery": {"sources": "list delete", "work": "list delete", "results": "list read delete"}
    | {"acme/in": "list", "acme/out": ALL, "beta/out": ALL},
    "acme": {"acme/in": "list write", "acme/out": "list read"},
}


@pytest.fixture(scope="module")
def cluster(program, tmp_path_factory):
    program("soffice")
    folder = tmp_path_factory.mktemp("cluster")
    with (
        Postgres(program) as postgres,
        store_with_roles(folder / "store", program("curl")) as store,
        Cluster(folder, postgres, store, PLAN, **SETTINGS) as cluster,
    ):
        cluster.front = cluster.join("front", "picker,delivery", "front")
        cluster.gate = cluster.join("gate", "picker", "picker")
        cluster.worker = cluster.join("worker-1")
        send(cluster, "calm")
        until(lambda: cluster.worker.events("task_put_off", code="converters_down")[SETTINGS["attempts"] :])
        cluster.converter = cluster.join_converter()
        cluster.calm = results(cluster, "calm")
        yield cluster


def send(cluster, tenant):
    cluster.add_tenant(cluster.front, tenant)
    for kind, files in UPLOADS.items():
        cluster.drop(tenant, kind, kind, files)


def ended(cluster, tenant, count=3):
    until(lambda: sum(job.ended is not None for job in cluster.jobs(tenant)) >= count, 300)
    found = cluster.jobs(tenant)
    assert len(found) == count
    return found


def results(cluster, tenant, folder=None):
    """By pipeline, the files that it delivered; and the postings."""
    found = {}
    for job in ended(cluster, tenant):
        if folder:
            out = folder / job.id
            files = {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*.*")}
        else:
            out = cluster.tenants.within(f"{tenant}/out/{job.id}")
            files = {key: out.read(key) for key in keys(out)}
        summary = json.loads(files["summary.json"])
        assert (summary["status"], summary.pop("job")) == ("done", job.id), summary
        if job.kind in DATED:
            files[DATED[job.kind]] = bool(files[DATED[job.kind]])
        found[job.kind] = files | {"summary.json": summary}
    with psycopg.connect(cluster.database_url) as connection:
        query = "SELECT reference, pay_min FROM feed_postings WHERE source = %s ORDER BY 1"
        return found | {"postings": connection.execute(query, [tenant]).fetchall()}


def freeze_at_work(cluster):
    """Stops the worker in the midst of a mail job: a block is checked for good, and another task is running.

    A check can begin before the split has ended. Stopped then, the job would have no work to go on from.
    """

    def is_midway():
        found = find_tasks(cluster.database, tasks.c.stage.in_(("check", "order", "write")))
        running = {task.job for task in found if task.started and not task.finished}
        return any(task.finished and task.job in running for task in found)

    while True:
        until(is_midway, longest_pause=0.05)
        cluster.worker.signal(signal.SIGSTOP)
        if is_midway():
            return cluster.worker
        cluster.worker.signal(signal.SIGCONT)


def stored(cluster, area):
    return keys(cluster.store.store(bucket=f"pluto-{area}"))


def test_an_undisturbed_run_gives_what_the_command_gives(cluster, tmp_path):
    for name, text in UPLOADS["mail"].items():
        (tmp_path / name).write_text(text)
    pluto("typeset", tmp_path / "名簿.csv", "--ticket", tmp_path / "job.toml", "-o", tmp_path / "out")
    mail, documents = cluster.calm["mail"], cluster.calm["documents"]
    assert len(mail["summary.json"]["files"]) == 3
    for name in (*mail["summary.json"]["files"], "cleaned.csv", "findings.csv"):
        assert mail[name] == (tmp_path / "out" / name).read_bytes()
    assert (documents["summary.json"]["pages"], b"page 11" in documents["text.txt"]) == (12, True)
    assert len(cluster.calm["postings"]) == cluster.calm["feeds"]["summary.json"]["added"] > 100
    until(lambda: not keys(cluster.tenants.within("calm/in")))


def test_two_pickers_take_each_upload_once_and_the_tenant_collects_with_its_own_key(cluster):
    assert cluster.gate.pluto("tenant", "add", "acme").returncode == 0
    own, names = cluster.store.store("acme", "pluto-tenants", key_of("acme")), [f"{n:02}" for n in range(12)]
    for name in names:
        put(own, f"in/feeds/{name}/job.toml", "no_such_key = 1")
    found = ended(cluster, "acme", len(names))
    summaries = [json.loads(own.read(f"out/{job.id}/summary.json")) for job in found]
    assert sorted((one["source"], one["status"]) for one in summaries) == [
        (name, "refused") for name in names
    ]
    until(lambda: not keys(own.within("in")))
    assert len(cluster.jobs("acme")) == len(keys(own.within("out"))) == len(names)
    cluster.gate.stop()


@pytest.mark.parametrize(("identity", "allowed"), RIGHTS.items())
def test_a_key_can_do_only_what_its_role_needs(cluster, identity, allowed):
    found = {}
    for area, prefix in PLACES:
        put(as_admin := cluster.store.store(prefix, f"pluto-{area}"), "file")
        store = cluster.store.store(prefix, f"pluto-{area}", key_of(identity))
        for right, act in (
            ("list", store.entries),
            ("read", partial(store.read, "file")),
            ("write", partial(put, store, "file")),
            ("delete", store.permit_deletion("file", 600)),
        ):
            if is_allowed(act):
                found.setdefault(prefix if area == "tenants" else area, []).append(right)
        as_admin.delete(["file"])
    assert {place: " ".join(rights) for place, rights in found.items()} == allowed


def is_allowed(act):
    try:
        with suppress(FileNotFoundError):  # a sweep has taken it
            act()
    except Fault as fault:
        if fault.code != "storage_denied":
            raise
        return False
    return True


def test_a_frozen_host_wakes_and_does_no_harm(cluster):
    send(cluster, "frozen")
    sleeper = freeze_at_work(cluster)
    cluster.worker = cluster.join("worker-2")
    assert results(cluster, "frozen") == cluster.calm
    delivered, seen = cluster.tenants.within("frozen/out").entries(), (sleeper.root / "log").stat().st_size
    sleeper.signal(signal.SIGCONT)
    until(lambda: (sleeper.root / "log").stat().st_size > seen)
    until(lambda: not any((sleeper.root / "srv/pluto/state").glob("copies/*/*")))
    sleeper.stop()
    cluster.spare = sleeper
    until(lambda: stored(cluster, "work") == stored(cluster, "results") == [])
    assert cluster.tenants.within("frozen/out").entries() == delivered
    assert [(job.state, job.run) for job in cluster.jobs("frozen")] == [("done", 1)] * 3


def test_the_database_and_the_store_restart(cluster):
    send(cluster, "outage")
    worker = freeze_at_work(cluster)
    cluster.postgres.stop(crash=True)
    cluster.store.stop()
    complaints = len(worker.events("chore_error"))
    worker.signal(signal.SIGCONT)
    until(lambda: worker.events("chore_error")[complaints:])
    cluster.postgres.start()

    def more_waits_than_attempts():
        waits = [
            (one["job"], one["stage"], one["task"])
            for one in worker.events("task_put_off", code="storage_down")
        ]
        return any(waits.count(task) > SETTINGS["attempts"] for task in waits)

    until(more_waits_than_attempts)
    cluster.store.start()
    assert results(cluster, "outage") == cluster.calm


def test_a_host_is_lost_for_good_and_an_upgraded_one_takes_over(cluster, tmp_path):
    """The new version has other work files. The jobs come through a folder, which only the front host has."""
    shutil.copytree(ROOT / "src" / "pluto", tmp_path / "pluto")
    store = tmp_path / "pluto" / "pipeline" / "store.py"
    store.write_text(store.read_text() + 'WORK_FORMAT = b"\\xff"\n')
    tenant = cluster.add_tenant(cluster.front, "lost")
    for kind, files in UPLOADS.items():
        (tenant.inbox(kind) / kind).mkdir()
        for name, content in reversed(files.items()):
            (tenant.inbox(kind) / kind / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
    freeze_at_work(cluster).lose()
    cluster.worker = cluster.spare
    with (cluster.worker.root / "etc/default/pluto").open("a") as variables:
        variables.write(f"PYTHONPATH={tmp_path}\n")
    cluster.worker.start()
    assert results(cluster, "lost", tenant.out) == cluster.calm
    assert keys(cluster.tenants.within("lost")) == []
    assert cluster.worker.events("job_started_over", pipeline="mail")


def test_artwork_and_refusals_go_through_the_converter_host_and_photos_do_not_need_it(cluster, tmp_path):
    cluster.add_tenant(cluster.front, "artwork")
    rows = "".join(ROWS.splitlines(keepends=True)[:2])
    cluster.drop(
        "artwork", "mail", "a", {"job.toml": "back = 'b.docx'", "b.docx": docx("Greetings"), "l.csv": rows}
    )
    cluster.drop("artwork", "documents", "b", {"job.toml": "", "blank.docx": docx("")})
    cluster.drop("artwork", "mail", "c", job_with_photos())
    mail, blank, photos = sorted(ended(cluster, "artwork"), key=lambda job: job.order.upload)
    for name in keys(out := cluster.tenants.within(f"artwork/out/{photos.id}")):
        (tmp_path / name).write_bytes(out.read(name))
    check_photos(tmp_path)
    assert "Greetings" in jobs.page_texts(cluster.tenants.path(f"artwork/out/{mail.id}/pages-0001.pdf"))[1]
    assert mail.id in (cluster.converter.root / "log").read_text()
    assert (
        blank.summary.items() >= {"code": "blank", "name": "blank.docx", "type": "docx", "pages": 0}.items()
    )


def test_a_converter_host_needs_a_fresh_and_unaltered_url(cluster):
    key = next(key for key in stored(cluster, "sources") if key.endswith(".docx"))
    sources = cluster.store.store(bucket="pluto-sources", credentials=key_of("worker"))
    url, brief = sources.sign(key, "GET", 600), sources.sign(key, "GET", 1)
    assert httpx.get(url).content.startswith(b"PK")
    other = url.replace(url.partition("?")[0].partition("/files/")[2], "").replace("files/", "ticket.json")
    until(lambda: httpx.get(brief).status_code == 403)
    answers = [httpx.get(other), httpx.get(url.replace("=600", "=601")), httpx.put(url)]
    assert [answer.status_code for answer in answers] == [403] * 3


def test_doctor_and_what_is_left(cluster):
    lines = [
        line.split(maxsplit=2) for line in cluster.worker.pluto("doctor", "--lang=en").stdout.splitlines()
    ]
    assert ["ok", "storage", "s3://pluto-{area} (sources, work, results)"] in lines
    dead, living = (line for line in lines if line[1] == "converter")
    assert (dead[0], "does not answer" in dead[2]) == ("warning", True)
    assert (living[0], "LibreOffice" in living[2]) == ("ok", True)
    until(lambda: stored(cluster, "work") == stored(cluster, "results") == [])
    assert {key.rpartition(".")[2] for key in stored(cluster, "sources")} == {"docx", "pdf", "json"}
    logs = "".join(file.read_text() for file in cluster.folder.glob("*/log") if file.parent.name != "store")
    assert [
        word for word in ("secret-of", "made-up-password", "Signature", "blank.docx") if word in logs
    ] == []
