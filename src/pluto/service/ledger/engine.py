"""Durable queues, by DBOS. No other module imports it.

Each message is a workflow of one step. No workflow waits for another: the ledger starts the next stage,
so a waiting job costs neither a thread nor a poll.
"""

import logging
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions

from pluto.findings import UsageError
from pluto.service.ledger.records import JobRecord, TaskKey, TaskRecord
from pluto.service.ledger.routing import lane_of, priority_of

APPLICATION = "pluto"
WORKFLOW = "task"
VERSION = "1"  # of the messages. DBOS's default is a hash of the code, and an upgrade would strand jobs.
SHORTEST_DELAY = 0.2  # DBOS releases delayed messages once a second; the next wake is about this far off
POLL_SECONDS = 5  # DBOS's own poll costs milliseconds for each queue. `wake_wanted` is the usual way.


class QueueMessage(NamedTuple):
    """A prompt to run a task."""

    id: str
    server: str  # that took it

    @property
    def key(self) -> TaskKey:
        job, run, stage, number, _ = self.id.split(".")
        return TaskKey(job, int(run), stage, int(number))

    @property
    def posted(self) -> int:
        """Its number among the messages that were sent for its task."""
        return int(self.id.rpartition(".")[2])


class QueueEngine:
    """The queues. Any process can send to them; one that has called `launch` also receives."""

    def __init__(self, database: sa.Engine) -> None:
        # DBOS adds a plain-text handler of its own unless it finds one.
        logging.getLogger("dbos").addHandler(logging.NullHandler())
        self._database = database
        self._client = DBOSClient(
            system_database_engine=database,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
        )
        # One of DBOS's documented system tables. Its own listing builds a record for each message.
        table = "workflow_status" if database.dialect.name == "sqlite" else "dbos.workflow_status"
        indexed = f"{table} WHERE status IN ('ENQUEUED', 'PENDING')"  # SQLite needs the index's own words
        self._wanted = sa.text(f"SELECT DISTINCT queue_name FROM {indexed} AND status = 'ENQUEUED'")
        self._queues: Mapping[str, int] = {}
        self.running: set[str] = set()  # the messages that this process is handling

    def launch(self, server: str, queues: Mapping[str, int], handle: Callable[[TaskKey], None]) -> None:
        """Receive from each of `queues`, at most the given number of messages at a time."""
        config: DBOSConfig = {
            "name": APPLICATION,
            "system_database_engine": self._database,
            "system_database_url": self._database.url.render_as_string(hide_password=False),
            "application_version": VERSION,
            "executor_id": server,
            "serializer": DBOSPortableJSONSerializer(),
            "use_listen_notify": False,
            "enable_otlp": False,
            "log_level": "WARNING",
        }
        # With this DBOS would take its settings from its cloud, and report to it.
        if os.environ.get("DBOS__CLOUD") == "true":
            raise UsageError("setting_unknown", file="environment", key="DBOS__CLOUD")
        DBOS(config=config)

        @DBOS.step(name="handle")
        def step(*key: Any) -> None:
            handle(TaskKey(*key))

        # The default limit on recoveries counts the deaths of hosts against a healthy task.
        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
        def workflow(*key: Any) -> None:
            message = str(DBOS.workflow_id)
            self.running.add(message)
            try:
                step(*key)
            finally:
                self.running.discard(message)

        DBOS.listen_queues(list(queues))
        DBOS.launch()
        for name, admitted in queues.items():
            DBOS.register_queue(
                name, worker_concurrency=admitted, partition_concurrency=1, polling_interval_sec=POLL_SECONDS
            )
        self._queues = queues

    def send(self, connection: sa.Connection, job: JobRecord, task: TaskRecord, delay: float) -> None:
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "workflow_id": ".".join(map(str, (*task.key, task.posted))),
            "app_version": VERSION,
            "queue_name": task.queue,
            "queue_partition_key": lane_of(job, task),
            "priority": priority_of(job, task),
        }
        if delay > SHORTEST_DELAY:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, *task.key)

    def receives(self, queue: str) -> bool:
        return queue in self._queues

    def wake(self, queue: str) -> None:
        if self.receives(queue):
            DBOS.wake_queue(queue)

    def wake_wanted(self) -> None:
        """Wake the queues in which a message waits. It may have come from another process."""
        with self._database.connect() as connection:
            wanted = connection.scalars(self._wanted).all()
        for queue in wanted:
            self.wake(queue)

    def taken(self) -> list[QueueMessage]:
        """The messages that some process has taken and not finished."""
        return self._list(status="PENDING")

    def broken(self) -> list[QueueMessage]:
        """The messages whose handling ended without an outcome, as when the database was full."""
        return self._list(status=["ERROR", "CANCELLED"])

    def has_message(self, job: str) -> bool:
        """Whether a message of the job is waiting or being handled."""
        return bool(self._list(workflow_id_prefix=f"{job}.", status=["DELAYED", "ENQUEUED", "PENDING"]))

    def recover(self, servers: list[str]) -> None:
        """Return to their queues the messages that these dead servers had taken."""
        DBOS.recover_workflows(servers)

    def abandon(self, messages: list[str]) -> None:
        """Mark messages as broken, which frees their lanes."""
        self._client.cancel_workflows(messages)

    def delete(self, messages: list[str]) -> None:
        self._client.delete_workflows(messages)

    def delete_handled(self) -> None:
        """Delete the messages that are done with. The ledger has all that is worth keeping."""
        while handled := self._list(status="SUCCESS", limit=500):
            self.delete([message.id for message in handled])

    def delete_history(self, job: str) -> None:
        self.delete([message.id for message in self._list(workflow_id_prefix=f"{job}.")])

    def _list(self, **conditions: Any) -> list[QueueMessage]:
        found = self._client.list_workflows(load_input=False, load_output=False, **conditions)
        return [QueueMessage(status.workflow_id, status.executor_id or "") for status in found]
