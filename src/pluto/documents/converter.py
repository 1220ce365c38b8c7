"""The work that opens a customer's document, wherever it runs: stored files in, stored files out."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from pluto.pipeline import Store

# A problem's code → the cause that the metrics count it under.
FAILURE_CAUSES = {
    "password_protected": "locked",
    "damaged": "damaged",
    "timed_out": "timed_out",
    "crashed": "crashed",
    "blank": "blank",
}


class Stored(NamedTuple):
    """One file of a job."""

    store: "Store"
    key: str


class Converted(NamedTuple):
    """What is known of the PDF."""

    pages: int
    preview_only: bool = False  # it shows just the picture that the document carries of itself
    pixels: int | None = None  # the longer side of the picture that it was made from


class Page(NamedTuple):
    """A page's text, and the size of its image."""

    width: int
    height: int
    text: str


class Converter(Protocol):
    """Does one task at a time. Doing it again is harmless. A failure is a `Refusal` or a `Fault`."""

    def convert(self, source: Stored, type: str, pdf: Stored) -> Converted:
        """Make `pdf` from a document of a type in `FORMATS`."""

    def render(
        self, pdf: Stored, size: int, images: Mapping[int, Stored], thumbnail: Stored | None
    ) -> list[Page]:
        """Draw the pages that `images` numbers, from 1, and the first of them as a thumbnail too."""
