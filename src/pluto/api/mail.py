"""`pluto.typeset` and `pluto.check`."""

from pathlib import Path
from typing import Any

from pluto.api.job import StrPath, run_job, summary_however_it_ends, ticket_from
from pluto.mail import MAIL, MailContext, Ticket
from pluto.results import MailSummary


def typeset(source: StrPath, out: StrPath, **options: Any) -> MailSummary:
    """Check the address list `source`, and write PDFs and reports into the folder `out`.

    `options` are the ticket's keys, and `ticket` for a ticket file. Wrong ones raise `UsageError`.
    A list that cannot be used gives a summary with the status `refused`.
    """
    ticket, files = ticket_from(Ticket, options)
    return summary_however_it_ends(
        lambda: run_job(MAIL, MailSummary, Path(source), Path(out), ticket, MailContext(), also_reads=files),
        MailSummary,
        Path(out),
    )


def check(source: StrPath, out: StrPath, **options: Any) -> MailSummary:
    """The same as `typeset`, without the PDFs."""
    return typeset(source, out, **options | {"pdf": False})
