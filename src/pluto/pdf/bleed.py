"""Sees whether artwork that reaches the cut goes on into the bleed, by looking at a picture of the page."""

from io import BytesIO

from pluto.layout.geometry import Box
from pluto.pdf.raster import png_of

_PIXELS = 4  # in a millimetre
_INSIDE = 0.6  # mm from the cut
_PAPER, _INK = (
    252,
    235,
)  # the darkest channel of bare paper is above the first, and that of ink below the second
_SHARE = 0.1  # of one side


def ink_stops_at_the_cut(pdf: bytes, page: int, trim: Box, bleed: float) -> bool:
    """`trim` is the piece on its page."""
    from PIL import Image, ImageChops

    red, green, blue = Image.open(BytesIO(png_of(pdf, page, dpi=_PIXELS * 25.4))).convert("RGB").split()
    darkest = ImageChops.darker(ImageChops.darker(red, green), blue)

    def sides(distance: float) -> list[bytes]:
        """The pixels along each side of the piece, so far outside it."""
        x0, y0, x1, y1 = (int(edge * _PIXELS) for edge in (trim.left, trim.top, trim.right, trim.bottom))
        out = int(distance * _PIXELS)
        lines = [(x0, y, x1, y + 1) for y in (y0 - out, y1 + out - 1)]
        lines += [(x, y0, x + 1, y1) for x in (x0 - out, x1 + out - 1)]
        return [darkest.crop(line).tobytes() for line in lines]

    return any(
        sum(inner < _INK and outer > _PAPER for inner, outer in zip(inside, outside, strict=True))
        > _SHARE * len(inside)
        for inside, outside in zip(sides(-_INSIDE), sides(bleed * 0.7), strict=True)
    )
