"""`pluto doctor`: tries what the commands and the service rely on."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from pluto.findings import Fault, Lang, as_problem, phrase
from pluto.service.home import Home
from pluto.service.pipelines.converters import converter_hosts

if TYPE_CHECKING:
    from pluto.documents.remote import ConverterHost

LEAST_FREE_BYTES = 2 << 30


class CheckResult(NamedTuple):
    name: str
    verdict: Literal["ok", "warning", "failed"]
    detail: str


def run_checks(root: Path | None, lang: Lang) -> Iterator[CheckResult]:
    """Yield the result of each check. A warning is about something that only some jobs need."""

    def tried(name: str, probe: Callable[[], object], *, needed: bool = True) -> CheckResult:
        try:
            return CheckResult(name, "ok", str(probe()))
        except Exception as error:
            return CheckResult(name, "failed" if needed else "warning", as_problem(error).message(lang))

    from pluto.documents import bubblewrap_version, heif_decoder, soffice_version, tesseract_version

    yield tried("postal_data", _postal_data)
    yield tried("fonts", _fonts)
    yield tried("libreoffice", soffice_version, needed=False)
    yield tried("bubblewrap", bubblewrap_version, needed=False)
    yield tried("ocr", tesseract_version, needed=False)
    yield tried("heic", heif_decoder, needed=False)
    if root is None:
        return
    if sys.platform == "win32":
        yield CheckResult("service", "failed", Fault("service_needs_linux").message(lang))
        return
    from pluto.service.tenants.sftp import check_sshd, sftp_tenants

    yield (settings := tried("settings", partial(_settings, root)))
    if settings.verdict != "ok":
        return
    home = Home.open(root)
    yield (database := tried("database", partial(_database, home)))
    if database.verdict == "ok":
        yield tried("servers", partial(_servers, home), needed=False)
    if home.uses_bucket:
        yield tried("storage", partial(_storage, home))
    if home.is_cluster and home.feeds_database_url.startswith("sqlite"):
        yield CheckResult("feeds", "warning", phrase("service.feeds_on_one_host", lang))
    for host in converter_hosts(home):
        result = tried("converter", partial(_converter, home, host), needed=False)
        yield result._replace(detail=f"{host.url}: {result.detail}")
    yield (tenants := tried("tenants", partial(_tenants, home)))
    if tenants.verdict == "ok" and os.geteuid() == 0 and sftp_tenants(home):
        yield tried("sshd", partial(check_sshd, home), needed=False)
    yield tried("disk", partial(_disk, home), needed=False)
    if home.settings.clamd:
        yield tried("clamd", partial(_clamd, Path(home.settings.clamd)))
    else:
        yield CheckResult("clamd", "warning", phrase("service.no_scanner", lang))


def _postal_data() -> str:
    from pluto.address import AddressOptions, Analyzer

    return Analyzer(AddressOptions.model_validate({})).postal_data


def _fonts() -> str:
    from importlib.metadata import version

    from pluto.layout import Composer, Design

    Composer(Design.model_validate({}))
    return f"pylopdf-fonts-jp {version('pylopdf-fonts-jp')}"


def _settings(root: Path) -> Path:
    from pluto.service.pipelines.builtin import check_pipeline_settings
    from pluto.service.storage.areas import open_storage

    home = Home.open(root)
    check_pipeline_settings(home)
    open_storage(home)
    return home.root


def _database(home: Home) -> str:
    from pluto.service.ledger.database import open_database

    return str(open_database(home).url)  # as text, a URL hides its password


def _servers(home: Home) -> int:
    from pluto.service.ledger.database import open_database
    from pluto.service.ledger.routing import DELIVERY, PICKER, delivery_queue
    from pluto.service.ledger.servers import check_same_storage, live_servers, served_queues
    from pluto.service.tenants.tenant import INBOXES, all_tenants

    database = open_database(home)
    if not (living := live_servers(home, database)):
        raise Fault("service_not_running")
    check_same_storage(home, database)
    served = served_queues(home, database)
    if missing := [queue for queue in (PICKER, *INBOXES, DELIVERY) if queue not in served]:
        raise Fault("queues_unserved", queues=",".join(missing))
    if all_tenants(home) and delivery_queue(home.folders_name) not in served:
        raise Fault("folders_unserved")
    return len(living)


def _storage(home: Home) -> str:
    """The URL, and the areas that this host's key may list. A role needs only some of them."""
    from pluto.service.storage.areas import AREAS
    from pluto.service.storage.bucket import bucket_of, check_credentials

    check_credentials(home)
    allowed, denial = [], None
    for area in (*AREAS, "tenants"):
        try:
            bucket_of(home, area).within("doctor").entries()
            allowed.append(area)
        except Fault as fault:
            if fault.code != "storage_denied":
                raise
            denial = fault
    if denial and not allowed:
        raise denial
    return f"{home.settings.storage_url} ({', '.join(allowed)})"


def _converter(home: Home, host: "ConverterHost") -> str:
    from pluto.documents import FORMATS
    from pluto.documents.remote import host_health
    from pluto.documents.remote.signed_urls import AllowedStores
    from pluto.service.storage.areas import AREAS
    from pluto.service.storage.bucket import bucket_of

    health = host_health(host, home.settings.converter_token)
    stores = AllowedStores(health.stores)
    if not all(stores.allow(bucket_of(home, area).sign("doctor", "GET", 1)) for area in AREAS):
        raise Fault("converter_foreign_url")
    if any(host.takes(type) and type not in health.types for type in FORMATS):
        raise Fault("converter_lacks_type")
    programs = health.programs.items()
    return ", ".join(
        version if name in version.lower() else f"{name} {version}" for name, version in programs
    )


def _tenants(home: Home) -> int:
    from pluto.service.tenants.sftp import check_chroot
    from pluto.service.tenants.tenant import INBOXES, all_tenants

    tenants = all_tenants(home)
    for tenant in tenants:
        settings = tenant.settings()
        home.settings.plan(settings.plan)
        if not all(folder.is_dir() for folder in (*map(tenant.inbox, INBOXES), tenant.out, tenant.private)):
            raise Fault("tenant_folders", name=tenant.name)
        if settings.sftp:
            check_chroot(home)
    return len(tenants)


def _disk(home: Home) -> str:
    free = min(shutil.disk_usage(folder).free for folder in (home.state, home.tenants))
    if free < LEAST_FREE_BYTES:
        raise Fault("disk_nearly_full", megabytes=free >> 20)
    return f"{free >> 30} GB"


def _clamd(socket: Path) -> str:
    from pluto.documents import clamd_reports_limits, clamd_version

    version = clamd_version(socket)
    if not clamd_reports_limits(socket):
        raise Fault("scanner_passes_large_files")
    return version
