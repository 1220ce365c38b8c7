"""A document job: what the customer chooses, what the operator provides, and how it ended."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from pluto.documents.converter import Converter
from pluto.documents.settings import DocumentSettings
from pluto.pipeline import Job, JobTicket

KIND = "documents"


class Ticket(JobTicket):
    """The options that a customer may choose."""

    strict: bool = Field(False, description="Exit with 4 if any file of a folder is refused.")
    block_rows: int = Field(20, ge=1, le=10_000_000, description="Pages in one unit of work.")
    image_size: int = Field(1600, ge=200, le=4000, description="Pixels on the longer side of a page image.")


@dataclass(frozen=True)
class DocumentsContext:
    """What the operator provides."""

    settings: DocumentSettings = field(default_factory=lambda: DocumentSettings.model_validate({}))
    owner: str = ""  # a warm converter serves one owner only
    scanned: bool = False  # the runner has scanned the source already
    clamd: Path | None = None  # or else the pipeline scans it through this socket
    converter: Converter | None = None  # by default, one on this machine


DocumentsJob = Job[Ticket, DocumentsContext]


def shown_name(name: str) -> str:
    """A name from an old zip file can be Shift_JIS bytes, which no page or summary can hold."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{os.fsencode(byte[0]).hex()}", name)
