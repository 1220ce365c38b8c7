"""A mail job, and the tools that a process loads once for it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from pluto.address import Analyzer
from pluto.layout import Composer
from pluto.mail.ticket import Ticket
from pluto.pdf import Press
from pluto.pipeline import Job, load

if TYPE_CHECKING:
    from pluto.documents import DocumentsContext

JOBS_KEPT = 4  # a service's worker takes turns between jobs


@dataclass(frozen=True)
class MailContext:
    """What the operator decides."""

    max_rows: int | None = None
    documents: "DocumentsContext | None" = None  # for artwork; by default, this machine's converter


MailJob = Job[Ticket, MailContext]


def local_ticket(job: MailJob) -> Ticket:
    """The ticket, with its files as they lie on this machine."""
    return job.ticket.with_files(lambda path: job.inputs.path(str(path)))


@lru_cache(JOBS_KEPT)
def analyzer(job: MailJob) -> Analyzer:
    return Analyzer(local_ticket(job))


@lru_cache(JOBS_KEPT)
def composer(job: MailJob) -> Composer:
    changes: dict[str, object] = {
        field: job.work.path(f"artwork-pdf/{field}.pdf") for field in load(job.work, "artwork", list[str])
    }
    if job.ticket.presort and "numbered" not in job.ticket.model_fields_set:
        changes["numbered"] = True
    return Composer(local_ticket(job).model_copy(update=changes))


@lru_cache(JOBS_KEPT)
def press(job: MailJob) -> Press:
    return Press(composer(job))
