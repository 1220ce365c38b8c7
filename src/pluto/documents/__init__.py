"""Any office file → a PDF, page images, text and a viewer; and search over the results."""

from pluto.documents.bubblewrap import bubblewrap_version
from pluto.documents.clamd import clamd_reports_limits, clamd_version, scan
from pluto.documents.converter import FAILURE_CAUSES, Converter
from pluto.documents.formats import FORMATS
from pluto.documents.job import DocumentsContext, Ticket
from pluto.documents.local import LocalConverter, stop_warm_converter
from pluto.documents.search import Hit, SearchIndex
from pluto.documents.settings import DocumentSettings
from pluto.documents.soffice import soffice_version
from pluto.documents.stages import DOCUMENTS, to_pdf

__all__ = [
    "DOCUMENTS",
    "FAILURE_CAUSES",
    "FORMATS",
    "Converter",
    "DocumentSettings",
    "DocumentsContext",
    "Hit",
    "LocalConverter",
    "SearchIndex",
    "Ticket",
    "bubblewrap_version",
    "clamd_reports_limits",
    "clamd_version",
    "scan",
    "soffice_version",
    "stop_warm_converter",
    "to_pdf",
]
