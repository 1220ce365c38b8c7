"""`pluto studio`."""

from importlib.util import find_spec
from pathlib import Path

import click

from pluto.findings import Lang, UsageError


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--books",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for address books. [default: Pluto, in your documents]",
)
@click.option("--port", type=click.IntRange(0, 65535), help="The port; if it is busy, any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the URL.")
@click.option(
    "--lang", type=click.Choice(["ja", "en"]), help="Language of the screens. [default: as last time, or ja]"
)
def studio(
    file: Path | None, books: Path | None, port: int | None, no_browser: bool, lang: Lang | None
) -> None:
    """Open the address book in your browser, on this computer alone. FILE is a book, or a list to import.

    \b
    Examples:
      pluto studio
      pluto studio customers.xlsx
    """
    if not (find_spec("nicegui") and find_spec("tomli_w")):
        raise UsageError("studio_not_installed")
    from pluto.studio import launch

    def announce(url: str) -> None:
        click.echo(url)
        if not no_browser:
            import threading
            import webbrowser

            threading.Thread(target=webbrowser.open, args=(url,)).start()

    launch(announce, file=file, books=books, port=port, lang=lang)
