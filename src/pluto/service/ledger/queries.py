"""Reads jobs and tasks from the database."""

from collections.abc import Mapping
from typing import Any, TypeVar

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
        return [as_record(row, JobRecord) for row in connection.execute(query)]


def find_tasks(database: sa.Engine, *conditions: sa.ColumnElement[bool]) -> list[TaskRecord]:
    with database.connect() as connection:
        rows = connection.execute(tasks.select().where(*conditions))
        return [as_record(row, TaskRecord) for row in rows]


def find_one(
    database: sa.Engine, model: type[RecordT], query: sa.Executable, parameters: Mapping[str, object]
) -> RecordT | None:
    with database.connect() as connection:
        row = connection.execute(query, parameters).first()
    return as_record(row, model) if row else None


def as_record(row: sa.Row[*tuple[Any, ...]], model: type[RecordT]) -> RecordT:
    # A column's name is of a subclass of str, which msgspec does not take.
    return msgspec.convert(dict(zip(map(str, row._fields), row, strict=True)), model)
