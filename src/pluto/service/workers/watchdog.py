"""Finds tasks that nobody is running any more, which DBOS does not notice, and queues them again."""

import fcntl
import os
import shutil
import time
from collections.abc import Collection

from pluto.service.home import Home
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.database import clock, end_transactions, name_connections
from pluto.service.ledger.engine import QueueEngine, QueueMessage
from pluto.service.ledger.queries import find_tasks
from pluto.service.ledger.records import CARRIED, TaskRecord
from pluto.service.ledger.servers import beating_servers, ended_servers, lock_folder
from pluto.service.ledger.statements import insert
from pluto.service.ledger.tables import heartbeats, tasks
from pluto.service.logs import log

BEATS = 5  # heartbeats in `dead_after_seconds`


class Watchdog:
    """Shows that this server is alive, and watches the others.

    A server is dead if its heartbeat is old or, on this machine, if its lock is free.
    """

    def __init__(self, home: Home, ledger: Ledger, engine: QueueEngine, queues: Collection[str]) -> None:
        self.home, self.ledger, self.engine, self.settings = home, ledger, engine, home.settings
        self.server = os.urandom(8).hex()
        self._heartbeat = {"server": self.server, "queues": sorted(queues), "storage": home.storage_name}
        name_connections(self.server)
        self._locks = lock_folder(home)
        for folder in (self._locks, home.scratch):
            folder.mkdir(exist_ok=True)
            home.hand_to_service(folder, writable=True)
        draft = self._locks / f".{self.server}"  # so that nobody finds it before it is locked
        self._lock = draft.open("wb")
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        draft.rename(self._locks / self.server)
        self._last_beat = self._steady_since = time.monotonic()
        self._unhandled: dict[str, float] = {}
        self.beat()

    def beat(self) -> None:
        with self.ledger.database.begin() as connection:
            now = {"time": clock(connection)}
            entry = insert(connection.dialect.name, heartbeats).values(self._heartbeat | now)
            connection.execute(entry.on_conflict_do_update(index_elements=["server"], set_=now))
        if self._was_silent():
            self._steady_since = time.monotonic()
        self._last_beat = time.monotonic()

    def watch(self) -> None:
        """Recover the messages of dead servers, and send again those that were lost."""
        unlocked, taken = self._unlocked(), self.engine.taken()
        dead = set(unlocked)
        # After an outage every heartbeat is old, so the others get one timeout to show themselves.
        if (
            not self._was_silent()
            and time.monotonic() - self._steady_since > self.settings.dead_after_seconds
        ):
            living = beating_servers(self.ledger.database, self.settings.dead_after_seconds)
            dead |= {message.server for message in taken} - {self.server, *living}
        if dead:
            end_transactions(self.ledger.database, dead)
            self.engine.recover(sorted(dead))
            log.warning("servers_recovered", servers=sorted(dead))
            still = {message.server for message in self.engine.taken()}
            with self.ledger.database.begin() as connection:
                connection.execute(heartbeats.delete().where(heartbeats.c.server.in_(dead - still)))
            for server in set(unlocked) - still:
                shutil.rmtree(self.home.scratch / server, ignore_errors=True)
                (self._locks / server).unlink(missing_ok=True)
        self._abandon_unhandled(taken)
        self._repost_broken()
        self._post_stranded(taken)

    def was_silent_since(self, moment: float) -> bool:
        """Whether this process has been frozen or cut off since that `time.monotonic()`."""
        return self._was_silent() or self._steady_since > moment

    def _was_silent(self) -> bool:
        return time.monotonic() - self._last_beat > self.settings.dead_after_seconds / 2

    def _unlocked(self) -> list[str]:
        return [server for server in ended_servers(self.home) if server != self.server]

    def _abandon_unhandled(self, taken: list[QueueMessage]) -> None:
        """Abandon our messages whose end DBOS failed to record. Each would block its lane for ever."""
        now = time.monotonic()
        ours = {message.id for message in taken if message.server == self.server} - self.engine.running
        self._unhandled = {message: self._unhandled.get(message, now) for message in ours}
        patience = (
            self.settings.dead_after_seconds / BEATS
        )  # far longer than from taking one to starting on it
        if lost := [message for message, since in self._unhandled.items() if now - since > max(1, patience)]:
            self.engine.abandon(lost)

    def _repost_broken(self) -> None:
        for message in self.engine.broken():
            # Every server finds it. The first to send it again raises `posted`, so the others pass it over.
            if (task := self.ledger.open_task(message.key)) and task.posted == message.posted:
                self._post_again(task)
            self.engine.delete([message.id])

    def _post_stranded(self, taken: list[QueueMessage]) -> None:
        """Send a message for the carried tasks whose carrier broke, or went to a version that carries none."""
        carried = find_tasks(self.ledger.database, tasks.c.finished.is_(None), tasks.c.posted == CARRIED)
        busy = {message.key.job for message in taken}
        for job, task in {task.job: task for task in carried if task.job not in busy}.items():
            if not self.engine.has_message(job):
                self._post_again(task)

    def _post_again(self, task: TaskRecord) -> None:
        pause = self.settings.outage_pause(task.posted)
        log.warning("task_put_off", job=task.job, stage=task.stage, code="message_lost", seconds=pause)
        self.ledger.postpone(task, "message_lost", pause, counts=False)
