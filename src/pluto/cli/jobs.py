"""`pluto jobs`."""

import json
from pathlib import Path
from typing import Any

import click

from pluto.cli.init import home_option
from pluto.cli.options import lang_option
from pluto.cli.screen import printable
from pluto.findings import Lang, phrase
from pluto.service.home import Home

ACTIONS = ("retry", "cancel", "remove")
STATES = ("running", "delivering", "done", "degraded", "refused", "failed")
TABLE_JOBS = 50


@click.command()
@click.argument("words", nargs=-1, metavar="[retry|cancel|remove] [ID]")
@home_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON: an array, or an object for one ID.")
@click.option("--tenant", help="List only this tenant's jobs.")
@click.option("--state", type=click.Choice(STATES), help="List only these. The dead letters are `failed`.")
@click.option(
    "--limit", type=click.IntRange(1), help=f"List only the newest. [default: {TABLE_JOBS}, or all as JSON]"
)
@lang_option
def jobs(
    words: tuple[str, ...], root: Path, as_json: bool, limit: int | None, lang: Lang, **wanted: str | None
) -> None:
    """List the jobs, or show one with the time of each stage.

    \b
    Examples:
      pluto jobs --home home --state failed
      pluto jobs retry ID    run a failed job, or a document, again from its source
      pluto jobs cancel ID   stop a job; it ends as failed
      pluto jobs remove ID   delete an ended job's result, source and history now
    """
    acting = bool(words) and words[0] in ACTIONS
    if (len(words) != 2) if acting else (len(words) > 1):
        raise click.UsageError(phrase("service.one_job", lang))
    home = Home.open(root)
    from pluto.service.admin.status import find_job, latest_jobs, status_of
    from pluto.service.ledger.database import database_errors_as_faults, open_database

    database = open_database(home)
    with database_errors_as_faults(home):
        if acting:
            from pluto.service.admin.control import JobControl

            action, job_id = words
            getattr(JobControl(home), action)(find_job(database, job_id))
            click.echo(phrase(f"service.{action}", lang, job=job_id))
        elif words:
            status = status_of(database, find_job(database, words[0]))
            click.echo(json.dumps(status, indent=2) if as_json else _details(status))
        else:
            found = latest_jobs(database, limit or (None if as_json else TABLE_JOBS), **wanted)
            statuses = [status_of(database, job) for job in found]
            click.echo(json.dumps(statuses, indent=2) if as_json else _list(statuses))


def _list(statuses: list[dict[str, Any]]) -> str:
    header = ("job", "tenant", "kind", "state", "progress", "seconds", "source")
    rows = [one | {"progress": _progress(one)} for one in statuses]
    return _table([header, *([row[name] for name in header] for row in rows)])


def _details(status: dict[str, Any]) -> str:
    header = ("name", "done", "parts", "seconds", "cause")
    stages = _table([("stage", *header[1:]), *([one[name] for name in header] for one in status["stages"])])
    return "\n\n".join(filter(None, (_list([status]), printable(status["message"] or ""), stages)))


def _progress(status: dict[str, Any]) -> str:
    if status["ended"] or not status["stages"]:
        return str(status["code"] or "")
    stage = status["stages"][-1]
    return f"{stage['name']} {stage['done']}/{stage['parts']} {stage['cause'] or ''}".strip()


def _table(rows: list[Any]) -> str:
    cells = [
        [printable("" if cell is None else str(cell)).replace("\n", " ") for cell in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
