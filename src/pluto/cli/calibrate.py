"""`pluto calibrate`: writes a sheet for lining the printer up with the stock."""

from io import BytesIO
from pathlib import Path

import click

from pluto.cli.options import lang_option, model_options
from pluto.cli.screen import printable
from pluto.findings import Lang, UsageError, phrase
from pluto.layout import Composer, Design
from pluto.mail.ticket import load_ticket
from pluto.pdf import write_alignment_sheet


@click.command()
@click.option(
    "-o",
    "--out",
    type=click.Path(path_type=Path),
    default="calibrate.pdf",
    show_default=True,
    help="The PDF to write, or a folder for it.",
)
@click.option("--ticket", type=click.Path(path_type=Path), help="A job's ticket, for its paper and offsets.")
@model_options(Design)
@lang_option
def calibrate(out: Path, ticket: Path | None, lang: Lang, **flags: object) -> None:
    """Make an alignment sheet with rulers and the code frames, to print on plain paper and lay on the stock.

    \b
    Example:
      pluto calibrate --paper nenga --sender-code-offset-y 1
    """
    sheet = BytesIO()
    write_alignment_sheet(sheet, Composer(load_ticket(ticket, flags)), lang)
    if out.suffix.lower() != ".pdf":
        out /= "calibrate.pdf"
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(sheet.getvalue())
    except OSError as error:
        raise UsageError("sheet_unwritable", path=out, reason=error.strerror) from None
    click.echo(printable(phrase("layout.calibrate_written", lang, path=out)))
