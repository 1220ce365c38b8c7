"""`pluto preview` and `pluto search`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from pluto.api.documents import PreviewOptions, preview_or_raise
from pluto.api.job import ticket_from
from pluto.cli.options import job_options, lang_option
from pluto.cli.screen import HELD_UNDER_STRICT, printable, progress_bar, screen_lang
from pluto.documents import SearchIndex
from pluto.findings import Fault, Finding, Refusal, UsageError, phrase
from pluto.results import SUMMARY


@click.command()
@click.argument("source", metavar="FILE", type=click.Path(path_type=Path, allow_dash=True))
@job_options(PreviewOptions)
def preview(source: Path, out: Path, **options: Any) -> None:
    """Turn FILE into a PDF, page images, text and a viewer. Given a folder, make a subfolder for each file.

    FILE can be Office, OpenDocument, RTF, iWork, PDF, PNG, JPEG, TIFF, WebP or HEIC.

    \b
    Examples:
      pluto preview report.docx -o report
      pluto preview uploads -o previews --clamd /run/clamav/clamd.ctl
    """
    screen_lang(options.get("lang"))
    ticket, _ = ticket_from(PreviewOptions, options)
    lang = screen_lang(ticket.lang)
    with progress_bar() as progress:
        summary = preview_or_raise(source, out, progress=progress, **options).model_dump()
    if "documents" in summary:
        lines = [
            f"{one['folder']}: {one['status']} [{one['code']}]"
            for one in summary["documents"]
            if "code" in one
        ]
        lines.append(phrase("documents.folder_totals", lang, **summary))
    else:
        lines = [Finding(summary["code"]).message(lang)] if summary["code"] else []
        lines.append(phrase("documents.totals", lang, **summary))
    click.echo(printable("\n".join([*lines, phrase("documents.view", lang, file=out / "index.html")])))
    if summary["status"] == "failed":
        raise Fault("documents_failed", count=summary["failed"])
    if summary["status"] == "refused":
        raise Refusal("documents_refused")
    if ticket.strict and summary.get("refused"):
        sys.exit(HELD_UNDER_STRICT)


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--in",
    "folder",
    required=True,
    metavar="FOLDER",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="Results of preview, or a service's home.",
)
@click.option("--tenant", metavar="NAME", help="Whose documents to search in a service's home.")
@click.option("--limit", default=100, show_default=True, type=click.IntRange(1, 10**9), help="Pages to list.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON Lines: folder, name, page and snippet.")
@lang_option
def search(
    query: tuple[str, ...], folder: Path, tenant: str | None, limit: int, as_json: bool, **_: Any
) -> None:
    """List the pages that have every word of QUERY. Width, case and line breaks make no difference.

    \b
    Examples:
      pluto search 請求 --in previews
      pluto search "見積 令和8年" --in /srv/pluto --tenant acme --json
    """
    lang, words = screen_lang(), " ".join(query).encode(errors="replace").decode()
    if not words.strip():
        raise UsageError("query_empty")
    hits = _index(folder, tenant).search(words, limit + 1)
    for hit in hits[:limit]:
        if as_json:
            click.echo(json.dumps(hit._asdict() | {"folder": str(hit.folder)}, ensure_ascii=False))
        else:
            name = "" if hit.folder.name == hit.name else f" ({hit.name})"
            click.echo(printable(f"{hit.folder}{name}  p.{hit.page}  {hit.snippet}".replace("\n", " ")))
    if not hits or hits[limit:]:
        click.echo(phrase("documents.more_hits" if hits else "documents.no_hits", lang), err=True)


def _index(folder: Path, tenant: str | None) -> SearchIndex:
    tenants = sorted(path.parent.name for path in folder.glob("tenants/*/out"))
    if tenant is None and (not tenants or (folder / SUMMARY).exists()):
        return SearchIndex.of_folder(folder)
    if tenant is None or tenant not in tenants:
        raise UsageError("search_tenant", folder=folder, tenants=", ".join(tenants) or "-")
    return SearchIndex.of_tenant(folder, tenant)
