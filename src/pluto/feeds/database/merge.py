"""Merges one run into the published postings, inside one transaction.

Only keys and hashes are compared, and in the database, so memory does not grow with the feed and an
unchanged posting is never sent.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from pluto.feeds.database.schema import Key, changes, postings, runs
from pluto.feeds.posting import Posting, unpack_for_postgres, unpack_for_sqlite
from pluto.findings import Refusal

ANALYZE_FROM = 1000  # new postings

_scratch = sa.MetaData()


def _temporary(name: str, *columns: sa.Column[Any]) -> sa.Table:
    return sa.Table(name, _scratch, *columns, prefixes=["TEMPORARY"])


def _row() -> sa.Column[int]:
    return sa.Column("row", sa.Integer, primary_key=True, autoincrement=False)


# `digest` is null for a rejected posting.
incoming = _temporary(
    "incoming", sa.Column("row", sa.Integer), sa.Column("reference", Key), sa.Column("digest", sa.BigInteger)
)
repeated = _temporary("repeated", _row(), sa.Column("reference", Key), sa.Column("last", sa.Integer))
# `live` is that of the stored posting, and null if there is none.
to_write = _temporary("to_write", _row(), sa.Column("reference", Key), sa.Column("live", sa.Boolean))
hidden = _temporary("hidden", _row())
gone = _temporary("gone", sa.Column("reference", Key))
_HIDDEN = sa.select(incoming.c.reference).where(
    incoming.c.digest.is_(None), incoming.c.row.in_(hidden.select())
)
_WRITTEN = ("source", "live", "digest", *Posting._fields)
revised = _temporary("revised", *(sa.Column(name, postings.c[name].type) for name in _WRITTEN))


class MergeCounts(NamedTuple):
    """What a run does to the source's postings."""

    added: int
    changed: int
    unchanged: int
    expired: int


class FeedRun(NamedTuple):
    """One feed that is to be published."""

    source: str
    job: str
    accepted_at: datetime
    partial: bool


