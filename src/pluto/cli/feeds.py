"""`pluto ingest`, `pluto postings` and `pluto changes`."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import msgspec

from pluto.api.feeds import DATABASE_HELP, IngestOptions, ingest_or_raise, list_changes, list_postings
from pluto.api.job import ticket_from
from pluto.cli.options import job_options, lang_option
from pluto.cli.screen import HELD_UNDER_STRICT, output_is_utf8, printable, progress_bar, screen_lang
from pluto.feeds.stages.report import after_step_fault
from pluto.findings import phrase

database_option = click.option("--db", metavar="URL", help=DATABASE_HELP)


@click.command()
@click.argument("feed", type=click.Path(path_type=Path, allow_dash=True))
@job_options(IngestOptions)
def ingest(feed: Path, out: Path, **options: Any) -> None:
    """Judge the postings of FEED, and publish the good ones. Postings that FEED no longer has expire.

    FEED is XML, RSS, CSV, TSV, JSON or JSON Lines, plain, gzip or zip; a workbook; or - for a pipe.

    \b
    Examples:
      pluto ingest feed.xml --source acme -o result
      pluto ingest feed.xml.gz --source acme --db postgresql://pluto@db/jobs --rules rules.toml -o result
      pluto ingest urgent.csv --source acme --partial -o result
      pluto ingest jobs.xlsx --source acme --column reference=案件No --column pay=単価 -o result
    """
    screen_lang(options.get("lang"))
    ticket, files = ticket_from(IngestOptions, options)
    lang = screen_lang(ticket.lang)
    with progress_bar() as progress:
        summary = ingest_or_raise(feed, out, ticket, files, progress)
    lines = [phrase("feeds.totals", lang, **summary.model_dump())]
    if summary.ignored_fields:
        lines.append(phrase("feeds.ignored", lang, names=", ".join(summary.ignored_fields)))
        lines.append(phrase("feeds.how_to_map", lang, name=summary.ignored_fields[0]))
    click.echo(printable("\n".join([*lines, phrase("feeds.report", lang, file=out / "report.html")])))
    if summary.after_step:
        fault = after_step_fault(summary.after_step)
        click.echo(f"{fault.message(lang)} [{fault.code}]", err=True)
    if ticket.strict and summary.rejected:
        sys.exit(HELD_UNDER_STRICT)


@click.command()
@click.option("--source", required=True, metavar="NAME", help="The advertiser.")
@database_option
@lang_option
def postings(source: str, db: str | None, lang: str) -> None:
    """List a source's live postings as JSON Lines, in the order of their references.

    \b
    Examples:
      pluto postings --source acme
      pluto postings --source acme --db postgresql://pluto@db/jobs > acme.jsonl
    """
    _print_lines(list_postings(source, db))


@click.command()
@database_option
@click.option(
    "--since",
    type=click.IntRange(0, 2**63 - 1),
    default=0,
    metavar="N",
    help="The last `seq` that you have applied.",
)
@lang_option
def changes(db: str | None, since: int, lang: str) -> None:
    """List what a search index must apply, oldest first, as JSON Lines.

    \b
    Examples:
      pluto changes
      pluto changes --since 1200 --db postgresql://pluto@db/jobs
    """
    _print_lines(list_changes(since, db))


def _print_lines(values: Iterable[object]) -> None:
    lines = map(msgspec.json.encode, values)
    if not output_is_utf8():
        lines = map(_in_ascii, lines)
    sys.stdout.buffer.writelines(line + b"\n" for line in lines)
    sys.stdout.buffer.flush()


def _in_ascii(line: bytes) -> bytes:
    return json.dumps(json.loads(line), separators=(",", ":")).encode()
