"""The converter hosts that `pluto.toml` names."""

from typing import TYPE_CHECKING

from pluto.findings import UsageError
from pluto.service.home import SETTINGS, Home
from pluto.service.ledger.records import JobRecord
from pluto.service.settings import validated

if TYPE_CHECKING:
    from pluto.documents import Converter, DocumentSettings
    from pluto.documents.remote import ConverterHost


def converter_hosts(home: Home) -> tuple["ConverterHost", ...]:
    if not home.settings.converters:
        return ()
    from pluto.documents.remote import ConverterHost

    if not home.uses_bucket:
        raise UsageError("converters_need_bucket")
    return tuple(
        validated(ConverterHost, one, f"{SETTINGS} [[converters]]") for one in home.settings.converters
    )


def check_converter_token(home: Home) -> None:
    if converter_hosts(home):
        from pluto.documents.remote import checked_token

        checked_token(home.settings.converter_token)


def remote_converter(home: Home, job: JobRecord, settings: "DocumentSettings") -> "Converter | None":
    """The job's client for the converter hosts, or None if documents are converted on this host."""
    if not (hosts := converter_hosts(home)):
        return None
    from pluto.documents.remote import RemoteConverter
    from pluto.service.storage.bucket import bucket_of

    scratch = bucket_of(home, "work").within(f"{job.run_prefix}/converter")
    return RemoteConverter(hosts, home.settings.converter_token, scratch, settings, job.tenant, job.id)
