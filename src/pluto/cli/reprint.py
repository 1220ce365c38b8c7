"""`pluto reprint`."""

from pathlib import Path

import click

from pluto import pdf
from pluto.cli.options import lang_option
from pluto.findings import Lang, UsageError, phrase
from pluto.mail.reprint import Origin, backs_of, find_pieces, find_rows, origins_of
from pluto.pipeline import FolderStore
from pluto.results import write_csv
from pluto.tables import csv_line


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("pieces", nargs=-1, required=True)
@click.option(
    "-o", "--out", type=click.Path(path_type=Path), help="A new PDF file, or a folder for it. [default: DIR]"
)
@click.option("--rows", is_flag=True, help="The numbers are rows of the list, and not running numbers.")
@click.option(
    "--list", "list_name", default="", metavar="NAME", help="They are rows of this one of several lists."
)
@lang_option
def reprint(
    folder: Path, pieces: tuple[str, ...], out: Path | None, rows: bool, list_name: str, lang: Lang
) -> None:
    """Make a PDF of some pieces of the finished job in DIR, by their running numbers (`piece` in cleaned.csv).

    \b
    Examples:
      pluto reprint cards 1200-1350
      pluto reprint cards 7 19-21 -o again.pdf
      pluto reprint mailing 12 40-45 --list members.csv
    """
    found = find_rows(folder, pieces, list_name) if rows or list_name else find_pieces(folder, pieces)
    numbers = set[int]().union(*found.values())
    if out is None or out.suffix.lower() != ".pdf":
        out = (out or folder) / f"reprint-{min(numbers)}-{max(numbers)}.pdf"
    elif out.exists():
        raise UsageError("reprint_exists", file=out)
    _write(found, out, lang)
    if backs := backs_of(folder, found):
        _write(backs, out.with_stem(f"{out.stem}-backs"), lang)
    table = out.with_suffix(".csv")
    # Beside a PDF that the user named, a CSV file of that name may be a list.
    if (out.stem.startswith("reprint-") or not table.exists()) and (origins := origins_of(folder, numbers)):
        with FolderStore(table.parent).create(table.name) as file:
            write_csv(
                file, Origin._fields, (f"{csv_line(list(map(str, one)))}\r\n".encode() for one in origins)
            )
        click.echo(phrase("lists.reprint_origins", lang, file=table))


def _write(found: dict[Path, set[int]], out: Path, lang: Lang) -> None:
    with FolderStore(out.parent).create(out.name) as file:
        pdf.reprint(list(found.items()), file)
    click.echo(phrase("mail.reprinted", lang, count=sum(map(len, found.values())), file=out))
