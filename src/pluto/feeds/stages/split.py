"""Once: cut the feed into blocks of unparsed records."""

from collections.abc import Iterable, Iterator

from pluto.feeds.enrich.workplace import analyzer
from pluto.feeds.job import FeedsJob
from pluto.feeds.reading import Fields, Record, open_feed
from pluto.feeds.rules import read_rules
from pluto.feeds.stages.files import Block, Setup
from pluto.findings import Refusal
from pluto.pipeline import save

BLOCK_BYTES = 8 << 20  # bounds a worker's memory, whatever the size of the postings
BLOCK_ROWS = 50_000


def split(job: FeedsJob) -> Iterator[str]:
    from pluto.feeds.database.connection import Database

    settings = job.context.settings
    # Bad rules or a database out of reach stop the job before any work is done.
    rules = read_rules(settings.rules)
    Database(job.context.database_url).prepare()
    analyzer()  # forked workers inherit it
    form, records = open_feed(job.inputs.path(job.source), Fields(rules.fields), settings)
    save(job.work, "setup", Setup(form, rules))
    blocks, count = list[Block](), 0
    for batch in _batches(records, min(job.ticket.block_rows, BLOCK_ROWS)):
        count += len(batch)
        if count > settings.max_postings:
            raise Refusal("feed_too_many", limit=f"{settings.max_postings:,}")
        blocks.append(Block(f"{len(blocks) + 1:04}", batch[0].row, batch[-1].row))
        save(job.work, f"records/{blocks[-1].name}", batch)
        batch.clear()
        yield blocks[-1].name
    save(job.work, "blocks", blocks)


def _batches(records: Iterable[Record], rows: int) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.data)
        if len(batch) == rows or size >= BLOCK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
