"""Pictures of our own PDFs, as PDFium shows them."""

import os
import threading
from io import BytesIO
from typing import TYPE_CHECKING

from pluto.findings import UsageError

if TYPE_CHECKING:
    from PIL.Image import Image

_PDFIUM = threading.Lock()  # PDFium is not safe between threads, even on different documents
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_PDFIUM.acquire, after_in_parent=_PDFIUM.release, after_in_child=_PDFIUM.release
    )


def png_of(
    pdf: bytes, page: int = 0, *, dpi: float | None = None, pixels: int = 720, grey: bool = False
) -> bytes:
    """One page at `dpi`, or else with so many `pixels` along its longer side. `grey` takes half the time."""
    png, image = BytesIO(), _rendered(pdf, page, dpi, pixels)
    (image.convert("L") if grey else image).save(
        png, "PNG", compress_level=3, dpi=(dpi, dpi) if dpi else None
    )
    return png.getvalue()


def jpeg_of(pdf: bytes, page: int, *, pixels: int) -> bytes:
    """For a page with a photograph, whose PNG takes ten times as long."""
    jpeg = BytesIO()
    _rendered(pdf, page, None, pixels).convert("RGB").save(jpeg, "JPEG", quality=92, subsampling=0)
    return jpeg.getvalue()


def _rendered(pdf: bytes, page: int, dpi: float | None, pixels: int) -> "Image":
    import pypdfium2

    with _PDFIUM, pypdfium2.PdfDocument(pdf) as document:
        if not 0 <= page < len(document):
            raise UsageError(
                "option_invalid", key="page", value=page + 1, cause=f"1 <= page <= {len(document)}"
            )
        sheet = document[page]
        bitmap = sheet.render(scale=dpi / 72 if dpi else pixels / max(sheet.get_size()), rev_byteorder=True)
        image: Image = bitmap.to_pil().copy()
        bitmap.close()
    return image
