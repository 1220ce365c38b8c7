"""Runs one job on this machine, from its input to its output folder."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pluto.findings import Problem, UsageError, as_problem
from pluto.pipeline import FolderStore, Job, JobTicket, Pipeline, Progress, read_ticket, run_locally
from pluto.pipeline.inputs import InputWatch
from pluto.pipeline.long_paths import path_form
from pluto.results import SUMMARY, OutputFolder, Summary, stopped_report

TicketT = TypeVar("TicketT", bound=JobTicket)
SummaryT = TypeVar("SummaryT", bound=Summary)
StrPath = str | os.PathLike[str]
Source = Path | Callable[[FolderStore], Path]  # a file, or what writes one among the working files
STANDARD_INPUT = Path("-")


def ticket_from(model: type[TicketT], options: dict[str, Any]) -> tuple[TicketT, list[Path]]:
    """The ticket that keyword options describe, and the file that their `ticket` key names, if any."""
    flags = dict(options)
    path = Path(name) if (name := flags.pop("ticket", None)) else None
    return read_ticket(model, path, flags), [path] if path else []


def run_job(
    pipeline: Pipeline,
    summary_type: type[SummaryT],
    source: Source,
    out: Path,
    ticket: JobTicket,
    context: object,
    *,
    also_reads: Iterable[Path] = (),
    progress: Progress | None = None,
    known: Callable[[FolderStore], dict[str, object]] = lambda _: {},
) -> SummaryT:
    """Run the job. If it stops, `out` gets a summary with the cause, and the exception goes on.

    `known` reads further fields for that summary from the job's working files.
    """
    if isinstance(source, Path) and (source == STANDARD_INPUT or source.is_fifo()):
        source = partial(_spool, source)
    file = source if isinstance(source, Path) else None
    inputs = [*([file] if file else []), *ticket.files()]
    form = path_form(out, *inputs)
    if file:
        source = file = form(file)
    for path in map(form, inputs):
        _must_be_readable(path)
    watch = InputWatch(file, filter(Path.is_file, ticket.files()))
    with OutputFolder(form(out), map(form, [*inputs, *also_reads])) as folder:
        work, result = FolderStore(folder.work.absolute()), FolderStore(folder.result.absolute())
        try:
            key = str(source if isinstance(source, Path) else source(work))
            job = Job(os.urandom(8).hex(), key, ticket, context, FolderStore(Path.cwd()), work, result)
            try:
                run_locally(watch.around(pipeline), job, progress)
            except Exception:
                watch.check()  # a file that is half saved can cause any error
                raise
            summary = summary_type.model_validate_json(result.read(SUMMARY))
        except UsageError:
            raise
        except Exception as error:
            with suppress(OSError):
                stopped = Summary.of_problem(
                    pipeline.kind, as_problem(error), ticket.file_lang, **known(work)
                )
                report = stopped_report(stopped, file.name if file else "", ticket.file_lang)
                folder.publish_stopped(stopped.to_bytes(), report)
            raise
        folder.publish(keep_earlier=summary.status == "refused")  # a refusal may come with a report
    return summary


def summary_however_it_ends(run: Callable[[], SummaryT], summary_type: type[SummaryT], out: Path) -> SummaryT:
    """For the public functions, which report a refused or failed job in its summary."""
    try:
        return run()
    except UsageError:
        raise
    except Problem:
        return summary_type.model_validate_json((path_form(out)(out) / SUMMARY).read_bytes())


def _must_be_readable(path: Path) -> None:
    try:
        path.open("rb").close()
    except OSError as error:
        raise UsageError("input_unreadable", file=path, cause=error.strerror) from None


def _spool(source: Path, work: FolderStore) -> Path:
    """A pipe can be read only once, and readers need to look ahead."""
    with work.create("stdin") as file:
        if source == STANDARD_INPUT:
            shutil.copyfileobj(sys.stdin.buffer, file)
        else:
            with source.open("rb") as pipe:
                shutil.copyfileobj(pipe, file)
    return work.path("stdin")
