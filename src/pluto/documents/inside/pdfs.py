"""Reads PDFs with PDFium: how many pages, whether they are blank, and each one's image and text."""

import ctypes
import mmap
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2
from PIL import Image

from pluto.documents.converter import DrawnPage
from pluto.documents.formats.refusals import damaged, too_large
from pluto.documents.pipes import RenderRequest
from pluto.findings import Refusal

THUMBNAIL_PIXELS = 400
DIRECTION_SAMPLES = 40
SYSTEM_FONTS = (b"/usr/share/fonts", b"/usr/local/share/fonts", b"/System/Library/Fonts")
LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# A form feed would end the page in text.txt. U+FFFE stands for a hyphen at the end of a line.
NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")
# Vertical text that is placed glyph by glyph comes out as one character a line.
VERTICAL = re.compile(r"^(?:.\n){3,}.$", re.MULTILINE)


def use_fonts(folder: Path) -> None:
    """Let PDFium use these fonts too. Japanese PDFs often leave theirs out, and it then draws nothing."""
    paths = (ctypes.c_char_p * (len(SYSTEM_FONTS) + 2))(*SYSTEM_FONTS, os.fsencode(folder), None)
    strings = ctypes.cast(paths, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
    pypdfium2.raw.FPDF_DestroyLibrary()
    pypdfium2.raw.FPDF_InitLibraryWithConfig(pypdfium2.raw.FPDF_LIBRARY_CONFIG(2, strings))


def count_pages(path: Path, max_pages: int) -> int:
    """The number of pages. Refuses a PDF that is locked, damaged or too long."""
    if _cut_short(path):
        raise damaged(path)
    with _opened(path) as pdf:
        if len(pdf) > max_pages:
            raise too_large("max_pages", max_pages)
        return len(pdf)


def is_blank(path: Path) -> bool:
    with _opened(path) as pdf:
        for page in pdf:
            with closing(page):
                if _text(page).strip() or _draw(page, THUMBNAIL_PIXELS).convert("L").getextrema()[0] != 255:
                    return False
    return True


def render(request: RenderRequest, path: Path, folder: Path) -> tuple[list[DrawnPage], list[Path]]:
    """The pages, and their image files with the thumbnail last."""
    pages, files = [], []
    thumbnail = folder / "thumbnail.webp"
    with _opened(path) as pdf:
        pdf.init_forms()  # or else filled-in fields stay empty
        for number in request.pages:
            with closing(pdf[number - 1]) as page:
                image = _draw(page, request.size)
                pages.append(DrawnPage(image.width, image.height, _text(page)))
            files.append(folder / f"{number}.webp")
            _save(image, files[-1])
            if request.thumbnail and number == request.pages[0]:
                image.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
                image.save(thumbnail, quality=80, method=2)
    return pages, [*files, thumbnail] if request.thumbnail else files


@contextmanager
def _opened(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    # pypdfium2 would report a PDF without pages with the error of an earlier, perhaps locked, one.
    handle = pypdfium2.raw.FPDF_LoadDocument(os.fsencode(path), None)
    if not handle:
        raise Refusal("password_protected") if pypdfium2.raw.FPDF_GetLastError() in LOCKED else damaged(path)
    with closing(pypdfium2.PdfDocument(handle)) as pdf:
        if not len(pdf):
            raise damaged(path)
        try:
            yield pdf
        except pypdfium2.PdfiumError:
            raise damaged(path) from None


def _cut_short(path: Path) -> bool:
    """Whether the file lacks its last trailer. PDFium would show what is left, with pages or pictures missing."""
    if not path.stat().st_size:
        return True
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = max(map(data.rfind, (b"startxref", b"trailer", b"%%EOF")))
        return end < 0 or data.find(b" 0 obj", end) >= 0


def _draw(page: pypdfium2.PdfPage, pixels: int) -> Image.Image:
    # PDFium rounds sizes up, so aim just below.
    image: Image.Image = page.render(
        (pixels - 0.01) / max(page.get_size()), rev_byteorder=True, prefer_bgrx=True
    ).to_pil()
    return image


def _save(image: Image.Image, path: Path) -> None:
    """Write a WebP file. A page of few colours, such as text, is quicker to encode without loss, and no larger."""
    if image.getcolors(256):
        image.save(path, lossless=True, quality=20, method=1)
    else:
        image.save(path, quality=80, method=2)


def _text(page: pypdfium2.PdfPage) -> str:
    """The page's text in reading order. Left to itself, PDFium reads vertical columns from the left."""
    shown = page.get_rotation()
    with closing(page.get_textpage()) as text:
        lines, rotation = text.get_text_range(), _reading_rotation(text)
    if rotation not in (shown, None):
        page.set_rotation(rotation)
        with closing(page.get_textpage()) as text:
            lines = text.get_text_range()
        page.set_rotation(shown)
    lines = NOT_TEXT.sub("", lines)
    return VERTICAL.sub(lambda run: run[0] if run[0].isascii() else run[0].replace("\n", ""), lines)


def _reading_rotation(text: pypdfium2.PdfTextPage) -> int | None:
    """The rotation of the page with which most of its text runs from left to right."""
    votes: Counter[int] = Counter()
    last = text.count_chars() - 1
    for index in range(0, last, last // DIRECTION_SAMPLES + 1) if last > 0 else ():
        if any(pypdfium2.raw.FPDFText_IsGenerated(text, at) for at in (index, index + 1)):
            continue  # a space or a line end that PDFium has put in
        (x, y, *_), (next_x, next_y, *_) = (text.get_charbox(at, loose=True) for at in (index, index + 1))
        advances = {0: next_x - x, 90: next_y - y, 180: x - next_x, 270: y - next_y}
        votes[max(advances, key=advances.__getitem__)] += 1
    del votes[180]  # more often Arabic or Hebrew than a page that is upside down
    return max(votes, key=votes.__getitem__, default=None)
