"""A picture that has been read, ready to go into any number of files."""

from collections.abc import Callable
from typing import NamedTuple

from pluto.layout.parts.picture import PictureSize
from pluto.pdf.file import File


class Artwork(NamedTuple):
    """`add_to` writes an XObject and returns its number.

    `frame` is the artwork's own trimmed rectangle: left, bottom, width and height in the XObject's space.
    """

    add_to: Callable[[File], int]
    frame: tuple[float, float, float, float]
    size: PictureSize
