"""The `Converter` protocol: a document → a PDF → page images and text, on this machine or on another."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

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
PAGE_UNITS = 10_000  # a span's place is counted in these parts of the page's width and height


class StoredFile(NamedTuple):
    """One file of a job."""

    store: "Store"
    key: str


class Converted(NamedTuple):
    """The facts about a PDF that a conversion has made. Pages count from 1."""

    pages: int
    preview_only: bool = False  # it shows just the picture that the document carries of itself
    pixels: int | None = None  # the longer side of the picture that it was made from
    omissions: tuple[tuple[str, str], ...] = ()  # what the PDF lacks: a finding's code, and what was found
    unprinted: tuple[tuple[int, str], ...] = ()  # a page, and text of its that the PDF lacks, such as notes
    elongated: tuple[tuple[int, float], ...] = ()  # a very long or wide page, and the ratio of its sides
    is_scan: bool = False  # its first page has no text, so its pages probably need OCR


class TextSpan(NamedTuple):
    """Where some characters of a page's text stand, in `PAGE_UNITS` from the top left."""

    start: int
    length: int
    left: int
    top: int
    width: int
    height: int
    turns: int  # quarter turns clockwise from left-to-right: 1 is vertical writing


class PageText(NamedTuple):
    """A page's text in reading order, and where it stands."""

    text: str
    spans: tuple[TextSpan, ...] = ()


class DrawnPage(NamedTuple):
    """A page's text, and the size of its image."""

    width: int
    height: int
    text: str
    spans: tuple[TextSpan, ...] = ()
    # Empty unless the page shows something and has no text. A converter gives `wanted` or `not_installed`.
    ocr: Literal["", "wanted", "not_installed", "off", "failed", "done"] = ""


class Converter(Protocol):
    """Converts documents and draws pages. A task can be repeated safely, and fails with a `Refusal` or a `Fault`."""

    def convert(self, source: StoredFile, type: str, pdf: StoredFile) -> Converted:
        """Make `pdf` from a document of a type in `FORMATS`."""

    def render(
        self, pdf: StoredFile, size: int, images: Mapping[int, StoredFile], thumbnail: StoredFile | None
    ) -> list[DrawnPage]:
        """Draw the pages that `images` numbers, from 1, and the first of them as a thumbnail too."""

    def recognize(self, pdf: StoredFile, page: int) -> PageText | None:
        """Read one page by OCR. Gives None if the engine is not installed."""
