"""Two hosts' parts in this process, on PostgreSQL and SeaweedFS, stopped at the worst moments."""

import json
import os
from functools import partial
from unittest.mock import Mock

import psycopg
import pytest

from pluto.address.postal import store as postal
from pluto.findings import Fault, UsageError
from pluto.pipeline.bucket import BucketStore
from pluto.service.admin import doctor
from pluto.service.admin.control import JobControl
from pluto.service.home import Home
from pluto.service.inbox import picker as picking
from pluto.service.inbox.bucket import BucketInbox
from pluto.service.inbox.bucket_upload import BucketUpload
from pluto.service.inbox.folder import FolderInbox
from pluto.service.inbox.picker import Picker
from pluto.service.inbox.strays import StrayWatcher
from pluto.service.ledger.database import end_transactions
from pluto.service.ledger.queries import find_jobs, find_tasks
from pluto.service.ledger.records import DELIVER
from pluto.service.ledger.routing import delivery_queue
from pluto.service.ledger.servers import check_same_storage
from pluto.service.ledger.tables import heartbeats, tasks
from pluto.service.outbox.bucket import BucketOutbox
from pluto.service.outbox.delivery import Delivery
from pluto.service.pipelines.builtin import PIPELINES
from pluto.service.storage.sources import JobSources
from pluto.service.tenants.tenant import Tenant, add_tenant
from pluto.service.workers.child_process import ChildProcess
from pluto.service.workers.pool import ChildPool
from pluto.service.workers.runner import TaskRunner
from pluto.service.workers.watchdog import Watchdog
from tests.cluster.roles import keys, put
from tests.jobs import command_in_process as pluto
from tests.postgres import Postgres
from tests.seaweed import ADMIN, Seaweed
from tests.service.inbox.test_strays import NO_STRAYS, STRAYS, answers
from tests.service.ledger.test_changes import Sent
from tests.service.toy import TOYS


@pytest.fixture(scope="module")
def servers(program, tmp_path_factory):
    with Postgres(program) as postgres, Seaweed(tmp_path_factory.mktemp("store")) as store:
        yield postgres, store


