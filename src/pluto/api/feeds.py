"""`pluto.ingest`."""

import os
from pathlib import Path
from typing import Any

from pydantic import Field

from pluto.api.job import StrPath, run_job, summary_however_it_ends, ticket_from
from pluto.feeds import FEEDS, FeedsContext, FeedSettings, Ticket
from pluto.feeds.database.connection import Database
from pluto.findings import UsageError
from pluto.pipeline import Progress
from pluto.results import FeedsSummary

DATABASE_VARIABLE = "PLUTO_FEEDS_DATABASE_URL"
DEFAULT_DATABASE = "sqlite:///jobs.db"
DATABASE_HELP = f"sqlite:///FILE or postgresql://…. [default: ${DATABASE_VARIABLE}, or {DEFAULT_DATABASE}]"


class Destination(FeedSettings):
    source: str | None = Field(None, description="The advertiser whose postings these are. Required.")
    db: str | None = Field(None, repr=False, description=DATABASE_HELP)


class Options(Ticket, Destination):
    """Whoever runs a feed by hand is both its advertiser and the operator."""


def ingest(feed: StrPath, out: StrPath, /, **options: Any) -> FeedsSummary:
    """Judge the job feed in the file `feed`, publish it, and write reports into the folder `out`.

    `options` are the ticket's keys, such as `source="NAME"` and `db="sqlite:///jobs.db"`, and `ticket` for a
    ticket file. Wrong ones raise `UsageError`. A feed that cannot be used gives the status `refused`.
    """
    ticket, files = ticket_from(Options, options)
    return summary_however_it_ends(
        lambda: run_feed(Path(feed), Path(out), ticket, files), FeedsSummary, Path(out)
    )


def run_feed(
    feed: Path, out: Path, options: Options, files: list[Path], progress: Progress | None = None
) -> FeedsSummary:
    if not options.source:
        raise UsageError("feed_source_missing")
    context = FeedsContext(options, options.source, database_url(options.db))
    file = Database(context.database_url).file
    return run_job(
        FEEDS,
        FeedsSummary,
        feed,
        out,
        options,
        context,
        also_reads=[*files, file] if file else files,
        progress=progress,
    )


def database_url(given: str | None) -> str:
    return given or os.environ.get(DATABASE_VARIABLE) or DEFAULT_DATABASE
