"""`pluto typeset` and `pluto check`."""

import sys
from pathlib import Path
from typing import Any

import click

from pluto.api.job import ticket_from
from pluto.api.mail import typeset_or_raise
from pluto.cli.options import job_options
from pluto.cli.screen import HELD_UNDER_STRICT, printable, progress_bar, screen_lang
from pluto.findings import Finding, phrase
from pluto.mail import Ticket
from pluto.mail.postage import describe_estimate, note_line
from pluto.results import MailSummary

list_argument = click.argument(
    "source", metavar="LIST...", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True)
)


@click.command()
@list_argument
@job_options(Ticket)
def typeset(source: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Check the addresses of LIST, and make print-ready PDFs. LIST is a CSV file, a workbook, or - for a pipe.

    Several lists make one mailing, in which the earlier list wins a duplicate.

    \b
    Examples:
      pluto typeset list.csv -o cards
      pluto typeset list.xlsx -o cards --paper nenga --suppress mochu.csv
      pluto typeset list.csv -o mailing --paper naga3 --barcode --presort --dedupe
      pluto typeset members.csv shop.xlsx -o dm --barcode --presort --postage 料金別納 --discount kubun
      pluto typeset list.csv -o cards-2 --corrections cards/review.xlsx
    """
    _run(source, out, options)


@click.command()
@list_argument
@job_options(Ticket)
def check(source: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Check and clean the addresses of LIST: all that typeset does, without the PDFs.

    \b
    Examples:
      pluto check list.csv -o checked
      pluto check list.csv -o checked --column name=お届け先名 --repair suggest --strict
    """
    _run(source, out, options | {"pdf": False})


def _run(source: tuple[Path, ...], out: Path, options: dict[str, Any]) -> None:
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
    lines, told = list[str](), set[Finding]()
    for one in summary.lists or ():
        overlaps = [
            phrase("lists.overlap", lang, name=name, count=count) for name, count in one.overlaps.items()
        ]
        lines.append(" / ".join([phrase("lists.totals", lang, **one.model_dump()), *overlaps]))
        lines += [f"  {line}" for line in (_columns_line(one.columns), *map(_warning_line, one.warnings))]
        told.update(one.warnings)
    lines = lines or [_columns_line(summary.columns)]
    lines += [_warning_line(one) for one in summary.list_warnings if one not in told]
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


def _columns_line(columns: dict[str, str]) -> str:
    fields = ", ".join(f"{field}={names}" for field, names in columns.items())
    return f"{phrase('mail.columns', screen_lang())}: {fields}"


def _warning_line(finding: Finding) -> str:
    return f"{phrase('report.warning', screen_lang())}: {finding.message(screen_lang())}"
