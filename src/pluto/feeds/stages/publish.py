"""Once: bring the database in line with the judged feed, in one transaction, and then tell the site."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from pluto.feeds.job import FeedsJob
from pluto.feeds.processing.after import Publication, run_after_step
from pluto.feeds.reading import FeedRecord
from pluto.feeds.stages.files import JudgedCounts, JudgingSetup, PostingKey, RecordBlock, Staged
from pluto.feeds.stages.judging import judge_of
from pluto.feeds.stages.report import (
    after_step_fault,
    stopped_for_shrinking,
    summarise,
    write_findings,
    write_report,
)
from pluto.feeds.stages.verdicts import MOST_REMEMBERED
from pluto.findings import Fault
from pluto.pipeline import load
from pluto.results import SUMMARY

if TYPE_CHECKING:
    from pluto.feeds.database.connection import FeedDatabase


def publish(job: FeedsJob) -> Iterable[str]:
    from pluto.feeds.database.connection import FeedDatabase
    from pluto.feeds.database.merge import FeedRun, Merge
    from pluto.feeds.database.pending import add_pending
    from pluto.feeds.database.verdicts import replace_verdicts

    context, setup = job.context, load(job.work, "setup", JudgingSetup)
    blocks, counts = load(job.work, "blocks", list[RecordBlock]), JudgedCounts()
    for block in blocks:
        counts.add(load(job.work, f"outcome/{block.name}", JudgedCounts))
    database, settings = FeedDatabase(context.database_url), context.settings
    database.prepare()  # the job may have been begun before an upgrade
    with database.writing(context.source) as connection:
        merge = Merge(connection, FeedRun(context.source, job.id, context.accepted_at, job.ticket.partial))
        merge.load(_keys(job, blocks), counts.hidden)
        committed = merge.published()
        figures = committed or merge.plan()
        # The reports come first: if they cannot be written, the job fails and readers see nothing of it.
        write_findings(job, setup.rules, blocks, merge.repeats, counts.tally)
        summary = summarise(job, counts, figures._asdict())
        if not committed:
            expiring = figures.expired - merge.withdrawn()
            live = expiring + figures.changed + figures.unchanged
            if expiring > settings.max_expired_share * live and not job.ticket.allow_shrink:
                summary = stopped_for_shrinking(job, summary, counts.tally, expiring, live)
        write_report(job, setup.rules, summary, counts.tally)
        if not committed and summary.status == "done":
            for block in blocks:
                merge.write(block.rows, partial(_postings, job, block))
            if setup.basis is not None:
                replace_verdicts(connection, context.source, setup.basis, _verdicts(job, blocks))
            first, last = merge.finish(figures)
            if settings.has_after_step:
                add_pending(connection, Publication(context.source, job.id, first, last, job.ticket.partial))
    if summary.status == "done" and settings.has_after_step and (cause := _tell_site(job, database)):
        fault = after_step_fault(cause)
        ending = {"status": "degraded", "code": fault.code, "message": fault.message(job.ticket.file_lang)}
        summary = summary.model_copy(update=ending | {"after_step": cause})
        write_report(job, setup.rules, summary, counts.tally)
    with job.result.create(SUMMARY) as file:
        file.write(summary.to_bytes())
    return ()


def _keys(job: FeedsJob, blocks: list[RecordBlock]) -> Iterator[list[PostingKey]]:
    return (load(job.work, f"keys/{block.name}", list[PostingKey]) for block in blocks)


def _postings(job: FeedsJob, block: RecordBlock, rows: set[int]) -> list[Staged]:
    staged = [one for one in load(job.work, f"postings/{block.name}", list[Staged]) if one[0] in rows]
    # The verdicts on the rest were remembered, but another feed has changed their postings since.
    if len(staged) < len(rows):
        rest, judging = rows - {row for row, *_ in staged}, judge_of(job)
        records = [
            one for one in load(job.work, f"records/{block.name}", list[FeedRecord]) if one.row in rest
        ]
        for record, (verdict, packed) in zip(
            records, judging.judge(records, judging.field_names()), strict=True
        ):
            if packed is None or verdict.digest is None:  # only if this process is of another version
                raise Fault("work_format", key=f"keys/{block.name}")
            staged.append((record.row, verdict.digest, packed))
    return staged


def _verdicts(job: FeedsJob, blocks: list[RecordBlock]) -> Iterator[tuple[int, bytes]]:
    total = 0
    for block in blocks:
        with suppress(FileNotFoundError):  # a worker of an earlier version has judged it
            count, data = load(job.work, f"verdicts/{block.name}", tuple[int, bytes])
            if (total := total + count) > MOST_REMEMBERED:
                return
            yield count, data


def _tell_site(job: FeedsJob, database: "FeedDatabase") -> str | None:
    """Run the step for this feed, and first for the source's earlier ones that a kill or a failure has left."""
    from pluto.feeds.database.pending import pending_publications, remove_pending

    failure = None
    try:
        for publication in pending_publications(database, job.context.source):
            if failure and publication.job != job.id:
                continue  # each could take the whole time limit
            if cause := run_after_step(job.context.settings, publication):
                failure = cause
            else:
                remove_pending(database, publication)
    except Fault as fault:  # the feed is published, so the job must not be reported as failed
        return fault.code
    return failure
