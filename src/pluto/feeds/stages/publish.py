"""Once: bring the database in line with the judged feed, in one transaction."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import msgspec

from pluto.feeds.job import FeedsJob
from pluto.feeds.stages.files import Block, Outcome, PostingKey, Setup, Staged
from pluto.feeds.stages.report import write_findings, write_report
from pluto.findings import Level, Refusal
from pluto.pipeline import load
from pluto.results import SUMMARY


def publish(job: FeedsJob) -> Iterable[str]:
    from pluto.feeds.database.connection import Database
    from pluto.feeds.database.merge import Merge, Run

    context, rules = job.context, load(job.work, "setup", Setup).rules
    blocks, outcome = load(job.work, "blocks", list[Block]), Outcome()
    for block in blocks:
        outcome.add(load(job.work, f"outcome/{block.name}", Outcome))
    with Database(context.database_url).writing(context.source) as connection:
        merge = Merge(connection, Run(context.source, job.id, context.accepted_at, job.ticket.partial))
        merge.load(key for block in blocks for key in load(job.work, f"keys/{block.name}", list[PostingKey]))
        committed = merge.published()
        figures = committed or merge.plan()
        if not committed:
            _stop_shrinking(job, figures.expired, figures.changed + figures.unchanged, outcome)
        # The reports come first: if they cannot be written, the job fails and readers see nothing of it.
        write_findings(job, rules, blocks, merge.repeats, outcome.tally)
        summary = write_report(job, rules, outcome, figures._asdict())
        if not committed:
            for block in blocks:
                merge.write(block.rows, partial(_postings, job, block))
            merge.finish(figures)
    with job.result.create(SUMMARY) as file:
        file.write(summary.to_bytes())
    return ()


def _stop_shrinking(job: FeedsJob, expiring: int, staying: int, outcome: Outcome) -> None:
    live = expiring + staying
    if expiring > job.context.settings.max_expired_share * live and not job.ticket.allow_shrink:
        causes = [
            f"{one.code} {one.count:,}" for one in outcome.tally.worst_first() if one.level == Level.ERROR
        ]
        raise Refusal(
            "feed_shrinks",
            expiring=f"{expiring:,}",
            live=f"{live:,}",
            rows=f"{outcome.accepted + outcome.rejected:,}",
            rejected=f"{outcome.rejected:,}" + (f" ({', '.join(causes[:3])})" if causes else ""),
        )


def _postings(job: FeedsJob, block: Block, rows: set[int]) -> Iterator[tuple[int, list[Any]]]:
    for row, digest, posting in load(job.work, f"postings/{block.name}", list[Staged]):
        if row in rows:
            yield digest, msgspec.msgpack.decode(posting)
