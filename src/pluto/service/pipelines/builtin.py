"""The service's three pipelines: mail, documents and feeds. Each is imported only where it is needed."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING

from pluto.service.home import SETTINGS, Home
from pluto.service.ledger.records import JobRecord
from pluto.service.pipelines.converters import converter_hosts, remote_converter
from pluto.service.pipelines.served import LoadedPipeline, ServedPipeline
from pluto.service.settings import validated
from pluto.service.storage.areas import open_storage
from pluto.service.storage.sources import JobSources

if TYPE_CHECKING:
    from pluto.documents import DocumentsContext, DocumentSettings, SearchIndex
    from pluto.feeds import FeedSettings


@cache
def _mail() -> LoadedPipeline:
    from pluto.mail import MAIL, Ticket
    from pluto.service.pipelines.pictures import picture_patterns

    return LoadedPipeline(MAIL, Ticket, _mail_context, ("extender_model",), named_by_cells=picture_patterns)


@cache
def _documents() -> LoadedPipeline:
    from pluto.documents import DOCUMENTS, DocumentSettings, DocumentsTicket, known_so_far

    operators_keys = (*DocumentSettings.model_fields, "clamd")
    return LoadedPipeline(
        DOCUMENTS,
        DocumentsTicket,
        _documents_context,
        operators_keys,
        in_rows=False,
        summary_so_far=known_so_far,
    )


@cache
def _feeds() -> LoadedPipeline:
    from pluto.feeds import FEEDS, FeedSettings, FeedTicket

    return LoadedPipeline(FEEDS, FeedTicket, _feeds_context, (*FeedSettings.model_fields, "source", "db"))


def _mail_context(home: Home, job: JobRecord) -> object:
    from pluto.mail import MailContext
    from pluto.service.pipelines.pictures import StoredPictures

    pictures = StoredPictures(JobSources(open_storage(home).sources, job.id))
    return MailContext(job.order.plan["max_rows"], _documents_context(home, job), pictures)


def _documents_context(home: Home, job: JobRecord) -> "DocumentsContext":
    from pluto.documents import DocumentsContext

    settings = document_settings(home)
    converter = remote_converter(home, job, settings)
    return DocumentsContext(settings, owner=job.tenant, scanned=job.scanned, converter=converter)


def _feeds_context(home: Home, job: JobRecord) -> object:
    from pluto.feeds import FeedsContext

    settings = feed_settings(home)
    most = min(settings.max_postings, job.order.plan["max_rows"])
    accepted = datetime.fromtimestamp(job.accepted, UTC)
    limited = settings.model_copy(update={"max_postings": most})
    return FeedsContext(limited, job.tenant, home.feeds_database_url, accepted)


def search_index(home: Home, tenant: str) -> "SearchIndex":
    from pluto.documents import SearchIndex

    return SearchIndex.of_tenant(home.root, tenant)


def bucket_search_index(home: Home, tenant: str) -> "SearchIndex":
    from pluto.documents import SearchIndex
    from pluto.service.storage.bucket import bucket_of

    return SearchIndex.of_bucket(home.root, tenant, bucket_of(home, "tenants").within(f"{tenant}/out"))


def document_settings(home: Home) -> "DocumentSettings":
    from pluto.documents import DocumentSettings

    return validated(DocumentSettings, home.settings.documents, f"{SETTINGS} [documents]")


def feed_settings(home: Home) -> "FeedSettings":
    from pluto.feeds import FeedSettings

    settings = validated(FeedSettings, home.settings.feeds, f"{SETTINGS} [feeds]")
    return settings.model_copy(update={"rules": home.root / settings.rules}) if settings.rules else settings


def check_pipeline_settings(home: Home) -> None:
    """Raise for a mistake in the operator's tables, so that it stops the start and reaches no tenant."""
    converter_hosts(home)
    if home.settings.documents:
        document_settings(home)
    if home.settings.feeds:
        from pluto.feeds import check_settings

        check_settings(feed_settings(home))


_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".vcf")
_FEEDS = tuple(".xml .rss .atom .csv .tsv .xlsx .xls .ods .jsonl .ndjson .json .jsonld .gz .zip".split())
PIPELINES: Mapping[str, ServedPipeline] = {
    "mail": ServedPipeline("mail", _mail, _TABLES),
    "documents": ServedPipeline(
        "documents", _documents, keeps_source=True, index=search_index, reads_addresses=False
    ),
    "feeds": ServedPipeline("feeds", _feeds, _FEEDS),
}
