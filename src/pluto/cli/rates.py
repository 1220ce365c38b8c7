"""`pluto rates`: prints the bundled postage rates."""

import click

from pluto.mail.postage.rates import BUNDLED


@click.command()
def rates() -> None:
    """Print the table of postage rates, to copy, bring up to date and give with --rates.

    \b
    Example:
      pluto rates > rates.toml
    """
    click.echo(BUNDLED.read_bytes(), nl=False)
