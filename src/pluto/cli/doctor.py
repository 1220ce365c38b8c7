"""`pluto doctor`."""

import sys
from pathlib import Path

import click

from pluto.cli.options import lang_option
from pluto.findings import Lang
from pluto.service.admin.doctor import run_checks


@click.command()
@click.option(
    "--home", "root", envvar="PLUTO_HOME", type=click.Path(path_type=Path), help="Also check this service."
)
@lang_option
def doctor(root: Path | None, lang: Lang) -> None:
    """Check the data and programs that Pluto uses. Exits with 1 if something that is needed fails.

    \b
    Examples:
      pluto doctor
      pluto doctor --home /srv/pluto
    """
    failed = False
    for name, verdict, detail in run_checks(root, lang):
        click.echo(f"{verdict:8} {name:12} {detail}")
        failed |= verdict == "failed"
    sys.exit(int(failed))
