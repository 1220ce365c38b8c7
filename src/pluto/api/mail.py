"""`pluto.typeset` and `pluto.check`."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pluto.api.job import Source, StrPath, run_job, summary_however_it_ends, ticket_from
from pluto.api.rows import spool_rows
from pluto.findings import UsageError
from pluto.mail import MAIL, MailContext, Ticket
from pluto.mail.picture_files import on_disk
from pluto.pipeline import Progress
from pluto.results import MailSummary

Rows = StrPath | Iterable[StrPath] | Iterable[Mapping[str, object]]


def typeset(source: Rows, out: StrPath, *, progress: Progress | None = None, **options: Any) -> MailSummary:
    """Check the address list `source`, and write PDFs and reports into the folder `out`.

    `source` is a file, a list of files, or an iterable of rows, each a mapping from headers to cells.
    `options` are the ticket's keys, and `ticket` for a ticket file. Wrong ones raise `UsageError`.
    `progress` is called with the stage's name, the parts done and the parts known.
    A list that cannot be used gives a summary with the status `refused`.
    """
    run = partial(typeset_or_raise, source, Path(out), *ticket_from(Ticket, options), progress)
    return summary_however_it_ends(run, MailSummary, Path(out))


def check(source: Rows, out: StrPath, *, progress: Progress | None = None, **options: Any) -> MailSummary:
    """The same as `typeset`, without the PDFs."""
    return typeset(source, out, progress=progress, **options | {"pdf": False})


def typeset_or_raise(
    source: Rows, out: Path, ticket: Ticket, ticket_files: list[Path], progress: Progress | None
) -> MailSummary:
    """`typeset`, but what stops the job is raised, so that the command can tell it in the screen's language."""
    folder = ticket_files[0].absolute().parent if ticket_files else None
    context = MailContext(locate=partial(on_disk, folder))
    return run_job(
        MAIL, MailSummary, _source(source), out, ticket, context, also_reads=ticket_files, progress=progress
    )


def _source(source: Rows) -> Source:
    if isinstance(source, str | os.PathLike):
        return Path(source)
    if isinstance(source, list | tuple) and len(source) == 1 and isinstance(source[0], str | os.PathLike):
        return Path(source[0])
    if not isinstance(source, Iterable):
        raise UsageError("row_not_a_mapping", number=1, kind=type(source).__name__)
    return partial(spool_rows, source)
