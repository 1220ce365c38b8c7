"""Settles which picker has an upload in a bucket, where nothing can be renamed or locked."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

import sqlalchemy as sa

from pluto.service.database import claims, insert
from pluto.service.liveness import living_servers
from pluto.service.uploads import Entry


class Claim(NamedTuple):
    """It stands until the objects are deleted, and so long no other upload of that name is taken."""

    job: str
    tenant: str
    kind: str
    objects: tuple[Entry, ...]
    accepted: float
    entered: bool = False

    @property
    def name(self) -> str:
        return self.objects[0].path.parts[0]

    def entering(self) -> sa.Update:
        """For the transaction that enters the job. It changes no row if the claim has been given up."""
        return claims.update().where(claims.c.job == self.job).values(entered=True)


@dataclass(frozen=True)
class Claims:
    database: sa.Engine
    server: str
    dead_after: float

    def make(self, claim: Claim) -> bool:
        objects = [(str(path), *rest) for path, *rest in claim.objects]
        values = claim._asdict() | {"objects": objects, "name": claim.name, "server": self.server}
        with self.database.begin() as connection:
            entry = insert(connection, claims).values(values).on_conflict_do_nothing()
            return connection.execute(entry.returning(claims.c.job)).first() is not None

    def ours(self) -> list[Claim]:
        """The unfinished claims of this process, which takes over those of dead ones."""
        with self.database.connect() as connection:
            if connection.execute(sa.select(claims.c.job).limit(1)).first() is None:
                return []
        living = living_servers(self.database, self.dead_after)
        with self.database.begin() as connection:
            connection.execute(
                claims.update().where(claims.c.server.not_in(living)).values(server=self.server)
            )
            rows = connection.execute(claims.select().where(claims.c.server == self.server))
            return [
                Claim(row.job, row.tenant, row.kind, _entries(row.objects), row.accepted, row.entered)
                for row in rows
            ]

    def give_up(self, claim: Claim) -> bool:
        """False if its job has been entered after all."""
        return self._delete(claim, ~claims.c.entered)

    def finish(self, claim: Claim) -> None:
        self._delete(claim)

    def _delete(self, claim: Claim, *conditions: sa.ColumnElement[bool]) -> bool:
        with self.database.begin() as connection:
            return (
                connection.execute(claims.delete().where(claims.c.job == claim.job, *conditions)).rowcount > 0
            )


def _entries(stored: Iterable[tuple[str, int, int, int, int]]) -> tuple[Entry, ...]:
    return tuple(Entry(PurePosixPath(path), *rest) for path, *rest in stored)
