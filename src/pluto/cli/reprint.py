"""`pluto reprint`."""

from pathlib import Path

import click

from pluto import pdf
from pluto.cli.options import lang_option
from pluto.findings import Lang, UsageError, phrase
from pluto.mail.reprint import backs_of, find_pieces
from pluto.pipeline import FolderStore


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("pieces", nargs=-1, required=True)
@click.option(
    "-o", "--out", type=click.Path(path_type=Path), help="A new PDF file, or a folder for it. [default: DIR]"
)
@lang_option
def reprint(folder: Path, pieces: tuple[str, ...], out: Path | None, lang: Lang) -> None:
    """Make a PDF of some pieces of the finished job in DIR, by their running numbers (`piece` in cleaned.csv).

    \b
    Examples:
      pluto reprint cards 1200-1350
      pluto reprint cards 7 19-21 -o again.pdf
    """
    found = find_pieces(folder, pieces)
    numbers = set[int]().union(*found.values())
    if out is None or out.suffix.lower() != ".pdf":
        out = (out or folder) / f"reprint-{min(numbers)}-{max(numbers)}.pdf"
    elif out.exists():
        raise UsageError("reprint_exists", file=out)
    _write(found, out, lang)
    if backs := backs_of(folder, found):
        _write(backs, out.with_stem(f"{out.stem}-backs"), lang)


def _write(found: dict[Path, set[int]], out: Path, lang: Lang) -> None:
    with FolderStore(out.parent).create(out.name) as file:
        pdf.reprint(list(found.items()), file)
    click.echo(phrase("mail.reprinted", lang, count=sum(map(len, found.values())), file=out))
