"""The table of tenants. In a cluster each host copies its own into the database, so that all know them all."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import sqlalchemy as sa

from pluto.service.home import Home
from pluto.service.ledger.database import database_errors_as_faults, open_database
from pluto.service.ledger.statements import insert
from pluto.service.ledger.tables import tenants
from pluto.service.logs import error_fields, log
from pluto.service.tenants.tenant import Tenant, TenantSettings, add_tenant, all_tenants


@dataclass(frozen=True)
class _TenantFromTable(Tenant):
    """A tenant with the settings in the database. It may have no file on this host."""

    listed: TenantSettings = field(repr=False, compare=False)

    def settings(self) -> TenantSettings:
        return self.listed


class TenantTable:
    """Looks tenants up: in the database in a cluster, and otherwise in this host's files."""

    def __init__(self, home: Home, database: sa.Engine) -> None:
        self.home, self.database = home, database
        self._entered: dict[str, float] = {}

    def publish(self) -> None:
        """Copy this host's changed tenant files to the database. Of two hosts' files, the newer one wins."""
        for tenant in all_tenants(self.home) if self.home.is_cluster else ():
            changed = tenant.settings_file.stat().st_mtime
            if self._entered.get(tenant.name) != changed:
                self._enter(tenant, changed)
                self._entered[tenant.name] = changed

    def all(self) -> list[Tenant]:
        return self._find() if self.home.is_cluster else all_tenants(self.home)

    def with_folders(self) -> list[Tenant]:
        """The tenants that have a folder on this host, which may be a mount of another host's."""
        return [tenant for tenant in self.all() if not self.home.is_cluster or tenant.folder.is_dir()]

    def tenant(self, name: str) -> Tenant:
        listed = self._find(tenants.c.name == name) if self.home.is_cluster else []
        return listed[0] if listed else Tenant(self.home, name)

    def forget(self, name: str) -> None:
        """Mark a tenant as removed. An empty row stays, or another host's older file would bring it back."""
        if self.home.is_cluster:
            self._write(name, {}, time.time())

    def fetch(self, tenant: Tenant) -> None:
        """Update this host's file from the database, except for `sftp`: accounts belong to one host."""
        for listed in self._find(tenants.c.name == tenant.name):
            add_tenant(tenant, listed.settings().model_dump(exclude={"sftp"}))

    def _enter(self, tenant: Tenant, changed: float) -> None:
        try:
            settings = tenant.settings().model_dump()
        except ValueError as error:  # a mistake in one file must not stop the other tenants
            log.error("tenant_error", tenant=tenant.name, **error_fields(error))
        else:
            self._write(tenant.name, settings, changed)

    def _write(self, name: str, settings: dict[str, object], changed: float) -> None:
        values = {"settings": settings, "changed": changed}
        with self.database.begin() as connection:
            entry = insert(connection.dialect.name, tenants).values(name=name, **values)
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
                _TenantFromTable(self.home, row.name, TenantSettings.model_construct(**row.settings))
                for row in rows
                if row.settings
            ]


def known_tenants(home: Home) -> list[Tenant]:
    """All tenants, for a command. In a cluster, those of all hosts."""
    with database_errors_as_faults(home):
        return TenantTable(home, open_database(home)).all() if home.is_cluster else all_tenants(home)


@contextmanager
def synced_with_cluster(tenant: Tenant) -> Iterator[None]:
    """Around a command's change to a tenant: fetch the cluster's settings first, and publish them after."""
    with database_errors_as_faults(tenant.home):
        tenant_table = TenantTable(tenant.home, open_database(tenant.home))
        tenant_table.fetch(tenant)
        yield
        tenant_table.publish()
