"""What `pluto serve` asks of its child processes. Nothing else opens a tenant's data."""

from collections.abc import Iterable
from pathlib import Path

from pluto.pipeline import Job, Once
from pluto.service.home import Home
from pluto.service.kinds import Kind
from pluto.service.records import JobRecord, Task
from pluto.service.routing import in_tasks
from pluto.service.sources import Sources
from pluto.service.storage import open_storage


def warm_up(kind: Kind) -> Iterable[list[str]]:
    kind.load()
    return ()


def scan_inputs(home: Home, record: JobRecord) -> Iterable[list[str]]:
    from pluto.documents import scan

    sources = Sources(open_storage(home).sources, record.id)
    for name in sources.names():
        scan(sources.files.path(name), Path(home.settings.clamd))
    return ()


def run_stage(home: Home, kind: Kind, record: JobRecord, task: Task) -> Iterable[list[str]]:
    """Yields the parts that a once-stage names, in the groups that become tasks."""
    line, storage = kind.load(), open_storage(home)
    sources = Sources(storage.sources, record.id)
    imposed: dict[str, object] = {"lang": record.order.lang}
    if line.in_rows:
        imposed["block_rows"] = record.order.plan["block_rows"]
    job = Job(
        record.id,
        record.order.file,
        line.ticket.model_validate(sources.ticket() | imposed),
        line.context(home, record),
        sources.files,
        storage.work.store(record.run_prefix),
        storage.results.store(record.run_prefix),
    )
    stage = line.stage(task.stage)
    if isinstance(stage, Once):
        yield from in_tasks(stage.run(job))
    else:
        for part in task.parts:
            stage.run(job, part)
