"""`pluto serve`."""

from pathlib import Path

import click

from pluto.cli.init import home_option
from pluto.service.home import Home
from pluto.service.routing import DELIVERY, PICKER
from pluto.service.tenants import INBOXES

QUEUES = (PICKER, *INBOXES, DELIVERY)


def _queues(context: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    return [click.Choice(QUEUES).convert(name.strip(), parameter, context) for name in text.split(",")]


@click.command()
@home_option
@click.option(
    "--queues",
    default=",".join(QUEUES),
    show_default=True,
    callback=_queues,
    help="What this process does, with commas between.",
)
def serve(root: Path, queues: list[str]) -> None:
    """Take jobs from the tenants' inboxes, run them and deliver the results.

    Run it again to add workers. It can be stopped in any way, at any time.
    """
    home = Home.open(root)
    from pluto.service import server

    server.serve(home, queues)
