"""`pluto serve`."""

from pathlib import Path

import click

from pluto.cli.init import home_option
from pluto.service.home import Home
from pluto.service.ledger.routing import DELIVERY, PICKER
from pluto.service.tenants.tenant import INBOXES

QUEUES = (PICKER, *INBOXES, DELIVERY)


def _queues(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    names = ",".join(texts).replace(",", " ").split() or [""]
    return [click.Choice(QUEUES).convert(name, parameter, context) for name in names]


@click.command()
@home_option
@click.option(
    "--queues",
    multiple=True,
    default=[",".join(QUEUES)],
    show_default=True,
    callback=_queues,
    help="What this process does, with commas between.",
)
def serve(root: Path, queues: list[str]) -> None:
    """Take jobs from the tenants' inboxes, run them and deliver the results.

    Run it again to add workers. It can be stopped in any way, at any time.

    \b
    Examples:
      pluto serve --home home
      pluto serve --home home --queues mail,delivery
    """
    home = Home.open(root)
    from pluto.service import server
    from pluto.service.ledger.database import database_errors_as_faults

    with database_errors_as_faults(home):
        server.serve(home, queues)
