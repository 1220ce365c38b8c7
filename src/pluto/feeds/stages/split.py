"""Once: cut the feed into blocks of unparsed records."""

from collections.abc import Iterable, Iterator

from pluto.feeds.job import FeedSettings, FeedsJob
from pluto.feeds.processing.after import command_words
from pluto.feeds.processing.function import load_function
from pluto.feeds.reading import FeedRecord, FieldNames, open_feed
from pluto.feeds.rules import read_rules
from pluto.feeds.stages.files import JudgingSetup, RecordBlock
from pluto.feeds.stages.judging import RecordJudge
from pluto.feeds.stages.verdicts import write_index
from pluto.findings import Refusal
from pluto.pipeline import save

BLOCK_BYTES = 8 << 20  # bounds a worker's memory, whatever the size of the postings
BLOCK_ROWS = 50_000


def check_settings(settings: FeedSettings) -> None:
    """Raise `UsageError` for a mistake in the operator's rules, function or command."""
    command_words(settings.after_command or "")
    if function := read_rules(settings.rules).function:
        load_function(function)


def split(job: FeedsJob) -> Iterator[str]:
    from pluto.feeds.database.connection import FeedDatabase
    from pluto.feeds.database.verdicts import stored_verdicts

    settings = job.context.settings
    # Bad rules or a database out of reach stop the job before any work is done.
    rules = read_rules(settings.rules)
    command_words(settings.after_command or "")
    database, names = FeedDatabase(job.context.database_url), FieldNames(rules.fields)
    names.choose(job.ticket.column)
    database.prepare()
    form, records = open_feed(job.inputs.path(job.source), names, settings, job.ticket.sheet)
    setup = JudgingSetup(form, rules)
    judging = RecordJudge(job, setup)  # forked workers inherit what it loads
    if judging.remembers:
        setup.basis = judging.basis
        with stored_verdicts(database, job.context.source, judging.basis) as (remembered, parts):
            if remembered:
                write_index(job.work, remembered, parts)
                setup.recalls = True
    save(job.work, "setup", setup)
    blocks, count = list[RecordBlock](), 0
    for batch in _batches(records, min(job.ticket.block_rows, BLOCK_ROWS)):
        count += len(batch)
        if count > settings.max_postings:
            raise Refusal("feed_too_many", limit=f"{settings.max_postings:,}")
        blocks.append(RecordBlock(f"{len(blocks) + 1:04}", batch[0].row, batch[-1].row))
        save(job.work, f"records/{blocks[-1].name}", batch)
        batch.clear()
        yield blocks[-1].name
    save(job.work, "blocks", blocks)


def _batches(records: Iterable[FeedRecord], rows: int) -> Iterator[list[FeedRecord]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.data)
        if len(batch) == rows or size >= BLOCK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
