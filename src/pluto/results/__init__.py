"""What every pipeline hands over: the output folder, the summary, the findings file and the HTML shell."""

from pluto.results.estimate import Estimate, EstimateLot, EstimateNote, NoteKind
from pluto.results.findings_file import FINDING_COLUMNS, finding_cells, finding_line, write_csv
from pluto.results.folder import OutputFolder
from pluto.results.html import render_page
from pluto.results.stopped import stopped_report
from pluto.results.summary import (
    REPORT,
    SUMMARY,
    DocumentsSummary,
    FeedsSummary,
    ListSummary,
    MailSummary,
    Summary,
)
from pluto.results.tally import Example, TalliedCause, Tally

__all__ = [
    "FINDING_COLUMNS",
    "REPORT",
    "SUMMARY",
    "DocumentsSummary",
    "Estimate",
    "EstimateLot",
    "EstimateNote",
    "Example",
    "FeedsSummary",
    "ListSummary",
    "MailSummary",
    "NoteKind",
    "OutputFolder",
    "Summary",
    "TalliedCause",
    "Tally",
    "finding_cells",
    "finding_line",
    "render_page",
    "stopped_report",
    "write_csv",
]
