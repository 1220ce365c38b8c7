"""What the running servers say of themselves, and what follows from that."""

import sqlalchemy as sa

from pluto.findings import UsageError
from pluto.service.database import heartbeats
from pluto.service.home import Home
from pluto.service.liveness import ended_servers, living_servers
from pluto.service.storage import storage_name


def peers(home: Home, database: sa.Engine) -> list[sa.RowMapping]:
    """The heartbeats of the living."""
    living = set(living_servers(database, home.settings.dead_after_seconds))
    living -= set(ended_servers(home.state / "servers"))
    with database.connect() as connection:
        return list(connection.execute(heartbeats.select().where(heartbeats.c.server.in_(living))).mappings())


def served_queues(home: Home, database: sa.Engine) -> set[str]:
    return {queue for peer in peers(home, database) for queue in peer["queues"]}


def check_same_storage(home: Home, database: sa.Engine) -> None:
    """A host that looks for the files in another place would fail every job that it takes a task of."""
    ours = storage_name(home)
    for peer in peers(home, database):
        if peer["storage"] != ours:
            raise UsageError("storage_differs", ours=ours, theirs=peer["storage"])
