"""Opens the database, keeps its schema current, and keeps its password out of every message."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import sqlalchemy as sa
from xxhash import xxh32_intdigest

from pluto.feeds.database.schema import REVISION, VERSION_TABLE, metadata
from pluto.findings import Fault, UsageError

LOCK_SPACE = 0x504C5546  # the first key of Pluto's advisory locks, chosen to meet nobody else's
BUSY_SECONDS = 60
TURN_SECONDS = 0.02  # between tries at the lock file
CONNECT_SECONDS = 10
FROZEN_SECONDS = 300  # a publisher that is silent for so long loses its transaction, and with it the lock


class FeedDatabase:
    """The database of postings, at `sqlite:///jobs.db` or `postgresql://…`.

    No connection outlives a `with`, so forking is safe.
    """

    def __init__(self, url: str) -> None:
        self._url = _parse(url)
        self.file = Path(self._url.database or "") if self._url.drivername == "sqlite" else None

    def prepare(self) -> None:
        """Create or upgrade the tables."""
        with self._connection() as connection:
            if self._revision(connection) == REVISION:
                return
        with self.writing("") as connection:
            if sa.inspect(connection).has_table(VERSION_TABLE):
                migrate(connection, REVISION)
            else:  # which spares loading Alembic
                metadata.create_all(connection, checkfirst=False)
                connection.exec_driver_sql(
                    f"CREATE TABLE {VERSION_TABLE} (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"
                )
                connection.exec_driver_sql(f"INSERT INTO {VERSION_TABLE} VALUES ('{REVISION}')")

    @contextmanager
    def reading(self) -> Iterator[sa.Connection | None]:
        """None if nothing has been published here yet."""
        if self.file and not self.file.is_file():
            raise UsageError("feed_database_missing", file=self.file)
        with self._connection() as connection:
            yield connection if self._revision(connection) else None

    @contextmanager
    def writing(self, source: str) -> Iterator[sa.Connection]:
        """A transaction that waits for any other of the same source."""
        with self._turn(), self._connection() as connection:
            run = connection.exec_driver_sql
            if self.file:
                for pragma in (
                    "page_size=16384",
                    "journal_mode=WAL",
                    "journal_size_limit=0",
                    "cache_size=-32000",
                ):
                    run(f"PRAGMA {pragma}").close()
                run("BEGIN IMMEDIATE")
            else:
                # Whatever the server's default, each statement must see what the lock's last holder wrote.
                run("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
                run(f"SET LOCAL idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s'")
                run(f"SELECT pg_advisory_xact_lock({LOCK_SPACE}, {xxh32_intdigest(source.encode()) >> 1})")
            yield connection
            connection.commit()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """SQLite's writers take turns at a lock file: an empty database, which every system can lock.

        SQLite's own wait cannot be interrupted, and before 3.51.3 a write during another's checkpoint can
        corrupt the file.
        """
        if not self.file:
            yield
            return
        try:
            with closing(
                sqlite3.connect(f"{self.file.resolve()}-lock", timeout=0, isolation_level=None)
            ) as lock:
                while not _try_lock(lock):
                    time.sleep(TURN_SECONDS)
                yield
        except sqlite3.Error as error:
            raise Fault("feed_database_failed", database=self._name(), cause=error) from None

    @cached_property
    def _engine(self) -> sa.Engine:
        options: dict[str, object] = {"timeout": BUSY_SECONDS, "isolation_level": None}
        if not self.file:
            options = {
                "connect_timeout": self._url.query.get("connect_timeout", CONNECT_SECONDS),
                "client_encoding": "utf8",
            }
        return sa.create_engine(self._url, poolclass=sa.NullPool, connect_args=options, hide_parameters=True)

    @contextmanager
    def _connection(self) -> Iterator[sa.Connection]:
        engine = self._engine
        try:
            with engine.connect() as connection:
                yield connection
        except (sa.exc.DBAPIError, engine.dialect.loaded_dbapi.Error) as error:
            # Only the first line: the others can quote a row.
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            for secret in (self._url.password, *self._url.normalized_query.get("password", ())):
                cause = cause.replace(secret, "***") if secret else cause
            raise Fault("feed_database_failed", database=self._name(), cause=cause) from None

    def _revision(self, connection: sa.Connection) -> str | None:
        if not sa.inspect(connection).has_table(VERSION_TABLE):
            return None
        revision: str | None = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
        if revision and revision > REVISION:
            raise Fault("feed_database_newer", database=self._name())
        return revision

    def _name(self) -> str:
        url = self._url
        return str(
            self.file or sa.URL.create("postgresql", host=url.host, port=url.port, database=url.database)
        )


def migrate(connection: sa.Connection, revision: str) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option(
        "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
    )
    command.upgrade(settings, revision)


def _try_lock(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode=OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _parse(text: str) -> sa.URL:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError("feed_database_url") from None
    kind = url.get_backend_name()
    if kind == "sqlite" and url.database not in (None, "", ":memory:") and not url.host:
        return sa.URL.create("sqlite", database=url.database)
    # After an unescaped @ in a password, the rest of it would pass for the host's name.
    if kind in ("postgres", "postgresql") and "@" not in f"{url.host}{url.database}":
        return url.set(drivername="postgresql+psycopg")
    raise UsageError("feed_database_url")
