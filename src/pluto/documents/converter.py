"""The `Converter` protocol: a document → a PDF → page images, on this machine or on another."""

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


class StoredFile(NamedTuple):
    """One file of a job."""

    store: "Store"
    key: str


class Converted(NamedTuple):
    """The facts about a PDF that a conversion has made."""

    pages: int
    preview_only: bool = False  # it shows just the picture that the document carries of itself
    pixels: int | None = None  # the longer side of the picture that it was made from


class DrawnPage(NamedTuple):
    """A page's text, and the size of its image."""

    width: int
    height: int
    text: str


class Converter(Protocol):
    """Converts documents and draws pages. A task can be repeated safely, and fails with a `Refusal` or a `Fault`."""

    def convert(self, source: StoredFile, type: str, pdf: StoredFile) -> Converted:
        """Make `pdf` from a document of a type in `FORMATS`."""

    def render(
        self, pdf: StoredFile, size: int, images: Mapping[int, StoredFile], thumbnail: StoredFile | None
    ) -> list[DrawnPage]:
        """Draw the pages that `images` numbers, from 1, and the first of them as a thumbnail too."""
