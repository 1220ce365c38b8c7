"""Fills the templates. Only Pluto's own scripts may run in them, by their hash."""

import base64
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from pluto.documents.converter import DrawnPage
from pluto.documents.search.folding import ALIKE
from pluto.findings import Lang
from pluto.results import DocumentsSummary, render_page

HERE = Path(__file__).parent
EMBEDDED_PDF_BYTES = 2 << 20
NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f\\/:*?"<>|]|^[. ]+')
NAME_BYTES = 200


class ListedDocument(NamedTuple):
    """One file of a folder."""

    name: str
    folder: str  # of its result, from the list's own
    summary: DocumentsSummary


def viewer_files(
    summary: DocumentsSummary, pages: Sequence[DrawnPage], pdf: bytes, listing: str, lang: Lang
) -> dict[str, bytes]:
    """`index.html`, and what it needs besides the result's other files.

    A browser does not rename a download from the disk. So that it still gets the document's name, a small PDF is
    embedded in the page, and a large one gets a copy under that name.
    """
    stem = NOT_IN_NAMES.sub("_", PurePosixPath(summary.name or "document").stem)
    pdf_name = stem.encode()[:NAME_BYTES].decode(errors="ignore") + ".pdf"
    copies = {f"download/{pdf_name}": pdf} if len(pdf) > EMBEDDED_PDF_BYTES else {}
    page = render_page(
        HERE / "viewer.html",
        lang,
        summary=summary,
        pages=pages,
        listing=listing,
        pdf_name=pdf_name,
        download=next(iter(copies), "document.pdf"),
        embedded_pdf="" if copies else base64.b64encode(pdf).decode(),
        page_data=_json([page[:4] for page in pages]),
        alike=_json(ALIKE),
        **_script("flip.js", "search.js", "layer.js", "viewer.js"),
    )
    return {"index.html": page, **copies}


def folder_page(name: str, entries: Sequence[ListedDocument], lang: Lang) -> bytes:
    return render_page(HERE / "folder.html", lang, name=name, entries=entries, **_script("flip.js"))


def _json(value: object) -> str:
    """JSON that cannot end the script element in which it stands."""
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")


def _script(*names: str) -> dict[str, str]:
    script = "".join((HERE / name).read_text("utf-8") for name in names)
    return {"script": script, "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}
