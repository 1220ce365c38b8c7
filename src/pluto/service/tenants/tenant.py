"""Finds, adds and removes tenants. Each has a folder, which it can see, and a settings file, which it cannot."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pluto.findings import UsageError
from pluto.pipeline.toml_file import read_toml
from pluto.service.home import Home, write_config
from pluto.service.settings import (
    RetentionDays,
    SettingsTable,
    WebhookSecret,
    WebhookUrl,
    new_secret,
    validated,
)

NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")  # it must do as the name of an account too
INBOXES = tuple(RetentionDays.model_fields)


class TenantSettings(SettingsTable):
    format: Literal[1] = 1
    plan: str = "default"
    sftp: bool = False
    webhook_url: WebhookUrl = ""
    webhook_secret: WebhookSecret = ""


@dataclass(frozen=True)
class Tenant:
    home: Home
    name: str

    @property
    def folder(self) -> Path:
        return self.home.tenants / self.name

    def inbox(self, kind: str) -> Path:
        return self.folder / "in" / kind

    @property
    def out(self) -> Path:
        return self.folder / "out"

    @property
    def private(self) -> Path:
        """The folder for claimed uploads and assembled results. A rename needs them on the same file system."""
        return self.folder / ".pluto"

    @property
    def settings_file(self) -> Path:
        return self.home.tenant_settings / f"{self.name}.toml"

    @property
    def keys_file(self) -> Path:
        return self.home.tenant_settings / f"{self.name}.keys"

    def settings(self) -> TenantSettings:
        """Its settings. They are read anew each time, so a change needs no restart."""
        settings = validated(TenantSettings, read_toml(self.settings_file), self.settings_file.name)
        if settings.webhook_url and not settings.webhook_secret:
            raise UsageError("webhook_unsigned", file=self.settings_file.name)
        return settings


def all_tenants(home: Home) -> list[Tenant]:
    names = sorted(file.stem for file in home.tenant_settings.glob("*.toml"))
    return [Tenant(home, name) for name in names if NAME.fullmatch(name)]


def find_tenant(home: Home, name: str) -> Tenant:
    tenant = Tenant(home, name)
    if not NAME.fullmatch(name) or not tenant.settings_file.exists():
        raise UsageError("tenant_unknown", name=name)
    return tenant


def new_tenant(home: Home, name: str) -> Tenant:
    if not NAME.fullmatch(name):
        raise UsageError("tenant_name", name=name)
    return Tenant(home, name)


def add_tenant(tenant: Tenant, changes: dict[str, object]) -> TenantSettings:
    """Make what is missing of the tenant, and apply `changes` to its settings."""
    home, file = tenant.home, tenant.settings_file
    earlier = read_toml(file) if file.exists() else {}
    earlier["webhook_secret"] = earlier.get("webhook_secret") or new_secret()
    if url := changes.get("webhook_url"):
        _check_url(str(url))
    settings = validated(TenantSettings, earlier | changes, file.name)
    home.settings.plan(settings.plan)
    (tenant.folder / "in").mkdir(parents=True, exist_ok=True)
    for folder in (*map(tenant.inbox, INBOXES), tenant.out, tenant.private):
        if not folder.exists():
            folder.mkdir(0o700 if folder == tenant.private else 0o777)
            home.hand_to_service(folder, writable=True)
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings)
    write_config(file, "".join(lines), 0o640)
    home.hand_to_service(file, writable=False)
    return settings


def _check_url(text: str) -> None:
    import httpx

    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host.encode("idna") and (url.port or 0) < 1 << 16:
            return
    raise UsageError("webhook_url_invalid")


def remove_tenant(tenant: Tenant) -> Path | None:
    """Delete the tenant's settings, keys and search index. Returns where its folder was set aside."""
    tenant.keys_file.unlink(missing_ok=True)
    tenant.settings_file.unlink()
    for index in (tenant.home.state / "search").glob(f"{tenant.name}.*"):
        index.unlink(missing_ok=True)
    if not tenant.folder.exists():
        return None
    removed = tenant.home.tenants / ".removed"
    removed.mkdir(0o700, exist_ok=True)
    return tenant.folder.rename(removed / f"{tenant.name}-{time.time_ns()}")
