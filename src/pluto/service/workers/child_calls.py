"""The functions that run in a child process. No other process reads a tenant's lists, documents or feeds."""

from collections.abc import Iterable
from pathlib import Path

from pluto.pipeline import Job, Once
from pluto.service.home import Home
from pluto.service.ledger.records import JobRecord, TaskRecord
from pluto.service.ledger.routing import group_into_tasks
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.storage.areas import open_storage
from pluto.service.storage.sources import JobSources


def warm_up(pipeline: ServedPipeline) -> Iterable[list[str]]:
    """Import the pipeline before its first job comes."""
    pipeline.load()
    return ()


def scan_inputs(home: Home, record: JobRecord) -> Iterable[list[str]]:
    """Scan every input of the job for viruses."""
    from pluto.documents import scan

    sources = JobSources(open_storage(home).sources, record.id)
    for name in sources.names():
        scan(sources.files.path(name), Path(home.settings.clamd))
    return ()


def run_stage(
    home: Home, pipeline: ServedPipeline, record: JobRecord, task: TaskRecord
) -> Iterable[list[str]]:
    """Run a task. A stage that runs once yields the next stage's parts, grouped into tasks."""
    loaded, storage = pipeline.load(), open_storage(home)
    sources = JobSources(storage.sources, record.id)
    imposed: dict[str, object] = {"lang": record.order.lang}
    if loaded.in_rows:
        imposed["block_rows"] = record.order.plan["block_rows"]
    job = Job(
        record.id,
        record.order.file,
        loaded.ticket.model_validate(sources.ticket() | imposed),
        loaded.context(home, record),
        sources.files,
        storage.work.store(record.run_prefix),
        storage.results.store(record.run_prefix),
    )
    stage = loaded.stage(task.stage)
    if isinstance(stage, Once):
        yield from group_into_tasks(stage.run(job))
    else:
        for part in task.parts:
            stage.run(job, part)
