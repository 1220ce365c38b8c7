"""Lists the live servers, and the queues that they serve. A server is one `pluto serve` process."""

import fcntl
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from pluto.findings import UsageError
from pluto.service.home import Home
from pluto.service.ledger.database import clock
from pluto.service.ledger.tables import heartbeats


class LiveServer(NamedTuple):
    id: str
    queues: list[str]
    storage: str  # its `Home.storage_name`


def live_servers(home: Home, database: sa.Engine) -> list[LiveServer]:
    """The servers that have a recent heartbeat and, if they are on this machine, still hold their lock."""
    alive = set(beating_servers(database, home.settings.dead_after_seconds)) - set(ended_servers(home))
    query = heartbeats.select().where(heartbeats.c.server.in_(alive))
    with database.connect() as connection:
        return [LiveServer(row.server, row.queues, row.storage) for row in connection.execute(query)]


def beating_servers(database: sa.Engine, dead_after: float) -> list[str]:
    """The ids of the servers whose last heartbeat is at most so many seconds old."""
    with database.connect() as connection:
        recent = heartbeats.c.time > clock(connection) - dead_after
        return list(connection.execute(sa.select(heartbeats.c.server).where(recent)).scalars())


def forget_lost_servers(database: sa.Engine, seconds: float) -> None:
    """Delete the heartbeats that are so old. Hosts that come and go with the load would leave one each."""
    with database.begin() as connection:
        connection.execute(heartbeats.delete().where(heartbeats.c.time < clock(connection) - seconds))


def lock_folder(home: Home) -> Path:
    """Each server of this machine keeps a file here locked for as long as it runs."""
    return home.state / "servers"


def ended_servers(home: Home) -> list[str]:
    """The ids of this machine's servers whose lock is free."""
    found = []
    for path in lock_folder(home).glob("[!.]*"):
        with suppress(OSError), path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            found.append(path.name)
    return found


def served_queues(home: Home, database: sa.Engine) -> set[str]:
    return {queue for server in live_servers(home, database) for queue in server.queues}


def check_same_storage(home: Home, database: sa.Engine) -> None:
    """Raise if a live server has another storage. This host would not find the files of any job."""
    for server in live_servers(home, database):
        if server.storage != home.storage_name:
            raise UsageError("storage_differs", ours=home.storage_name, theirs=server.storage)
