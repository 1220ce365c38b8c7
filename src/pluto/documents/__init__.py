"""Any office file → a PDF, page images, text and a viewer; and search over the results."""

from pluto.documents.converter import FAILURE_CAUSES, Converter
from pluto.documents.folder import as_one_file, is_folder_of_documents, preview_folder
from pluto.documents.formats import FORMATS
from pluto.documents.job import DocumentsContext, DocumentsTicket
from pluto.documents.local import LocalConverter, stop_warm_converter
from pluto.documents.programs.bubblewrap import bubblewrap_version
from pluto.documents.programs.clamd import clamd_reports_limits, clamd_version, scan
from pluto.documents.programs.heif import heif_decoder
from pluto.documents.programs.soffice import soffice_version
from pluto.documents.programs.tesseract import tesseract_version
from pluto.documents.search import SearchHit, SearchIndex
from pluto.documents.settings import DocumentSettings
from pluto.documents.stages import DOCUMENTS, known_so_far, to_pdf

__all__ = [
    "DOCUMENTS",
    "FAILURE_CAUSES",
    "FORMATS",
    "Converter",
    "DocumentSettings",
    "DocumentsContext",
    "DocumentsTicket",
    "LocalConverter",
    "SearchHit",
    "SearchIndex",
    "as_one_file",
    "bubblewrap_version",
    "clamd_reports_limits",
    "clamd_version",
    "heif_decoder",
    "is_folder_of_documents",
    "known_so_far",
    "preview_folder",
    "scan",
    "soffice_version",
    "stop_warm_converter",
    "tesseract_version",
    "to_pdf",
]
