"""The report of a job that was refused or failed, for a customer who will not open `summary.json`."""

from pathlib import Path

from pluto.findings import Lang
from pluto.results.html import render_page
from pluto.results.summary import Summary

_KINDS = ("mail",)


def stopped_report(summary: Summary, source: str, lang: Lang) -> bytes | None:
    """The page, if this kind of job has one. `source` is the name of what was handed in."""
    if summary.kind not in _KINDS:
        return None
    return render_page(Path(__file__).with_name("stopped.html"), lang, summary=summary, source=source)
