"""The pipelines that the service runs. Each is imported only by the processes that need it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING

from pluto.pipeline import Each, JobTicket, Once, Pipeline, Store
from pluto.service.converters import converter_hosts, remote_converter
from pluto.service.home import SETTINGS, Home
from pluto.service.records import DELIVER, SCAN, JobRecord
from pluto.service.settings import validated

if TYPE_CHECKING:
    from pluto.documents import DocumentsContext, DocumentSettings, SearchIndex
    from pluto.feeds import FeedSettings


@dataclass(frozen=True)
class Line:
    """A pipeline, with what it takes to run a tenant's job through it."""

    pipeline: Pipeline
    ticket: type[JobTicket]
    context: Callable[[Home, JobRecord], object]
    operators_keys: tuple[str, ...] = ()  # which a ticket may not have
    in_rows: bool = True  # whether the plan's `block_rows` applies
    known: Callable[[Store], dict[str, object]] = lambda _: {}  # for the summary of a job that stops

    def stage(self, name: str) -> Once | Each:
        return next(stage for stage in self.pipeline.stages if stage.name == name)

    def parts_stage(self, name: str) -> str | None:
        """The stage that runs for the parts that this one names."""
        following = self._after(name)[:1]
        return following[0].name if following and isinstance(following[0], Each) else None

    def barrier(self, name: str) -> str:
        """The stage that waits for this one and for all its parts."""
        return next((stage.name for stage in self._after(name) if isinstance(stage, Once)), DELIVER)

    @property
    def last_stage(self) -> str:
        return self.pipeline.stages[-1].name

    def _after(self, name: str) -> tuple[Once | Each, ...]:
        stages = self.pipeline.stages
        return stages[[SCAN, *(stage.name for stage in stages)].index(name) :]


@dataclass(frozen=True)
class Kind:
    """`name` is that of the inbox and of the queue."""

    name: str
    load: Callable[[], Line]
    endings: tuple[str, ...] = ()  # which tell a folder's main file from unrelated ones
    keeps_source: bool = False  # after delivery, so that `retry` can make the result again
    index: Callable[[Home, str], "SearchIndex"] | None = None  # of a tenant's results
    starts_warm: bool = False  # otherwise its processes start with its first job
    reads_addresses: bool = True  # so that its work depends on the postal data


@cache
def _mail() -> Line:
    from pluto.mail import MAIL, Ticket

    return Line(MAIL, Ticket, _mail_context, ("extender_model",))


@cache
def _documents() -> Line:
    from pluto.documents import DOCUMENTS, DocumentSettings, DocumentsTicket, known_so_far

    operators_keys = (*DocumentSettings.model_fields, "clamd")
    return Line(
        DOCUMENTS, DocumentsTicket, _documents_context, operators_keys, in_rows=False, known=known_so_far
    )


@cache
def _feeds() -> Line:
    from pluto.feeds import FEEDS, FeedSettings, Ticket

    return Line(FEEDS, Ticket, _feeds_context, (*FeedSettings.model_fields, "source", "db"))


def _mail_context(home: Home, job: JobRecord) -> object:
    from pluto.mail import MailContext

    return MailContext(job.order.plan["max_rows"], _documents_context(home, job))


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


def document_settings(home: Home) -> "DocumentSettings":
    from pluto.documents import DocumentSettings

    return validated(DocumentSettings, home.settings.documents, f"{SETTINGS} [documents]")


def feed_settings(home: Home) -> "FeedSettings":
    from pluto.feeds import FeedSettings

    settings = validated(FeedSettings, home.settings.feeds, f"{SETTINGS} [feeds]")
    return settings.model_copy(update={"rules": home.root / settings.rules}) if settings.rules else settings


def check_pipeline_settings(home: Home) -> None:
    """A mistake of the operator's must stop the start, and not be reported to a tenant."""
    converter_hosts(home)
    if home.settings.documents:
        document_settings(home)
    if home.settings.feeds:
        from pluto.feeds.rules.rulebook import read_rules

        read_rules(feed_settings(home).rules)


_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_FEEDS = (".xml", ".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".gz", ".zip")
KINDS: Mapping[str, Kind] = {
    "mail": Kind("mail", _mail, _TABLES, starts_warm=True),
    "documents": Kind("documents", _documents, keeps_source=True, index=search_index, reads_addresses=False),
    "feeds": Kind("feeds", _feeds, _FEEDS),
}
