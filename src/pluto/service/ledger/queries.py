"""Reads jobs and tasks from the database."""

from typing import TypeVar

import msgspec
import sqlalchemy as sa

from pluto.service.ledger.records import JobRecord, TaskRecord
from pluto.service.ledger.tables import jobs, tasks

RecordT = TypeVar("RecordT", JobRecord, TaskRecord)


def find_jobs(
    database: sa.Engine, *conditions: sa.ColumnElement[bool], limit: int | None = None
) -> list[JobRecord]:
    """The jobs that meet all the conditions, newest first."""
    query = jobs.select().where(*conditions).order_by(jobs.c.accepted.desc()).limit(limit)
    with database.connect() as connection:
        return [as_record(row, JobRecord) for row in connection.execute(query).mappings()]


def find_tasks(database: sa.Engine, *conditions: sa.ColumnElement[bool]) -> list[TaskRecord]:
    with database.connect() as connection:
        rows = connection.execute(tasks.select().where(*conditions)).mappings()
        return [as_record(row, TaskRecord) for row in rows]


def as_record(row: sa.RowMapping, model: type[RecordT]) -> RecordT:
    # A column's name is of a subclass of str, which msgspec does not take.
    return msgspec.convert({str(name): value for name, value in row.items()}, model)
