"""Keeps the verdicts on a source's last whole feed. They only save time: the table may be emptied at will."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from pluto.feeds.database.connection import FeedDatabase
from pluto.feeds.database.schema import verdicts


def replace_verdicts(
    connection: sa.Connection, source: str, basis: int, parts: Iterable[tuple[int, bytes]]
) -> None:
    """Each part is a count of verdicts, and their bytes."""
    connection.execute(verdicts.delete().where(verdicts.c.source == source))
    for number, (count, data) in enumerate(parts):
        connection.execute(
            verdicts.insert(),
            {"source": source, "part": number, "basis": basis, "count": count, "data": data},
        )


@contextmanager
def stored_verdicts(database: FeedDatabase, source: str, basis: int) -> Iterator[tuple[int, Iterator[bytes]]]:
    """The number of verdicts that were reached on this basis, and their parts."""
    own = (verdicts.c.source == source, verdicts.c.basis == basis)
    with database.reading() as connection:
        assert connection
        count = connection.scalar(sa.select(sa.func.sum(verdicts.c["count"])).where(*own)) or 0
        query = sa.select(verdicts.c.data).where(*own).order_by(verdicts.c.part)
        with connection.execute(query, execution_options={"yield_per": 4}) as rows:
            yield int(count), iter(rows.scalars())
