"""`pluto postal status` and `pluto postal update`."""

from pathlib import Path

import click

from pluto.address import postal_status
from pluto.address.postal.store import uninstall
from pluto.address.postal.update import JAPAN_POST, update_from_files, update_from_urls
from pluto.cli.options import lang_option
from pluto.findings import Lang


@click.group()
def postal() -> None:
    """Show or update Japan Post's postal-code data.

    \b
    Examples:
      pluto postal status
      pluto postal update utf_ken_all.zip jigyosyo.zip
      pluto postal update mergers_estat.zip
    """


@postal.command()
@lang_option
def status(lang: Lang) -> None:
    """Show the date, source and size of the postal data in use."""
    click.echo(postal_status().describe(lang))


@postal.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--url",
    "urls",
    multiple=True,
    metavar="URL",
    envvar="PLUTO_POSTAL_URLS",
    show_envvar=True,
    help="Download this file instead of Japan Post's own, say from a mirror. Can be repeated.",
)
@click.option(
    "--bundled", is_flag=True, help="Go back to the data that is installed with Pluto, without mergers."
)
@lang_option
def update(files: tuple[Path, ...], urls: tuple[str, ...], bundled: bool, lang: Lang) -> None:
    """Use Japan Post's KEN_ALL (either edition) and JIGYOSYO files, and e-Stat's list of mergers.

    Any of them will do, zipped or not. Without FILES, Japan Post's are downloaded. A failed update changes nothing.
    """
    if bundled and files:
        raise click.UsageError("--bundled takes no FILES.")
    if bundled:
        uninstall()
    elif files:
        update_from_files(files)
    else:
        update_from_urls(urls or JAPAN_POST)
    click.echo(postal_status().describe(lang))
