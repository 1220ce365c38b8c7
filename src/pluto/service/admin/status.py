"""What `pluto jobs` shows: each job's state, its progress and the time of each stage."""

import time
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from pluto.findings import UsageError
from pluto.service.ledger.queries import find_jobs, find_tasks
from pluto.service.ledger.records import JobRecord, TaskRecord
from pluto.service.ledger.tables import jobs, tasks


def find_job(database: sa.Engine, job_id: str) -> JobRecord:
    if found := find_jobs(database, jobs.c.id == job_id):
        return found[0]
    raise UsageError("job_unknown", job=job_id)


def latest_jobs(database: sa.Engine, limit: int | None, **wanted: str | None) -> list[JobRecord]:
    return find_jobs(
        database, *(jobs.c[name] == value for name, value in wanted.items() if value), limit=limit
    )


def status_of(database: sa.Engine, job: JobRecord) -> dict[str, Any]:
    by_stage: dict[str, list[TaskRecord]] = {}
    for task in sorted(find_tasks(database, tasks.c.job == job.id), key=lambda task: task.queued):
        by_stage.setdefault(task.stage, []).append(task)
    return {
        "format": 1,
        "job": job.id,
        "tenant": job.tenant,
        "kind": job.kind,
        "source": job.order.upload,
        "state": job.state,
        "run": job.run,
        "accepted": _moment(job.accepted),
        "ended": _moment(job.ended),
        "seconds": round((job.ended or time.time()) - job.accepted, 3),
        "code": (job.summary or {}).get("code"),
        "message": (job.summary or {}).get("message"),
        "stages": [_stage(name, its_tasks) for name, its_tasks in by_stage.items()],
    }


def _stage(name: str, its_tasks: list[TaskRecord]) -> dict[str, Any]:
    start = min(filter(None, (task.started or task.finished for task in its_tasks)), default=None)
    ends = [task.finished for task in its_tasks if task.finished]
    end = max(ends) if len(ends) == len(its_tasks) else None
    return {
        "name": name,
        "parts": sum(len(task.parts) or 1 for task in its_tasks),
        "done": sum(len(task.parts) or 1 for task in its_tasks if task.finished),
        "started": _moment(start),
        "finished": _moment(end),
        "seconds": round((end or time.time()) - start, 3) if start else None,
        "cause": next((task.cause for task in its_tasks if task.cause), None),
    }


def _moment(seconds: float | None) -> str | None:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds") if seconds else None