class Merge:
    """Merges one run. Call `load`, then `published` or else `plan`, `write` for each block, and `finish`."""

    def __init__(self, connection: sa.Connection, run: FeedRun) -> None:
        self._connection, self._execute = connection, connection.execute
        self._run = run._replace(accepted_at=run.accepted_at.astimezone(UTC).replace(tzinfo=None))
        self._postgres = connection.dialect.name == "postgresql"
        self._own = postings.c.source == run.source

    def load(self, keys: Iterable[Sequence[Sequence[object]]], hidden_rows: Iterable[int]) -> None:
        """Take each record's row, reference and digest, block by block. Of a repeated reference, the last stays."""
        _scratch.create_all(self._connection, checkfirst=False)
        if self._postgres:  # a tenth of the usual sample is enough to choose a join
            self._connection.exec_driver_sql("SET LOCAL default_statistics_target = 10")
        if self._postgres and not self._run.partial:
            # Statistics that predate a new source would have its million postings joined in a nested loop.
            self._connection.exec_driver_sql("SET LOCAL enable_nestloop = off; SET LOCAL jit = off")
        self._copy(incoming, incoming.c.keys(), chain.from_iterable(keys))
        self._copy(hidden, hidden.c.keys(), zip(hidden_rows))
        if not self._postgres:
            self._connection.exec_driver_sql(
                "CREATE INDEX temp.by_reference ON incoming (reference, digest, row)"
            )
        self._analyze("incoming")
        lasts = (
            sa.select(incoming.c.reference, sa.func.max(incoming.c.row).label("last"))
            .group_by(incoming.c.reference)
            .having(sa.func.count() > 1)
            .subquery()
        )
        earlier = sa.select(incoming.c.row, incoming.c.reference, lasts.c.last).where(
            incoming.c.reference == lasts.c.reference, incoming.c.row < lasts.c.last
        )
        if self._fill(repeated, earlier):
            self._execute(incoming.delete().where(incoming.c.row.in_(sa.select(repeated.c.row))))

    def repeats(self, rows: range) -> Sequence[tuple[int, str, int]]:
        """Those of the rows that a later one replaces, each with its reference and that row."""
        query = (
            repeated.select()
            .where(repeated.c.row.between(rows.start, rows.stop - 1))
            .order_by(repeated.c.row)
        )
        return [(row, reference, last) for row, reference, last in self._execute(query)]

    def published(self) -> MergeCounts | None:
        """The figures of this very run, if an earlier attempt has committed it."""
        query = sa.select(*runs.c[MergeCounts._fields]).where(
            runs.c.source == self._run.source, runs.c.job == self._run.job
        )
        return MergeCounts(*row) if (row := self._execute(query).first()) else None

    def plan(self) -> MergeCounts:
        """Work out what would change. Nothing is written yet."""
        newest = self._connection.scalar(
            sa.select(sa.func.max(runs.c.accepted_at)).where(runs.c.source == self._run.source)
        )
        if newest and newest > self._run.accepted_at:
            raise Refusal("feed_outdated", newest=f"{newest:%Y-%m-%d %H:%M:%S} UTC")
        accepted, same_key = incoming.c.digest.is_not(None), incoming.c.reference == postings.c.reference
        differing = (
            sa.select(incoming.c.row, incoming.c.reference, postings.c.live)
            .outerjoin_from(incoming, postings, self._own & same_key)
            .where(accepted, postings.c.live.is_not(True) | (postings.c.digest != incoming.c.digest))
        )
        written = self._fill(to_write, differing)
        absent = sa.select(postings.c.reference).where(
            self._own, postings.c.live, ~sa.exists().where(same_key, accepted)
        )
        if self._run.partial:  # it takes down only what it marks as hidden
            absent = sa.select(postings.c.reference).where(
                self._own, postings.c.live, postings.c.reference.in_(_HIDDEN)
            )
        expired = self._fill(gone, absent)
        changed = self._count(to_write, to_write.c.live)
        return MergeCounts(written - changed, changed, self._count(incoming, accepted) - written, expired)

    def withdrawn(self) -> int:
        """How many of the postings that `plan` would expire are marked as hidden."""
        return self._count(gone, gone.c.reference.in_(_HIDDEN)) if self._count(hidden, sa.true()) else 0

    def write(self, rows: range, fetch: Callable[[set[int]], Iterable[tuple[int, int, msgspec.Raw]]]) -> None:
        """Write what differs among these rows. `fetch` gives the row, digest and packed posting of those wanted."""
        # As one text, which is several times faster than a row for each.
        numbers = sa.func.aggregate_strings(sa.cast(to_write.c.row, sa.Text), " ")
        is_new = to_write.c.live.is_(None)
        query = sa.select(is_new, numbers).where(to_write.c.row.between(rows.start, rows.stop - 1))
        source, unpack = self._run.source, unpack_for_postgres if self._postgres else unpack_for_sqlite
        for are_new, text in self._execute(query.group_by(is_new)).all():
            found = fetch(set(map(int, text.split())))
            values = ([source, 1, digest, *unpack(packed)] for _, digest, packed in found)
            self._copy(postings if are_new else revised, _WRITTEN, values)

    def finish(self, figures: MergeCounts) -> tuple[int, int]:
        """Update, expire, and append the changes. Gives the first and the last of their numbers."""
        self._analyze("revised (reference)")
        if self._count(revised, sa.true()):
            values = {name: revised.c[name] for name in _WRITTEN if name not in ("source", "reference")}
            self._execute(
                postings.update().where(self._own, postings.c.reference == revised.c.reference).values(values)
            )
        if figures.expired:
            self._execute(
                postings.update().where(self._own, postings.c.reference.in_(gone.select())).values(live=False)
            )
        if figures.added >= ANALYZE_FROM:  # or the next partial run may scan the source for each posting
            self._analyze(f"(SKIP_LOCKED) {postings.name} (source, reference, live)")
        if self._postgres:
            # Held until the commit, so numbers follow commit order and a reader never skips one. Reading goes on.
            self._connection.exec_driver_sql(f"LOCK TABLE {changes.name} IN SHARE ROW EXCLUSIVE MODE")
        first = self._last_change() + 1
        self._append(
            to_write.c.reference, sa.case((to_write.c.live, "changed"), else_="added"), to_write.c.row
        )
        self._append(gone.c.reference, sa.literal("expired"), gone.c.reference)
        self._execute(runs.insert().values(self._run._asdict() | figures._asdict()))
        return first, self._last_change()

    def _last_change(self) -> int:
        return self._connection.scalar(sa.select(sa.func.max(changes.c.seq))) or 0

    def _append(
        self, reference: sa.ColumnElement[str], action: sa.ColumnElement[str], order: sa.ColumnElement[Any]
    ) -> None:
        number = sa.func.row_number().over(order_by=order) + sa.literal(self._last_change(), sa.BigInteger)
        self._execute(
            changes.insert().from_select(
                changes.c.keys(), sa.select(number, sa.literal(self._run.source), reference, action)
            )
        )

    def _fill(self, table: sa.Table, query: sa.Select[*tuple[Any, ...]]) -> int:
        insert = table.insert().from_select(table.c.keys(), query)
        count = self._execute(insert, execution_options={"preserve_rowcount": True}).rowcount
        self._analyze(table.name)
        return count

    def _count(self, table: sa.Table, condition: sa.ColumnElement[bool]) -> int:
        return self._execute(sa.select(sa.func.count()).select_from(table).where(condition)).scalar_one()

    def _analyze(self, target: str) -> None:
        if self._postgres:
            self._connection.exec_driver_sql(f"ANALYZE {target}")

    def _copy(self, table: sa.Table, names: Sequence[str], rows: Iterable[Any]) -> None:
        """The driver's fastest way in. JSON arrives as text, and a description as UTF-8."""
        target = f"{table.name} ({', '.join(names)})"
        cursor: Any = self._connection.connection.cursor()
        if self._postgres:
            from pluto.feeds.database.copying import copy_rows

            copy_rows(cursor, target, [table.c[name] for name in names], rows)
        else:
            marks = ("CAST(? AS TEXT)" if name == "description" else "?" for name in names)
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(marks)})", rows)
        cursor.close()
