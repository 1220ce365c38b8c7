"""`pluto.typeset` and `pluto.check`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pluto.api.job import STANDARD_INPUT, Source, StrPath, run_job, summary_however_it_ends, ticket_from
from pluto.api.rows import spool_rows
from pluto.findings import UsageError
from pluto.mail import MAIL, MailContext, Ticket
from pluto.mail.picture_files import on_disk
from pluto.pipeline import Progress
from pluto.results import MailSummary

Rows = StrPath | Iterable[StrPath] | Iterable[Mapping[str, object]]


def typeset(source: Rows, out: StrPath, *, progress: Progress | None = None, **options: Any) -> MailSummary:
    """Check the address list `source`, and write PDFs and reports into the folder `out`.

    `source` is a file, a list of files that make one mailing, or an iterable of mappings from headers to cells.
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
    first, more = _sources(source)
    if pipes := [path for path in more if path == STANDARD_INPUT or path.is_fifo()]:
        raise UsageError("list_is_a_pipe", file=pipes[0])
    if more:
        ticket = ticket.model_copy(update={"more_lists": more})
    context = MailContext(locate=partial(on_disk, folder))
    return run_job(MAIL, MailSummary, first, out, ticket, context, also_reads=ticket_files, progress=progress)


def _sources(source: Rows) -> tuple[Source, tuple[Path, ...]]:
    """The first list, and any further ones."""
    if isinstance(source, str | os.PathLike):
        return Path(source), ()
    if not isinstance(source, Iterable):
        raise UsageError("row_not_a_mapping", number=1, kind=type(source).__name__)
    items: Iterator[Any] = iter(source)
    start = list(islice(items, 1))
    # One row, or a DataFrame, gives its keys, which are no file names.
    if hasattr(source, "keys") or not (start and isinstance(start[0], str | os.PathLike)):
        return partial(spool_rows, chain(start, items)), ()
    more = list(items)
    if not all(isinstance(one, str | os.PathLike) for one in more):
        raise UsageError("row_not_a_mapping", number=1, kind=type(start[0]).__name__)
    return Path(start[0]), tuple(map(Path, more))
