"""A document job's ticket, which the customer writes, and its context, which the operator provides."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from pluto.documents.converter import Converter
from pluto.documents.settings import DocumentSettings
from pluto.pipeline import Job, JobTicket

KIND = "documents"


class DocumentsTicket(JobTicket):
    """The options that a customer may choose."""

    strict: bool = Field(False, description="Exit with 4 if any file of a folder is refused.")
    block_rows: int = Field(20, ge=1, le=10_000_000, description="Pages in one unit of work.")
    image_size: int = Field(1600, ge=200, le=4000, description="Pixels on the longer side of a page image.")


@dataclass(frozen=True)
class DocumentsContext:
    """The operator's side of a job: settings, the virus scanner and the converter."""

    settings: DocumentSettings = field(default_factory=lambda: DocumentSettings.model_validate({}))
    owner: str = ""  # a warm converter serves one owner only
    scanned: bool = False  # the runner has scanned the source already
    clamd: Path | None = None  # or else the pipeline scans it through this socket
    converter: Converter | None = None  # by default, one on this machine
    listing: str = ""  # the way from the result to the page that lists it, such as ../index.html


DocumentsJob = Job[DocumentsTicket, DocumentsContext]


def shown_name(name: str) -> str:
    """A file's name as valid text. Stray bytes, such as Shift_JIS from an old zip file, are written as `%8c`."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{os.fsencode(byte[0]).hex()}", name)
