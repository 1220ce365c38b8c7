"""`pluto converter`."""

import os
import re
from pathlib import Path
from typing import Any

import click

from pluto.cli.options import lang_option, model_options
from pluto.documents import DocumentSettings
from pluto.pipeline import JobTicket, read_ticket
from pluto.pipeline.local import usable_cores

FILE = click.Path(path_type=Path, exists=True, dir_okay=False)


class _Settings(DocumentSettings, JobTicket):
    """The flags are read as a ticket's are, with the same messages."""


def _address(context: click.Context, parameter: click.Parameter, text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[(?P<v6>.+)\]|(?P<name>[^:]+)):(?P<port>[0-9]{1,5})", text)
    if not found or int(found["port"]) > 65_535:
        raise click.BadParameter("write it like 127.0.0.1:8470, 0.0.0.0:8470 or [::]:8470")
    return found["v6"] or found["name"], int(found["port"])


@click.command()
@click.option(
    "--store",
    "stores",
    metavar="URL",
    required=True,
    multiple=True,
    help="The S3 endpoint, or a bucket or prefix there, that tasks' URLs must lie under. Can be repeated.",
)
@click.option(
    "--listen",
    metavar="HOST:PORT",
    default="127.0.0.1:8470",
    show_default=True,
    callback=_address,
    help="Where workers call.",
)
@click.option(
    "--token-file", type=FILE, help="The token that workers show. [default: $PLUTO_CONVERTER_TOKEN]"
)
@click.option("--slots", type=click.IntRange(1, 256), help="Tasks at once. [default: the usable cores]")
@click.option("--tls-cert", type=FILE, help="Serve HTTPS with this certificate chain (PEM).")
@click.option("--tls-key", type=FILE, help="Its private key, unless that is in the same file.")
@model_options(DocumentSettings)
@lang_option
def converter(
    stores: tuple[str, ...],
    listen: tuple[str, int],
    token_file: Path | None,
    slots: int | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    lang: str,
    **options: Any,
) -> None:
    """Convert documents and draw their pages for the service's workers.

    The host holds no key to the store or the database. Each task brings signed URLs for its own files.

    \b
    Examples:
      pluto converter --store https://s3.example.jp --token-file token --listen 0.0.0.0:8470
      pluto converter --store https://s3.example.jp --sandbox none --converter pages='topdf {input} {output}'
    """
    from pluto.documents.remote.protocol import TOKEN_VARIABLE, checked_token
    from pluto.documents.remote.server import serve, tls_context
    from pluto.documents.remote.signed_urls import AllowedStores

    if tls_key and not tls_cert:
        raise click.UsageError("--tls-key needs --tls-cert.")
    text = token_file.read_text("utf-8-sig", "replace") if token_file else os.environ.get(TOKEN_VARIABLE, "")
    tls = tls_context(tls_cert, tls_key) if tls_cert else None
    settings = read_ticket(_Settings, None, options)
    serve(listen, checked_token(text), AllowedStores(stores), slots or usable_cores(), settings, tls)