class Host(JobControl):
    """Its messages go nowhere: a test says which task runs when."""

    def __init__(self, root, settings):
        root.mkdir()
        (root / "pluto.toml").write_text(
            "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        )
        super().__init__(Home.create(root), TOYS)
        self.ledger.sender, self.acme = Sent(), Tenant(self.home, "acme")
        self.files = self.storage.tenants.within("acme")
        self.delivery = Delivery(self.home, self.ledger, self.storage, TOYS, self.tenant_table)

    def come_up(self, *queues):
        self.watchdog = Watchdog(self.home, self.ledger, self.engine, queues)
        table = self.tenant_table
        inboxes = BucketInbox(table, self.storage.tenants, self.watchdog.server), FolderInbox(table)
        self.pickers = [Picker(self.home, one, TOYS, self.ledger, self.storage.sources) for one in inboxes]
        return self

    def go_silent(self):
        with self.database.begin() as connection:
            connection.execute(heartbeats.delete().where(heartbeats.c.server == self.watchdog.server))

    def pick(self, rounds=3):
        for picker in self.pickers * rounds:
            picker.round()
            picker.wait()
        return find_jobs(self.database)

    def open_task(self):
        (task,) = find_tasks(self.database, tasks.c.finished.is_(None))
        return task

    def deliver(self):
        task = self.open_task()
        self.delivery.deliver(self.ledger.job(task.job), task)

    def inputs(self, job):
        sources = JobSources(self.storage.sources, job.id)
        return {name: sources.files.read(name) for name in sources.names()}

    def pluto(self, *words):
        return pluto(*words, "--home", self.home.root)


@pytest.fixture
def new_host(servers, tmp_path, monkeypatch):
    monkeypatch.setattr(BucketInbox, "least_quiet_seconds", 0)
    monkeypatch.setenv("PGAPPNAME", "tests")  # a server sets it
    postgres, store = servers
    with psycopg.connect(postgres.url()) as connection:  # far quicker than a new database
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    settings = {
        "database_url": postgres.url(),
        "storage_url": f"s3://pluto/{os.urandom(4).hex()}",
        "storage_endpoint": store.endpoint,
        "storage_key_id": ADMIN.key_id,
        "storage_secret": ADMIN.secret,
        "dead_after_seconds": 600,
        "lang": "en",
    }
    hosts = []

    def new(**changes):
        hosts.append(Host(tmp_path / str(len(hosts)), settings | changes))
        return hosts[-1]

    yield new
    for host in hosts:
        host.database.dispose()


@pytest.fixture
def one(new_host):
    add_tenant((host := new_host()).acme, {})
    host.tenant_table.publish()
    return host.come_up(delivery_queue(host.home.folders_name))


@pytest.fixture
def other(new_host):
    return (host := new_host()).come_up(delivery_queue(host.home.folders_name))


def once_before(monkeypatch, owner, name, event):
    """The next call of this method stands still while `event` happens."""
    method = getattr(owner, name)

    def interrupted(*arguments, **options):
        monkeypatch.setattr(owner, name, method)
        event()
        return method(*arguments, **options)

    monkeypatch.setattr(owner, name, interrupted)


STEPS = [
    (BucketUpload, "is_unchanged"),
    (JobSources, "put_file"),
    (BucketStore, "create"),
    (picking, "sync_commits"),
]


@pytest.mark.parametrize(("owner", "step"), STEPS)
def test_a_picker_that_wakes_finds_its_upload_taken_once(one, other, monkeypatch, owner, step):
    put(one.files, "in/mail/list.csv", "first")

    def take_over():
        assert len(other.pick()) <= 1
        one.go_silent()
        other.pick()
        assert keys(one.files) == []
        put(one.files, "in/mail/list.csv", "the second")

    once_before(monkeypatch, owner, step, take_over)
    one.pick(rounds=2)
    assert [one.inputs(job) for job in other.pick()] == [{"list.csv": b"the second"}, {"list.csv": b"first"}]
    assert keys(one.files) == []


@pytest.mark.parametrize(("owner", "step"), STEPS)
def test_a_file_that_is_replaced_while_it_is_taken_is_not_lost(one, monkeypatch, owner, step):
    put(one.files, "in/mail/list.csv", "first")
    once_before(monkeypatch, owner, step, partial(put, one.files, "in/mail/list.csv", "the second"))
    newest, *earlier = map(one.inputs, one.pick(rounds=5))
    assert newest == {"list.csv": b"the second"}
    assert earlier in ([], [{"list.csv": b"first"}])
    assert len(one.storage.sources.keys(find_jobs(one.database)[0].id)) == 2


def test_a_prefix_waits_for_its_ticket_and_what_that_names(one):
    for name, text in {"名簿.csv": "rows", "job.toml": "extra = 'sub/x'", "sub/x": ""}.items():
        assert one.pick() == []
        put(one.files, f"in/mail/年賀 2027/{name}", text)
    (job,) = one.pick()
    assert (job.order.upload, one.inputs(job)) == ("年賀 2027", {"名簿.csv": b"rows", "sub/x": b""})
    assert keys(one.files) == []


def test_the_inbox_is_not_listed_for_each_upload(one, monkeypatch):
    for number in range(10):
        put(one.files, f"in/mail/{number}.csv")
    listed, entries = [], BucketStore.entries
    monkeypatch.setattr(BucketStore, "entries", lambda store: listed.append(store) or entries(store))
    assert (len(one.pick(rounds=2)), len(listed)) == (10, 2)


def test_strays_in_a_bucket_are_answered_once_and_left_alone(one, other):
    for name in (*STRAYS, *NO_STRAYS):
        put(one.files, name)
    for host in (one, other):
        watcher = StrayWatcher(host.pickers[0].inbox, PIPELINES, host.ledger)
        watcher.round()
        watcher.round()
        assert answers(find_jobs(host.database)) == sorted(STRAYS.values())
    assert keys(one.files) == sorted([*STRAYS, *NO_STRAYS])


def finished_job(host):
    """The job that waits in an inbox, taken and brought to its delivery."""
    (job,) = host.pick()
    put(result := host.storage.results.store(job.run_prefix), "pages/1", "page")
    put(result, "summary.json", '{"kind": "mail"}')
    host.ledger.finish(host.open_task(), DELIVER)
    return job


@pytest.mark.parametrize(
    ("owner", "step"), [(BucketOutbox, "assemble"), (BucketOutbox, "hand_over"), (BucketOutbox, "discard")]
)
def test_a_delivery_that_wakes_does_not_deliver_again(one, other, monkeypatch, owner, step):
    put(one.files, "in/mail/list.csv")
    job = finished_job(one)

    def deliver_and_collect():
        other.deliver()
        assert keys(one.files) == [f"out/{job.id}/pages/1", f"out/{job.id}/summary.json"]
        one.files.clear()

    once_before(monkeypatch, owner, step, deliver_and_collect)
    TaskRunner(one.home, TOYS, one.ledger, one.delivery, {}, bool).handle(one.open_task().key)
    one.sweep()
    assert (keys(one.files), one.ledger.job(job.id).state) == ([], "done")


def test_a_host_with_the_same_folder_delivers_for_one_that_is_lost(one, other, new_host):
    other.acme.folder.symlink_to(one.acme.folder)
    (one.acme.inbox("mail") / "list.csv").write_text("rows")
    job = finished_job(other)
    one.delivery.take_over_orphans()
    other.go_silent()
    new_host().delivery.take_over_orphans()
    assert one.open_task().queue == delivery_queue(other.home.folders_name)
    one.delivery.take_over_orphans()
    assert one.ledger.sender[-1].queue == one.open_task().queue == delivery_queue(one.home.folders_name)
    one.deliver()
    assert (one.acme.out / job.id / "pages/1").read_text() == "page"


def test_a_result_whose_folder_is_lost_goes_to_the_bucket_at_the_deadline(one, other, new_host):
    (one.acme.inbox("mail") / "list.csv").write_text("rows")
    job = finished_job(one)
    other.sweep()
    other.deliver()
    assert one.open_task().cause == "job_elsewhere"
    new_host(deadline_seconds=0.001).sweep()
    other.deliver()
    assert one.files.read(f"out/{job.id}/pages/1") == b"page"


def test_a_task_is_not_repeated_with_other_postal_data(one, tmp_path, monkeypatch):
    put(one.files, "in/mail/list.csv", "rows")
    (job,) = one.pick()
    one.ledger.finish(one.open_task(), "split")
    task = one.open_task()
    worker = TaskRunner(one.home, TOYS, one.ledger, one.delivery, {task.queue: ChildPool(1, tmp_path)}, bool)
    monkeypatch.setattr(
        ChildProcess, "call", call := Mock(side_effect=TimeoutError)
    )  # it begins, and never ends
    for _ in range(2):
        with pytest.raises(TimeoutError):
            worker.handle(task.key)
    monkeypatch.setenv("PLUTO_CACHE_DIR", str(tmp_path))
    postal._replace(postal._UPDATE, b"an update")
    worker.handle(task.key)
    assert (call.call_count, one.open_task().key) == (2, (job.id, 2, "scan", 0))


def test_a_lost_hosts_transaction_is_ended(one):
    url = one.home.database_url
    with psycopg.connect(url, application_name="pluto-lost") as lost, psycopg.connect(url) as living:
        for connection in (lost, living):
            connection.execute("SELECT 1")
        lost.execute("SELECT pg_advisory_xact_lock(1)")
        end_transactions(one.database, ["lost"])
        living.execute("SET lock_timeout = '60s'")
        living.execute("SELECT pg_advisory_xact_lock(1)")
        with pytest.raises(psycopg.OperationalError):
            lost.execute("SELECT 1")
        lost.close()


def test_a_host_with_other_storage_does_not_join(one, new_host):
    stray = new_host(storage_url="s3://pluto/elsewhere")
    with pytest.raises(UsageError, match="same storage_url"):
        check_same_storage(stray.home, stray.database)
    one.go_silent()
    check_same_storage(stray.home, stray.database)


def test_doctor_names_the_work_that_no_server_takes(one, other):
    assert "--queues picker,mail,documents,feeds,delivery" in _servers_problem(one)
    other.come_up("picker", "mail", "documents", "feeds", "delivery")
    assert _servers_problem(one) == ""
    one.go_silent()
    assert "run delivery here" in _servers_problem(one)


def _servers_problem(host):
    try:
        doctor._servers(host.home)
    except Fault as fault:
        return fault.message("en")
    return ""


def test_any_host_can_change_and_remove_a_tenant(one, other):
    one.pluto("tenant", "add", "acme", "--webhook", "https://hooks.example.jp/a")
    settings = one.acme.settings()
    assert other.pluto("tenant", "list").stdout.split() == ["acme", "plan=default"]
    other.pluto("tenant", "add", "acme", "--webhook", "https://hooks.example.jp/b")
    changed = one.tenant_table.tenant("acme").settings()
    assert (changed.webhook_url[-1], changed.webhook_secret) == ("b", settings.webhook_secret)
    assert other.pluto("tenant", "remove", "acme").returncode == 0
    assert one.pluto("tenant", "list").stdout == ""
