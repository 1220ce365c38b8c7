"""The statements that every task needs, built once. Building one costs five times as much as running it.

Their parameters are named `the_…`. Other parameters of an update are the columns that it sets.
"""

from functools import cache

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from pluto.service.ledger.records import CARRIED, TaskKey
from pluto.service.ledger.tables import jobs, tasks, totals

_the_job, _the_run = sa.bindparam("the_job", type_=sa.Text), sa.bindparam("the_run", type_=sa.Integer)
_is_open = tasks.c.finished.is_(None)
_the_task = (*(tasks.c[name] == sa.bindparam(f"the_{name}") for name in TaskKey._fields), _is_open)

JOB = jobs.select().where(jobs.c.id == _the_job)
UPDATE_JOB = jobs.update().where(jobs.c.id == _the_job)
LOCK_JOB = UPDATE_JOB.where(jobs.c.run == _the_run).values(run=jobs.c.run).returning(jobs)

OPEN_TASK = tasks.select().where(*_the_task)
UPDATE_TASK = tasks.update().where(*_the_task)
ANY_OPEN_TASK = sa.select(tasks.c.job).where(tasks.c.job == _the_job, _is_open).limit(1)
NEXT_CARRIED_TASK = (
    tasks.select()
    .where(tasks.c.job == _the_job, tasks.c.run == _the_run, tasks.c.posted == CARRIED, _is_open)
    .order_by(tasks.c.queued, tasks.c.number)
    .limit(1)
)
WORKER_VERSIONS = sa.select(tasks.c.edition).where(tasks.c.job == _the_job).distinct()
START_TASK = UPDATE_TASK.where((tasks.c.edition == "") | (tasks.c.edition == sa.bindparam("the_version")))


def key_parameters(key: TaskKey) -> dict[str, object]:
    return {f"the_{name}": value for name, value in key._asdict().items()}


@cache
def insert_new(dialect: str, table: sa.Table) -> sa.Executable:
    """An INSERT that returns a row, unless its key is taken."""
    return insert(dialect, table).on_conflict_do_nothing().returning(table.c[0])


@cache
def count_one(dialect: str) -> sa.Executable:
    """Adds one to a row of `totals`."""
    entry = insert(dialect, totals).values(total=1)
    return entry.on_conflict_do_update(index_elements=totals.primary_key, set_={"total": totals.c.total + 1})


def insert(dialect: str, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has `on_conflict_…`."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
