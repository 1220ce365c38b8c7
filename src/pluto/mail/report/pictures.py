"""Pictures of the pieces most worth a look: the real PDF as PDFium shows it, each piece on its own."""

import base64
from io import BytesIO
from typing import NamedTuple

from pluto.layout.geometry import Box
from pluto.layout.piece import Side
from pluto.mail.job import MailJob, press
from pluto.mail.records import Sample
from pluto.mail.samples import IN_REPORT
from pluto.pdf import Item, png_of

_PIXELS = (800, 1300)  # along the longer side: 5 to a millimetre, within these
_AROUND_WINDOW = 3  # mm
_LARGEST_PNG = 100_000  # bytes; past that it shows a photograph, which JPEG stores better


class PiecePicture(NamedTuple):
    """One side of a piece. `reasons` say why it was chosen."""

    row: int
    side: Side
    reasons: list[Sample]
    url: str
    width: int  # on the screen, in CSS pixels: enough to read its type


def pictures_of(job: MailJob, samples: list[Sample]) -> list[PiecePicture]:
    """The first piece comes first. A back that is the same on every piece is shown once.

    After the first, an insert shows only its window.
    """
    by_row: dict[int, list[Sample]] = {}
    for sample in samples:
        if sample.kind in IN_REPORT:
            by_row.setdefault(sample.row, []).append(sample)
    machine = press(job).alone
    page, sides = machine.composer.places.page, machine.composer.design.sides
    pixels = min(max(round(5 * max(page.width, page.height)), _PIXELS[0]), _PIXELS[1])
    backs_differ = any(part.columns and part.side == "back" for part in machine.composer.parts)
    window, pictures = machine.composer.places.window, list[PiecePicture]()
    for row, reasons in by_row.items():
        pdf, shown = BytesIO(), sides if backs_differ or not pictures else sides[:1]
        item = Item(reasons[0].fragment, reasons[0].piece)
        machine.write(pdf, [item], first_file=False, frames=True, sides=shown)
        for number, side in enumerate(shown):
            png, box = png_of(pdf.getvalue(), number, pixels=pixels), page
            if window and pictures and side == "front":
                box = window.grown(_AROUND_WINDOW).within(page)
                png = _cropped(png, box, page)
            width = min(max(round(box.width * 2.5), 330 if box.width > box.height else 300), 500)
            pictures.append(PiecePicture(row, side, reasons, _url(png), width))
    return pictures


def _cropped(png: bytes, box: Box, page: Box) -> bytes:
    from PIL import Image

    whole, part = Image.open(BytesIO(png)), BytesIO()
    scale = whole.width / page.width
    whole.crop((box.left * scale, box.top * scale, box.right * scale, box.bottom * scale)).save(part, "PNG")
    return part.getvalue()


def _url(png: bytes) -> str:
    kind, data = "png", png
    if len(png) > _LARGEST_PNG:
        from PIL import Image

        jpeg = BytesIO()
        Image.open(BytesIO(png)).convert("RGB").save(jpeg, "JPEG", quality=75)
        if jpeg.tell() < len(png):
            kind, data = "jpeg", jpeg.getvalue()
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
