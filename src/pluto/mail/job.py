"""A mail job, and the tools that a process loads once for it."""

from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pluto.address import Analyzer
from pluto.layout import Composer
from pluto.mail.lists import Mapping
from pluto.mail.picture_files import in_store
from pluto.mail.postage import Counts, estimate_postage
from pluto.mail.postage.districts import Districts
from pluto.mail.row import RowSetter
from pluto.mail.row_ids import ListNames, name_lists
from pluto.mail.ticket import Ticket
from pluto.pdf import Press
from pluto.pdf.pictures import Locate
from pluto.pipeline import Job, load
from pluto.results import Estimate

if TYPE_CHECKING:
    from pluto.documents import DocumentsContext

JOBS_KEPT = 4  # a service's worker takes turns between jobs


@dataclass(frozen=True)
class MailContext:
    """What the operator decides."""

    max_rows: int | None = None
    documents: "DocumentsContext | None" = None  # for artwork; by default, this machine's converter
    locate: Locate | None = None  # finds the pictures that cells name; by default, among the job's inputs


MailJob = Job[Ticket, MailContext]


def local_ticket(job: MailJob) -> Ticket:
    """The ticket, with its files as they lie on this machine."""
    return job.ticket.with_files(lambda path: job.inputs.path(str(path)))


@lru_cache(JOBS_KEPT)
def analyzer(job: MailJob) -> Analyzer:
    return Analyzer(local_ticket(job))


@lru_cache(JOBS_KEPT)
def press(job: MailJob) -> Press:
    converted = load(job.work, "artwork", dict[str, str])

    def local(path: Path) -> Path:
        return job.work.path(converted[str(path)]) if str(path) in converted else job.inputs.path(str(path))

    return Press(job.ticket.with_files(local).design(), job.context.locate or partial(in_store, job.inputs))


@lru_cache(JOBS_KEPT)
def districts(job: MailJob) -> Districts:
    return Districts(job.ticket.districts and job.inputs.path(str(job.ticket.districts)))


@lru_cache(JOBS_KEPT)
def list_names(job: MailJob) -> ListNames:
    return name_lists([job.source, *map(str, job.ticket.more_lists)])


def estimate_of(job: MailJob, counts: Counts) -> Estimate | None:
    return estimate_postage(local_ticket(job), counts) if job.ticket.wants_estimate else None


def composer(job: MailJob) -> Composer:
    return press(job).composer


def row_setter(job: MailJob, mapping: Mapping) -> RowSetter:
    return RowSetter(mapping, job.ticket, analyzer(job), composer(job))
