"""`pluto typeset` and `pluto check`."""

import sys
from pathlib import Path
from typing import Any

import click

from pluto.api.job import ticket_from
from pluto.api.mail import typeset_or_raise
from pluto.cli.options import job_options
from pluto.cli.screen import HELD_UNDER_STRICT, printable, progress_bar, screen_lang
from pluto.findings import phrase
from pluto.mail import Ticket
from pluto.mail.postage import describe_estimate, note_line
from pluto.results import MailSummary

list_argument = click.argument("source", metavar="LIST", type=click.Path(path_type=Path, allow_dash=True))


@click.command()
@list_argument
@job_options(Ticket)
def typeset(source: Path, out: Path, **options: Any) -> None:
    """Check the addresses of LIST, and make print-ready PDFs. LIST is a CSV file, a workbook, or - for a pipe.

    \b
    Examples:
      pluto typeset list.csv -o cards
      pluto typeset list.xlsx -o cards --paper nenga --suppress mochu.csv
      pluto typeset list.csv -o mailing --paper naga3 --barcode --presort --dedupe
      pluto typeset list.csv -o cards-2 --corrections cards/review.xlsx
    """
    _run(source, out, options)


@click.command()
@list_argument
@job_options(Ticket)
def check(source: Path, out: Path, **options: Any) -> None:
    """Check and clean the addresses of LIST: all that typeset does, without the PDFs.

    \b
    Examples:
      pluto check list.csv -o checked
      pluto check list.csv -o checked --column name=お届け先名 --repair suggest --strict
    """
    _run(source, out, options | {"pdf": False})


def _run(source: Path, out: Path, options: dict[str, Any]) -> None:
    screen_lang(options.get("lang"))
    ticket, files = ticket_from(Ticket, options)
    screen_lang(ticket.lang)
    with progress_bar() as progress:
        summary = typeset_or_raise(source, out, ticket, files, progress)
    click.echo(printable("\n".join(_closing_lines(summary, out, ticket.pdf))))
    if ticket.strict and summary.held:
        sys.exit(HELD_UNDER_STRICT)


def _closing_lines(summary: MailSummary, out: Path, pdf: bool) -> list[str]:
    lang = screen_lang()
    columns = ", ".join(f"{field}={names}" for field, names in summary.columns.items())
    lines = [f"{phrase('mail.columns', lang)}: {columns}"]
    lines += [f"{phrase('report.warning', lang)}: {one.message(lang)}" for one in summary.list_warnings]
    lines.append(phrase("mail.totals" if pdf else "mail.totals_checked", lang, **summary.model_dump()))
    if summary.estimate:
        total, *lots = describe_estimate(summary.estimate, lang)
        lines += [
            total,
            *(f"  {line}" for line in (*lots, *(note_line(one, lang) for one in summary.estimate.notes))),
        ]
    if summary.to_review:
        lines.append(phrase("mail.to_review", lang, count=summary.to_review, file=out / "review.xlsx"))
    if files := summary.files:
        more = f" … {files[-1]}" if files[1:] else ""
        lines.append(phrase("mail.print", lang, files=f"{out / files[0]}{more}"))
    if summary.back_files:
        lines.append(phrase("mail.print_backs", lang, files=out / summary.back_files[0]))
    return [*lines, phrase("mail.report", lang, file=out / "report.html")]
