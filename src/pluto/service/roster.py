"""The tenants of a cluster. Each host enters its own in the database, so that every host knows them all."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import sqlalchemy as sa

from pluto.service.database import in_words, insert, open_database, tenants
from pluto.service.home import Home
from pluto.service.logs import described, log
from pluto.service.tenants import Tenant, TenantSettings, add_tenant, all_tenants


@dataclass(frozen=True)
class _Listed(Tenant):
    """A tenant that may have no file on this host."""

    listed: TenantSettings = field(repr=False, compare=False)

    def settings(self) -> TenantSettings:
        return self.listed


class Roster:
    def __init__(self, home: Home, database: sa.Engine) -> None:
        self.home, self.database = home, database
        self._entered: dict[str, float] = {}

    def publish(self) -> None:
        """Of two hosts' files for one tenant, the one that was changed last holds."""
        for tenant in all_tenants(self.home) if self.home.is_cluster else ():
            changed = tenant.settings_file.stat().st_mtime
            if self._entered.get(tenant.name) != changed:
                self._enter(tenant, changed)
                self._entered[tenant.name] = changed

    def all(self) -> list[Tenant]:
        return self._find() if self.home.is_cluster else all_tenants(self.home)

    def with_folders(self) -> list[Tenant]:
        """A host can mount the folder of a tenant that was added on another."""
        return [tenant for tenant in self.all() if not self.home.is_cluster or tenant.folder.is_dir()]

    def tenant(self, name: str) -> Tenant:
        listed = self._find(tenants.c.name == name) if self.home.is_cluster else []
        return listed[0] if listed else Tenant(self.home, name)

    def forget(self, name: str) -> None:
        """Its row stays, empty, so that the older file on another host does not bring it back."""
        if self.home.is_cluster:
            self._write(name, {}, time.time())

    def fetch(self, tenant: Tenant) -> None:
        """Bring this host's file up to date. An SFTP account is each host's own affair."""
        for listed in self._find(tenants.c.name == tenant.name):
            add_tenant(tenant, listed.settings().model_dump(exclude={"sftp"}))

    def _enter(self, tenant: Tenant, changed: float) -> None:
        try:
            settings = tenant.settings().model_dump()
        except ValueError as error:  # a mistake in one file must not stop the other tenants
            log.error("tenant_error", tenant=tenant.name, **described(error))
        else:
            self._write(tenant.name, settings, changed)

    def _write(self, name: str, settings: dict[str, object], changed: float) -> None:
        values = {"settings": settings, "changed": changed}
        with self.database.begin() as connection:
            entry = insert(connection, tenants).values(name=name, **values)
            connection.execute(
                entry.on_conflict_do_update(
                    index_elements=["name"], set_=values, where=tenants.c.changed < changed
                )
            )

    def _find(self, *conditions: sa.ColumnElement[bool]) -> list[Tenant]:
        self.publish()
        with self.database.connect() as connection:
            rows = connection.execute(tenants.select().where(*conditions).order_by(tenants.c.name))
            # Unchecked, because a host with a later version may have added keys.
            return [
                _Listed(self.home, row.name, TenantSettings.model_construct(**row.settings))
                for row in rows
                if row.settings
            ]


def known_tenants(home: Home) -> list[Tenant]:
    """For a command. In a cluster, those of all hosts."""
    with in_words(home):
        return Roster(home, open_database(home)).all() if home.is_cluster else all_tenants(home)


@contextmanager
def in_step(tenant: Tenant) -> Iterator[None]:
    """For a command that changes a tenant: in a cluster it starts from what holds, and holds at once."""
    if not tenant.home.is_cluster:
        yield
        return
    with in_words(tenant.home):
        roster = Roster(tenant.home, open_database(tenant.home))
        roster.fetch(tenant)
        yield
        roster.publish()
