"""Publications whose step after publishing has not yet succeeded."""

import sqlalchemy as sa

from pluto.feeds.database.connection import FeedDatabase
from pluto.feeds.database.schema import pending
from pluto.feeds.processing.after import Publication


def add_pending(connection: sa.Connection, publication: Publication) -> None:
    """In the transaction that publishes, so that no kill can come between the two."""
    connection.execute(pending.insert().values(publication._asdict()))


def pending_publications(database: FeedDatabase, source: str) -> list[Publication]:
    """Oldest first."""
    query = sa.select(*pending.c[Publication._fields]).where(pending.c.source == source)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(pending.c.first, pending.c.last)) if connection else ()
        return [Publication(*row) for row in rows]


def remove_pending(database: FeedDatabase, publication: Publication) -> None:
    with database.writing(publication.source) as connection:
        connection.execute(
            pending.delete().where(pending.c.source == publication.source, pending.c.job == publication.job)
        )
