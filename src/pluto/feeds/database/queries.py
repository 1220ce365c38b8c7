"""What readers ask for. Each answer is one statement, so it never mixes two runs."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import sqlalchemy as sa

from pluto.feeds.database.connection import FeedDatabase
from pluto.feeds.database.schema import changes, postings, runs
from pluto.feeds.posting import Posting
from pluto.findings import UsageError
from pluto.text import fold

BATCH = 1000
_CONTENT = postings.c[Posting._fields]


def must_be_known(database: FeedDatabase, source: str) -> None:
    """A source that was never ingested is a wrong name, not one without postings."""
    if not list(_stream(database, sa.select(runs.c.source).where(runs.c.source == source).limit(1))):
        known = {fold(name): name for (name,) in _stream(database, sa.select(runs.c.source).distinct())}
        close = get_close_matches(fold(source), known, 3) or get_close_matches(fold(source), known, 5, 0)
        names = ", ".join(known[name] for name in close)
        raise UsageError("feed_source_unknown" if close else "feed_source_none", source=source, close=names)


def live_postings(database: FeedDatabase, source: str) -> Iterator[dict[str, Any]]:
    query = (
        sa.select(*_CONTENT)
        .where(postings.c.source == source, postings.c.live)
        .order_by(postings.c.reference)
    )
    return (dict(zip(Posting._fields, row, strict=True)) for row in _stream(database, query))


def changes_since(database: FeedDatabase, since: int) -> Iterator[dict[str, Any]]:
    """Oldest first. An added or changed posting comes as it is now, so applying all gives the present state."""
    same_key = (postings.c.source == changes.c.source) & (postings.c.reference == changes.c.reference)
    query = (
        sa.select(changes, *_CONTENT)
        .outerjoin(postings, same_key)
        .where(changes.c.seq > since)
        .order_by(changes.c.seq)
    )
    for seq, source, reference, action, *content in _stream(database, query):
        posting = None if action == "expired" else dict(zip(Posting._fields, content, strict=True))
        yield {"seq": seq, "action": action, "source": source, "reference": reference, "posting": posting}


def _stream(database: FeedDatabase, query: sa.Select[*tuple[Any, ...]]) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    with database.reading() as connection:
        if connection:
            yield from connection.execute(query, execution_options={"yield_per": BATCH})
