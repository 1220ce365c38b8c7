"""`pluto preview` and `pluto search`."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from pluto.api.documents import PreviewOptions, preview_or_raise
from pluto.api.job import ticket_from
from pluto.cli.options import job_options, lang_option
from pluto.cli.screen import HELD_UNDER_STRICT, output_is_utf8, printable, progress_bar, screen_lang
from pluto.documents import SearchIndex
from pluto.findings import Fault, Finding, Refusal, UsageError, phrase
from pluto.results import SUMMARY


@click.command()
@click.argument("source", metavar="FILE", type=click.Path(path_type=Path, allow_dash=True))
@job_options(PreviewOptions)
def preview(source: Path, out: Path, **options: Any) -> None:
    """Turn FILE into a PDF, page images, text and a viewer. Given a folder, make a subfolder for each file.

    FILE can be Office, OpenDocument, RTF, iWork, PDF, text, CSV, Markdown, HTML, e-mail, SVG or a picture.
    Scans and photographs are read by OCR, if Tesseract is installed.

    \b
    Examples:
      pluto preview report.docx -o report
      pluto preview uploads -o previews --clamd /run/clamav/clamd.ctl
    """
    screen_lang(options.get("lang"))
    ticket, files = ticket_from(PreviewOptions, options)
    lang = screen_lang(ticket.lang)
    with progress_bar() as progress:
        summary = preview_or_raise(source, out, ticket, files, progress).model_dump()
    if "documents" in summary:
        lines = [
            f"{one['folder']}: {one['status']} [{one['code']}]"
            for one in summary["documents"]
            if "code" in one
        ]
        lines.append(phrase("documents.folder_totals", lang, **summary))
    else:
        same_lang = lang == ticket.file_lang
        causes = (
            [summary["message"]]
            if same_lang
            else [Finding(code, "…").message(lang) for code in summary["not_shown"] or ()]
        )
        lines = [cause for cause in causes if cause]
        lines.append(phrase("documents.totals", lang, **summary))
    if summary["ocr"] == "not_installed":
        lines.append(Fault("ocr_missing").message(lang))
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
    """List the pages that have every word of QUERY, in their text or in their file's name.

    Width, case, line breaks and variant kanji make no difference.

    \b
    Examples:
      pluto search 請求 --in previews
      pluto search "見積 令和8年" --in /srv/pluto --tenant acme --json
    """
    lang, words = screen_lang(), " ".join(query).encode(errors="replace").decode()
    if not words.strip():
        raise UsageError("query_empty")
    hits = [hit for index in _indexes(folder, tenant) for hit in index.search(words, limit + 1)]
    for hit in hits[:limit]:
        if as_json:
            fields = hit._asdict() | {"folder": str(hit.folder)}
            click.echo(json.dumps(fields, ensure_ascii=not output_is_utf8()))
        else:
            name = "" if Path(hit.folder).name == hit.name else f" ({hit.name})"
            click.echo(printable(f"{hit.folder}{name}  p.{hit.page}  {hit.snippet}".replace("\n", " ")))
    if not hits or hits[limit:]:
        click.echo(phrase("documents.more_hits" if hits else "documents.no_hits", lang), err=True)


def _indexes(folder: Path, tenant: str | None) -> list[SearchIndex]:
    """That of a folder of results, or those of a tenant's results in the home and in its bucket."""
    tenants, home = {path.parent.name for path in folder.glob("tenants/*/out")}, None
    if os.access(folder / "pluto.toml", os.R_OK) and not (folder / SUMMARY).exists():
        from pluto.service.home import Home

        if (home := Home.open(folder)).uses_bucket:
            from pluto.service.storage.bucket import bucket_of

            tenants |= set(bucket_of(home, "tenants").folders())
    if tenant is None and (not tenants or (folder / SUMMARY).exists()):
        return [SearchIndex.of_folder(folder)]
    if tenant is None or tenant not in tenants:
        raise UsageError("search_tenant", folder=folder, tenants=", ".join(sorted(tenants)) or "-")
    if not (home and home.uses_bucket):
        return [SearchIndex.of_tenant(folder, tenant)]
    from pluto.service.pipelines.builtin import bucket_search_index

    return [bucket_search_index(home, tenant), SearchIndex.of_tenant(folder, tenant)]
