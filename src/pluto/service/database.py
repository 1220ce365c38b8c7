"""The service's own tables. They share a database with the engine's, so one transaction covers both."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from pluto.findings import Fault, UsageError
from pluto.pipeline.store import sync_folder
from pluto.service.home import Home

FORMAT = 1
SCHEMA_LOCK = 0x706C75746F  # "pluto"

schema = sa.MetaData()
formats = sa.Table("pluto_format", schema, sa.Column("format", sa.Integer, primary_key=True))
jobs = sa.Table(
    "pluto_jobs",
    schema,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("tenant", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("order", sa.JSON, nullable=False),
    sa.Column("accepted", sa.Double, nullable=False, index=True),
    sa.Column("deadline", sa.Double, nullable=False),
    sa.Column("run", sa.Integer, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("has_source", sa.Boolean, nullable=False),
    sa.Column("scanned", sa.Boolean, nullable=False),
    sa.Column("summary", sa.JSON(none_as_null=True)),
    sa.Column("parcel", sa.Text),
    sa.Column("ended", sa.Double, index=True),
)
tasks = sa.Table(
    "pluto_tasks",
    schema,
    sa.Column("job", sa.Text, primary_key=True),
    sa.Column("run", sa.Integer, primary_key=True),
    sa.Column("stage", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("parts", sa.JSON, nullable=False),
    sa.Column("queue", sa.Text, nullable=False),
    sa.Column("posted", sa.Integer, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("cause", sa.Text),
    sa.Column("queued", sa.Double, nullable=False),
    sa.Column("started", sa.Double),
    sa.Column("finished", sa.Double),
    sa.Column("edition", sa.Text, nullable=False),
    sa.Index("pluto_tasks_open", "finished", "job"),
)
# Totals for the metrics, which must outlive the jobs that they count.
totals = sa.Table(
    "pluto_totals",
    schema,
    sa.Column("metric", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("place", sa.Text, primary_key=True),
    sa.Column("cause", sa.Text, primary_key=True),
    sa.Column("total", sa.BigInteger, nullable=False),
)
heartbeats = sa.Table(
    "pluto_heartbeats",
    schema,
    sa.Column("server", sa.Text, primary_key=True),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("queues", sa.JSON, nullable=False),
    sa.Column("storage", sa.Text, nullable=False),
)
tenants = sa.Table(
    "pluto_tenants",
    schema,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
)
claims = sa.Table(
    "pluto_claims",
    schema,
    sa.Column("tenant", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("objects", sa.JSON, nullable=False),
    sa.Column("accepted", sa.Double, nullable=False),
    sa.Column("entered", sa.Boolean, nullable=False),
    sa.Column("server", sa.Text, nullable=False),
)


def open_database(home: Home) -> sa.Engine:
    """A pool of connections, with the tables made if they are missing."""
    url = sa.make_url(home.database_url)
    database = _sqlite(home, url) if url.get_backend_name() == "sqlite" else _postgresql(home, url)
    with in_words(home):
        found = _format(database)
    if found != FORMAT:
        raise UsageError("service_database_format", url=url, found=found)
    return database


@contextmanager
def in_words(home: Home) -> Iterator[None]:
    """For a command: the database's errors, such as a full disk, as a fault that names the cause."""
    try:
        yield
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise Fault("service_database", url=sa.make_url(home.database_url), cause=cause) from None


def settle(database: sa.Engine) -> None:
    """Put all commits on disk. Call it before doing what cannot be undone on the strength of one.

    Otherwise a power cut may take SQLite's last commits, which only repeats some tasks.
    """
    if database.dialect.name == "sqlite":
        log = Path(f"{database.url.database}-wal")
        with suppress(FileNotFoundError):  # then all is in the database's own file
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
    """Those of this process's children too, as they inherit the variable."""
    os.environ["PGAPPNAME"] = f"pluto-{server}"


def end_transactions(database: sa.Engine, servers: Iterable[str]) -> None:
    """A host that is lost while it publishes a feed would keep that tenant's lock for minutes."""
    if database.dialect.name == "postgresql":
        query = sa.text(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE application_name = ANY(:names) AND usename = current_user AND xact_start IS NOT NULL"
        )
        with database.connect() as connection:
            connection.execute(query, {"names": [f"pluto-{server}" for server in servers]})


def insert(connection: sa.Connection, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_…`."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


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
        connection.execute("PRAGMA synchronous=NORMAL")  # see `settle`
        connection.execute("PRAGMA wal_autocheckpoint=0")  # see `checkpoint`
        connection.execute("PRAGMA foreign_keys=ON")

    if is_new and file.parent.is_dir():
        file.touch(0o600)
        home.hand_to_service(file, writable=True)
    return database


def _postgresql(home: Home, url: sa.URL) -> sa.Engine:
    # A frozen host must lose its locks by the time that it counts as dead.
    patience = f"-c idle_in_transaction_session_timeout={round(home.settings.dead_after_seconds * 1000)}"
    # A server whose host is lost closes no connection, and Linux would wait for it for hours.
    probes = {"keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
    return sa.create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": 10, "options": patience, **probes},
        pool_size=10,
        pool_pre_ping=True,
        hide_parameters=True,
    )


def _format(database: sa.Engine) -> int:
    with database.begin() as connection:
        if not sa.inspect(connection).has_table(formats.name):
            # Several processes may start at once.
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(SCHEMA_LOCK)))
            schema.create_all(connection)
            connection.execute(insert(connection, formats).values(format=FORMAT).on_conflict_do_nothing())
        return int(connection.execute(sa.select(formats.c.format)).scalar_one())
