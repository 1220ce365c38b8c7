"""A mail job, and the tools that a process loads once for it."""

from dataclasses import dataclass
from functools import lru_cache

from pluto.address import Analyzer
from pluto.layout import Composer
from pluto.mail.ticket import Ticket
from pluto.pdf import Press
from pluto.pipeline import Job

JOBS_KEPT = 4  # a service's worker takes turns between jobs


@dataclass(frozen=True)
class MailContext:
    """What the operator decides."""

    max_rows: int | None = None


MailJob = Job[Ticket, MailContext]


def local_ticket(job: MailJob) -> Ticket:
    """The ticket, with its files as they lie on this machine."""
    return job.ticket.with_files(lambda path: job.inputs.path(str(path)))


@lru_cache(JOBS_KEPT)
def analyzer(job: MailJob) -> Analyzer:
    return Analyzer(local_ticket(job))


@lru_cache(JOBS_KEPT)
def composer(job: MailJob) -> Composer:
    design = local_ticket(job)
    if design.presort and "numbered" not in design.model_fields_set:
        design = design.model_copy(update={"numbered": True})
    return Composer(design)


@lru_cache(JOBS_KEPT)
def press(job: MailJob) -> Press:
    return Press(composer(job))
