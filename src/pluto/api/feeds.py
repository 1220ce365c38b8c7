"""`pluto.ingest`."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field

from pluto.api.job import StrPath, run_job, summary_however_it_ends, ticket_from
from pluto.feeds import FEEDS, FeedsContext, FeedSettings, FeedTicket
from pluto.feeds.database.connection import FeedDatabase
from pluto.feeds.database.queries import changes_since, live_postings, must_be_known
from pluto.feeds.job import check_source
from pluto.feeds.stages.report import shrink_refusal
from pluto.findings import UsageError
from pluto.pipeline import Progress
from pluto.results import FeedsSummary

DATABASE_VARIABLE = "PLUTO_FEEDS_DATABASE_URL"
DEFAULT_DATABASE = "sqlite:///jobs.db"
DATABASE_HELP = f"sqlite:///FILE or postgresql://…. [default: ${DATABASE_VARIABLE}, or {DEFAULT_DATABASE}]"


class FeedDestination(FeedSettings):
    """The settings, and where the postings go."""

    source: str | None = Field(None, description="The advertiser whose postings these are. Required.")
    db: str | None = Field(None, repr=False, description=DATABASE_HELP)


class IngestOptions(FeedTicket, FeedDestination):
    """All options of `pluto ingest`. Whoever runs a feed by hand is both its advertiser and the operator."""


def ingest(
    feed: StrPath, out: StrPath, /, *, progress: Progress | None = None, **options: Any
) -> FeedsSummary:
    """Judge the job feed in the file `feed`, publish it, and write reports into the folder `out`.

    `options` are the ticket's keys, such as `source="NAME"` and `db="sqlite:///jobs.db"`, and `ticket` for a
    ticket file. Wrong ones raise `UsageError`.
    `progress` is called with the stage's name, the parts done and the parts known.
    A feed that cannot be used gives a summary with the status `refused`.
    """
    run = partial(ingest_or_raise, Path(feed), Path(out), *ticket_from(IngestOptions, options), progress)
    return summary_however_it_ends(run, FeedsSummary, Path(out))


def ingest_or_raise(
    feed: Path, out: Path, options: IngestOptions, ticket_files: list[Path], progress: Progress | None
) -> FeedsSummary:
    """`ingest`, but what stops the job is raised, so that the command can tell it in the screen's language."""
    if not options.source:
        raise UsageError("feed_source_missing")
    context = FeedsContext(options, options.source, database_url(options.db))
    file = FeedDatabase(context.database_url).file
    also_reads = [*ticket_files, file] if file else ticket_files
    summary = run_job(
        FEEDS, FeedsSummary, feed, out, options, context, also_reads=also_reads, progress=progress
    )
    if summary.would_expire:
        raise shrink_refusal(summary)
    return summary


def list_postings(source: str, db: str | None) -> Iterator[dict[str, Any]]:
    """The source's live postings. A source that was never ingested raises `UsageError`."""
    check_source(source)
    database = FeedDatabase(database_url(db))
    must_be_known(database, source.strip())
    return live_postings(database, source.strip())


def list_changes(since: int, db: str | None) -> Iterator[dict[str, Any]]:
    return changes_since(FeedDatabase(database_url(db)), since)


def database_url(given: str | None) -> str:
    return given or os.environ.get(DATABASE_VARIABLE) or DEFAULT_DATABASE
