"""Opens the service's database, SQLite or PostgreSQL, and evens out their differences."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from pluto.findings import Fault, UsageError
from pluto.pipeline.store import sync_folder
from pluto.service.home import Home
from pluto.service.ledger.statements import insert
from pluto.service.ledger.tables import FORMAT, formats, schema

SCHEMA_LOCK = 0x706C75746F  # "pluto"


def open_database(home: Home) -> sa.Engine:
    """A pool of connections, with the tables made if they are missing."""
    url = sa.make_url(home.database_url)
    database = _sqlite(home, url) if url.get_backend_name() == "sqlite" else _postgresql(home, url)
    with database_errors_as_faults(home):
        found = _format(database)
    if found != FORMAT:
        raise UsageError("service_database_format", url=url, found=found)
    return database


@contextmanager
def database_errors_as_faults(home: Home) -> Iterator[None]:
    """Turn the database's errors, such as a full disk, into a fault that a command can show."""
    try:
        yield
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise Fault("service_database", url=sa.make_url(home.database_url), cause=cause) from None


def sync_commits(database: sa.Engine) -> None:
    """Put all commits on disk. Call it before a step that relies on a commit and cannot be undone.

    Without it a power cut may lose SQLite's last commits. Elsewhere that only repeats some tasks.
    """
    if database.dialect.name == "sqlite":
        log = Path(f"{database.url.database}-wal")
        with suppress(FileNotFoundError):  # without a log, all commits are in the main file
            sync_folder(log)
        sync_folder(log.parent)


def checkpoint(database: sa.Engine) -> None:
    """Empty SQLite's log, under the write lock.

    Its automatic checkpoints run beside writers, and before 3.51.3 that can, rarely, corrupt the database.
    """
    if database.dialect.name == "sqlite":
        with database.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def name_connections(server: str) -> None:
    """Label this process's PostgreSQL connections, and its children's, for `end_transactions`."""
    os.environ["PGAPPNAME"] = f"pluto-{server}"


def end_transactions(database: sa.Engine, servers: Iterable[str]) -> None:
    """End the open transactions of dead servers, or a feed's lock would be held for minutes."""
    if database.dialect.name == "postgresql":
        query = sa.text(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE application_name = ANY(:names) AND usename = current_user AND xact_start IS NOT NULL"
        )
        with database.connect() as connection:
            connection.execute(query, {"names": [f"pluto-{server}" for server in servers]})


def clock(connection: sa.Connection) -> sa.ColumnElement[float]:
    """The database's own time in seconds, on which all hosts agree."""
    if connection.dialect.name == "sqlite":
        return sa.literal_column("((julianday('now') - 2440587.5) * 86400)", sa.Double)
    return sa.literal_column("extract(epoch from clock_timestamp())::float8", sa.Double)


def _sqlite(home: Home, url: sa.URL) -> sa.Engine:
    file = home.root / str(url.database)
    is_new = not file.exists()
    database = sa.create_engine(
        url.set(database=str(file)),
        connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"},
        max_overflow=-1,
        hide_parameters=True,
    )

    @sa.event.listens_for(database, "connect")
    def configure(connection: Any, _: object) -> None:
        # With a rollback journal a commit costs five times as much, and blocks all readers.
        for last in (*[False] * 100, True):
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.OperationalError as error:  # the first change of mode does not wait for a lock
                if last or error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.1)
        connection.execute("PRAGMA synchronous=NORMAL")  # see `sync_commits`
        connection.execute("PRAGMA wal_autocheckpoint=0")  # see `checkpoint`
        connection.execute("PRAGMA foreign_keys=ON")

    if is_new and file.parent.is_dir():
        file.touch(0o600)
        home.hand_to_service(file, writable=True)
    return database


def _postgresql(home: Home, url: sa.URL) -> sa.Engine:
    # A frozen host must lose its locks by the time that it counts as dead.
    idle_limit = f"-c idle_in_transaction_session_timeout={round(home.settings.dead_after_seconds * 1000)}"
    # If the database's host is lost, nothing closes the connection, and Linux would wait for hours.
    probes = {"keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
    return sa.create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": 10, "options": idle_limit, **probes},
        pool_size=10,
        pool_pre_ping=True,
        hide_parameters=True,
    )


def _format(database: sa.Engine) -> int:
    """The format of the tables, which are made first if the database is empty."""
    with database.begin() as connection:
        if not sa.inspect(connection).has_table(formats.name):
            # Several processes may start at once.
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(SCHEMA_LOCK)))
            schema.create_all(connection)
            connection.execute(
                insert(connection.dialect.name, formats).values(format=FORMAT).on_conflict_do_nothing()
            )
        return int(connection.execute(sa.select(formats.c.format)).scalar_one())
