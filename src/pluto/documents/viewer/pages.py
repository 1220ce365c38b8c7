"""Fills the templates. Only Pluto's own scripts may run in them, by their hash."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pluto.documents.converter import DrawnPage
from pluto.documents.search.folding import ALIKE
from pluto.findings import Lang
from pluto.results import DocumentsSummary, render_page

HERE = Path(__file__).parent


class ListedDocument(NamedTuple):
    """One file of a folder."""

    name: str
    folder: str  # of its result, from the list's own
    summary: DocumentsSummary


def viewer_page(summary: DocumentsSummary, pages: Sequence[DrawnPage], lang: Lang) -> bytes:
    scripts = _script("flip.js", "viewer.js")
    return render_page(HERE / "viewer.html", lang, summary=summary, pages=pages, alike=ALIKE, **scripts)


def folder_page(name: str, entries: Sequence[ListedDocument], lang: Lang) -> bytes:
    return render_page(HERE / "folder.html", lang, name=name, entries=entries, **_script("flip.js"))


def _script(*names: str) -> dict[str, str]:
    script = "".join((HERE / name).read_text("utf-8") for name in names)
    return {"script": script, "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}
