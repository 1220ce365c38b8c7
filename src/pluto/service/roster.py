"""The tenants of a cluster. Each host enters its own in the database, so that every host knows them all."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from pluto.service.database import insert, tenants
from pluto.service.home import Home
from pluto.service.logs import described, log
from pluto.service.tenants import Tenant, TenantSettings, all_tenants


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

    def tenant(self, name: str) -> Tenant:
        listed = self._find(tenants.c.name == name) if self.home.is_cluster else []
        return listed[0] if listed else Tenant(self.home, name)

    def forget(self, name: str) -> None:
        with self.database.begin() as connection:
            connection.execute(tenants.delete().where(tenants.c.name == name))

    def _enter(self, tenant: Tenant, changed: float) -> None:
        try:
            values = {"settings": tenant.settings().model_dump(), "changed": changed}
        except ValueError as error:  # a mistake in one file must not stop the other tenants
            log.error("tenant_error", tenant=tenant.name, **described(error))
            return
        with self.database.begin() as connection:
            entry = insert(connection, tenants).values(name=tenant.name, **values)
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
                _Listed(self.home, row.name, TenantSettings.model_construct(**row.settings)) for row in rows
            ]
