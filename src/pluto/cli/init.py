"""`pluto init`."""

from pathlib import Path

import click

from pluto.cli.options import lang_option
from pluto.findings import Lang, phrase
from pluto.service.home import Home

home_option = click.option(
    "--home",
    "root",
    required=True,
    envvar="PLUTO_HOME",
    metavar="HOME",
    type=click.Path(path_type=Path),
    help="The folder that `pluto init` made. [default: $PLUTO_HOME]",
)


@click.command()
@click.argument("root", metavar="HOME", type=click.Path(path_type=Path))
@lang_option
def init(root: Path, lang: Lang) -> None:
    """Make HOME, with a commented pluto.toml that works as it is. Settings that exist are kept.

    \b
    Examples:
      pluto init home
      pluto init /srv/pluto      as root, for tenants with SFTP
    """
    Home.create(root)
    click.echo(phrase("service.home_ready", lang, home=root))
