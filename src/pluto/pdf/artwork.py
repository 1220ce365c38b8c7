"""Artwork for a background, a back or a logo: reads it once, and works out where it goes."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Refusal
from pluto.layout.geometry import PT, Box
from pluto.pdf.content import number
from pluto.pdf.file import File
from pluto.text import HEAD_BYTES, file_type

LARGEST = 200_000_000  # bytes
_MOST_BLEED = 30.0  # with room for crop marks
_MOST_CROPPED = 0.06


class Artwork(NamedTuple):
    """`add_to` writes an XObject and returns its number.

    `frame` is the artwork's own trimmed rectangle: left, bottom, width and height in the XObject's space.
    `size` is what it measures in millimetres; an image only has proportions, and is not `to_scale`.
    """

    add_to: Callable[[File], int]
    frame: tuple[float, float, float, float]
    size: tuple[float, float]
    to_scale: bool

    def inside(self, box: Box) -> str:
        """The matrix that shows all of it, as large as the box allows."""
        return self._centred(box, min(box.width / self.size[0], box.height / self.size[1]))

    def over(self, page: Box) -> str:
        """At its own size if that is the page's, with or without bleed; else filling it, if little is lost."""
        spare = self.size[0] - page.width, self.size[1] - page.height
        if self.to_scale and abs(spare[0] - spare[1]) < 1.5 and -1 < spare[0] < _MOST_BLEED:
            return self._centred(page, 1)
        least, most = sorted((page.width / self.size[0], page.height / self.size[1]))
        return self._centred(page, most if least / most > 1 - _MOST_CROPPED else least)

    def _centred(self, box: Box, scale: float) -> str:
        left, bottom, width, height = self.frame
        wide, tall = self.size[0] * scale / PT / width, self.size[1] * scale / PT / height
        x, y = (
            box.centre[0] / PT - (left + width / 2) * wide,
            -box.centre[1] / PT - (bottom + height / 2) * tall,
        )
        return " ".join(number(value, 5) for value in (wide, 0, 0, tall, x, y))


def load_artwork(path: Path, page: int) -> Artwork:
    """A page of a PDF, or an image."""
    try:
        with path.open("rb") as source:
            data = source.read(LARGEST + 1)
    except OSError as error:
        raise Refusal("artwork_unreadable", name=path.name, reason=error.strerror) from None
    if len(data) > LARGEST:
        raise Refusal("artwork_too_large", name=path.name)
    # pikepdf and Pillow are slow to import, and most jobs need neither.
    if file_type(data[:HEAD_BYTES]) == "PDF":
        from pluto.pdf.artwork_page import read_page

        return read_page(data, path.name, page)
    from pluto.pdf.artwork_image import read_image

    return read_image(data, path.name)
