"""Which of the ticket's keys a book may hold, and in which of its parts. Any other key is passed over."""

from collections.abc import Collection
from functools import cache
from typing import Any

from pluto.layout import Design
from pluto.mail import Ticket

Keys = dict[str, Any]

PRINTER_KEYS = frozenset({"offset_x", "offset_y", "back_offset_x", "back_offset_y"})
# These say how pieces get onto sheets and into files, not how one looks.
SHEET_KEYS = frozenset({
    "n_up", "press_sheet", "gutter", "crop_marks", "rotate", "compress", "black", "numbered",
    "backs", "bleed", "output_intent", "output_condition", "press_title", "press_date",
})  # fmt: skip
# The book answers these itself, or they are the business of whoever runs the job.
WITHHELD = frozenset({
    "format", "strict", "lang", "workers", "block_rows", "pdf", "sheet", "column", "send_to", "adjust_column",
    "as_written_column", "start_position", "suppress", "corrections", "extender_model", "more_lists",
})  # fmt: skip


@cache
def design_keys() -> frozenset[str]:
    """How a piece looks."""
    return frozenset(Design.model_fields) - SHEET_KEYS - PRINTER_KEYS - WITHHELD


@cache
def sender_keys() -> frozenset[str]:
    return frozenset(f"sender_{part}" for part in ("postal_code", "address", "company", "name", "contact"))


@cache
def mailing_keys() -> frozenset[str]:
    """How the list is read and selected, and how the job is ordered, costed and written."""
    return frozenset(Ticket.model_fields) - design_keys() - PRINTER_KEYS - WITHHELD


def only(allowed: Collection[str], keys: object) -> Keys:
    return {key: value for key, value in keys.items() if key in allowed} if isinstance(keys, dict) else {}
