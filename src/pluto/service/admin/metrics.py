"""Prometheus metrics. They come from the database, so any one process reports on the whole service."""

import time
from collections.abc import Iterator

import sqlalchemy as sa
from prometheus_client import CollectorRegistry, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pluto.service.home import Home
from pluto.service.ledger.changes import ENDED, FAILURES
from pluto.service.ledger.records import UNFINISHED
from pluto.service.ledger.routing import DELIVERY, quick_queue
from pluto.service.ledger.servers import beating_servers
from pluto.service.ledger.tables import jobs, tasks, totals
from pluto.service.logs import error_fields, log
from pluto.service.tenants.tenant import INBOXES


class Metrics(Collector):
    def __init__(self, home: Home, database: sa.Engine) -> None:
        self.settings, self.database = home.settings, database
        self._serving = self._warned = False

    def serve(self) -> None:
        """Open the port if it is free. It is called again and again, to take over from a server that died."""
        address = self.settings.metrics_address
        if self._serving or not address:
            return
        host, _, port = address.rpartition(":")
        registry = CollectorRegistry()
        registry.register(self)
        try:
            server, _ = start_http_server(int(port), host.strip("[]"), registry)
        except (OSError, OverflowError) as error:
            if not self._warned:
                log.info("metrics_not_served", address=address, cause=str(error))
            self._warned = True
        else:
            self._serving = True
            log.info("metrics_served", port=server.server_port)

    def collect(self) -> Iterator[Metric]:
        try:
            families = list(self._from_database())
        except sa.exc.SQLAlchemyError as error:
            log.error("metrics_error", **error_fields(error))
            families = []
        yield from families
        yield GaugeMetricFamily("pluto_database_up", "If 0, the other metrics are missing.", bool(families))

    def _from_database(self) -> Iterator[Metric]:
        waiting = sa.select(tasks.c.queue, sa.func.count()).where(tasks.c.finished.is_(None))
        # A task that waits for an outage to end is left out: more hosts would not help it.
        ready = waiting.add_columns(sa.func.min(tasks.c.queued)).where(
            tasks.c.started.is_(None), tasks.c.cause.is_(None)
        )
        unfinished = sa.select(jobs.c.kind, sa.func.count(), sa.func.min(jobs.c.accepted))
        with self.database.connect() as connection:
            depths = {row[0]: row[1] for row in connection.execute(waiting.group_by(tasks.c.queue))}
            queued = connection.execute(ready.group_by(tasks.c.queue))
            waits = {queue: (count, time.time() - oldest) for queue, count, oldest in queued}
            rows = connection.execute(unfinished.where(jobs.c.state.in_(UNFINISHED)).group_by(jobs.c.kind))
            backlog = {kind: (count, time.time() - oldest) for kind, count, oldest in rows}
            counted = connection.execute(totals.select()).all()

        depth = GaugeMetricFamily("pluto_queue_depth", "Tasks waiting or running.", labels=["queue"])
        backed_up = GaugeMetricFamily(
            "pluto_queue_waiting", "Tasks that wait for a worker.", labels=["queue"]
        )
        wait = GaugeMetricFamily("pluto_queue_wait_seconds", "Of the oldest of those.", labels=["queue"])
        for queue in dict.fromkeys((*INBOXES, *map(quick_queue, INBOXES), DELIVERY, *depths)):
            depth.add_metric([queue], depths.get(queue, 0))
            for family, value in zip((backed_up, wait), waits.get(queue, (0, 0)), strict=True):
                family.add_metric([queue], value)
        count = GaugeMetricFamily("pluto_jobs_unfinished", "Jobs not yet delivered.", labels=["pipeline"])
        age = GaugeMetricFamily("pluto_oldest_job_age_seconds", "Of those jobs.", labels=["pipeline"])
        for kind in INBOXES:
            for family, value in zip((count, age), backlog.get(kind, (0, 0)), strict=True):
                family.add_metric([kind], value)
        counters = {
            ENDED: CounterMetricFamily("pluto_jobs", "Jobs ended.", labels=["pipeline", "status", "cause"]),
            FAILURES: CounterMetricFamily(
                "pluto_task_failures", "Attempts that failed.", labels=["pipeline", "stage", "cause"]
            ),
        }
        for metric, *labels, total in counted:
            counters[metric].add_metric(labels, total)
        servers = len(beating_servers(self.database, self.settings.dead_after_seconds))
        yield from (depth, backed_up, wait, count, age, *counters.values())
        yield GaugeMetricFamily("pluto_servers", "Processes of `pluto serve` with a heartbeat.", servers)
