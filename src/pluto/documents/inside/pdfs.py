"""Reads PDFs with PDFium: how many pages, whether they are blank, and each one's image and text."""

import ctypes
import math
import mmap
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2
from PIL import Image

from pluto.documents.converter import Converted, DrawnPage, PageText
from pluto.documents.formats.refusals import damaged, too_large
from pluto.documents.inside.page_text import page_text
from pluto.documents.pipes import RenderRequest
from pluto.findings import Refusal

THUMBNAIL_PIXELS = 400
SYSTEM_FONTS = (b"/usr/share/fonts", b"/usr/local/share/fonts", b"/System/Library/Fonts")
LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
ELONGATED = 2.5  # a page whose sides differ more would be unreadable at the usual size
STRIP_POINTS = 144  # a narrower page is a label or a rule, not a long page
SYMBOL_CODE, SYMBOL_FONT = re.compile("[\uf020-\uf0ff]"), re.compile(rb"(?i)symbol|dings|extra")
SYMBOL_PAGES = 50  # to look at; bullets put such a code on every page
OCR_DPI, OCR_MIN_PIXELS, OCR_MAX_AREA = 200, 1700, 9_000_000


def use_fonts(folder: Path) -> None:
    """Let PDFium use these fonts too. Japanese PDFs often leave theirs out, and it then draws nothing."""
    paths = (ctypes.c_char_p * (len(SYSTEM_FONTS) + 2))(*SYSTEM_FONTS, os.fsencode(folder), None)
    strings = ctypes.cast(paths, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
    pypdfium2.raw.FPDF_DestroyLibrary()
    pypdfium2.raw.FPDF_InitLibraryWithConfig(pypdfium2.raw.FPDF_LIBRARY_CONFIG(2, strings))


def examine(path: Path, max_pages: int) -> Converted:
    """The number and shape of the pages. Refuses a PDF that is locked, damaged or too long."""
    if _cut_short(path):
        raise damaged(path)
    with _opened(path) as pdf:
        if len(pdf) > max_pages:
            raise too_large("max_pages", max_pages)
        sides = (sorted(pdf.get_page_size(index)) for index in range(len(pdf)))
        elongated = tuple(
            (number, long / short)
            for number, (short, long) in enumerate(sides, 1)
            if short >= STRIP_POINTS and long > ELONGATED * short
        )
        # Such a form is drawn by Adobe's reader alone. Its pages only say so.
        is_xfa = pdf.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL
        return Converted(len(pdf), omissions=(("xfa_form_not_shown", ""),) * is_xfa, elongated=elongated)


def is_blank(path: Path) -> bool:
    with _opened(path) as pdf:
        for page in pdf:
            with closing(page):
                if (
                    _plain_text(page).strip()
                    or _draw(page, THUMBNAIL_PIXELS).convert("L").getextrema()[0] != 255
                ):
                    return False
    return True


def starts_without_text(path: Path) -> bool:
    with _opened(path) as pdf, closing(pdf[0]) as page:
        return not _plain_text(page).strip()


def plain_texts(path: Path) -> list[str]:
    """Each page's text in PDFium's own order, which is quick to get."""
    texts = []
    with _opened(path) as pdf:
        for page in pdf:
            with closing(page):
                texts.append(_plain_text(page))
    return texts


def symbols_without_font(path: Path, texts: list[str]) -> set[str]:
    """The codes of Office's symbol fonts that are set in a font for text, which does not have them."""
    found, name = set(), ctypes.create_string_buffer(128)
    for index in [index for index, text in enumerate(texts) if SYMBOL_CODE.search(text)][:SYMBOL_PAGES]:
        with _opened(path) as pdf, closing(pdf[index]) as page, closing(page.get_textpage()) as text:
            for at in range(text.count_chars()):
                if (code := pypdfium2.raw.FPDFText_GetUnicode(text, at)) >> 8 == 0xF0:
                    pypdfium2.raw.FPDFText_GetFontInfo(text, at, name, len(name), None)
                    if not SYMBOL_FONT.search(name.value):
                        found.add(chr(code))
    return found


def render(request: RenderRequest, path: Path, folder: Path) -> tuple[list[DrawnPage], list[Path]]:
    """The pages, and their image files with the thumbnail last."""
    pages, files = [], []
    thumbnail = folder / "thumbnail.webp"
    with _opened(path) as pdf:
        pdf.init_forms()  # or else filled-in fields stay empty
        for number in request.pages:
            with closing(pdf[number - 1]) as page:
                image, text = _draw(page, request.size), page_text(page)
                drawn = DrawnPage(image.width, image.height, *text)
                # A comment or a field on a scan is not the scan's text.
                has_notes = pypdfium2.raw.FPDFPage_GetAnnotCount(page)
                if not (_plain_text(page) if has_notes else text.text).strip():
                    drawn = _wanting_ocr(drawn, image)
            pages.append(drawn)
            files.append(folder / f"{number}.webp")
            _save(image, files[-1])
            if request.thumbnail and number == request.pages[0]:
                image.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS), reducing_gap=1)
                image.save(thumbnail, quality=80, method=2)
    return pages, [*files, thumbnail] if request.thumbnail else files


def recognize_page(path: Path, number: int, folder: Path) -> PageText | None:
    from pluto.documents.inside.ocr import ocr_is_installed, recognize

    if not ocr_is_installed():
        return None
    with _opened(path) as pdf, closing(pdf[number - 1]) as page:
        image = page.render(_ocr_scale(page), grayscale=True, draw_annots=False).to_pil()
        return recognize(image, folder)


def _wanting_ocr(page: DrawnPage, image: Image.Image) -> DrawnPage:
    from pluto.documents.inside.ocr import ocr_is_installed

    if image.getcolors(1):
        return page
    return page._replace(ocr="wanted" if ocr_is_installed() else "not_installed")


def _ocr_scale(page: pypdfium2.PdfPage) -> float:
    """Pixels to the point: those of a scan that fills the page, which reads best as it is, or else `OCR_DPI`."""
    width, height = page.get_size()
    scale = OCR_DPI / 72
    for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = picture.get_bounds()
        across, down = picture.get_px_size()
        if (area := (right - left) * (top - bottom)) > width * height / 2 and max(
            across, down
        ) >= OCR_MIN_PIXELS:
            scale = math.sqrt(across * down / area)
    return min(scale, math.sqrt(OCR_MAX_AREA / (width * height))) * 0.99999  # PDFium rounds sizes up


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
        image.save(path, lossless=True, quality=0, method=1, exact=True)
    else:
        image.save(path, quality=80, method=2)


def _plain_text(page: pypdfium2.PdfPage) -> str:
    with closing(page.get_textpage()) as text:
        return str(text.get_text_range())
