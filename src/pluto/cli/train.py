"""`pluto train`."""

from pathlib import Path

import click

from pluto.address.extenders import training
from pluto.address.extenders.learned import default_model
from pluto.cli.options import lang_option
from pluto.findings import Lang, phrase


@click.command()
@click.argument("lists", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the model here, for --extender-model. [default: where --extender learned finds it]",
)
@lang_option
def train(lists: tuple[Path, ...], out: Path | None, lang: Lang) -> None:
    """Train the model for --extender learned, on the postal data and on your corrected LISTS.

    A list needs the columns line1 and line2, as in cleaned.csv, or 住所1 and 住所2.

    \b
    Examples:
      pluto train
      pluto train corrected.csv -o mine.model
    """
    out = out or default_model()
    if any(out.exists() and out.samefile(path) for path in lists):
        raise click.UsageError("-o names one of the LISTS, which the model would replace.")
    rows = training.train(lists, out)
    click.echo(phrase("postal.trained", lang, path=out, rows=f"{rows:,}"))
