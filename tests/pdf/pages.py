"""Makes PDFs of pieces, and measures them in millimetres with readers that share no code with Pluto."""

import ctypes
import os
import shutil
import subprocess
from collections import defaultdict
from functools import partial
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from PIL import Image

from pluto.findings import Level
from pluto.layout import Addressee, Composer, Design
from pluto.layout.geometry import PT, Box
from pluto.mail.picture_files import on_disk
from pluto.pdf import Item, Press

RENDERERS = ("poppler", "pdfium")
SENDER = {
    "sender_postal_code": "100-0014",
    "sender_address": "東京都千代田区永田町1-2-3 見本ビル5F",
    "sender_name": "見本 花子",
}


def to(place="東京都世田谷区若林", lot="1-2-3", line2="", **more):
    usual = {"postal_code": "154-0023", "name": "架空 太郎", "honorific": "様", "barcode": "15400231-2-3"}
    return Addressee(line1=place + lot, line2=line2, lot_start=len(place), **usual | more)


HARD = to(
    "京都府京都市上京区河原町通今出川下る二筋目栄町",
    "123-4",
    "グランドメゾン架空ステーションタワーレジデンス・イーストウイング1203",
    company="一般社団法人架空見本国際文化交流振興協会",
    department="経営企画本部デジタルトランスフォーメーション推進部",
    title="代表取締役副社長執行役員",
    name="勅使河原 左衛門三郎",
)


def system_font(name):
    found = next(Path("/usr/share/fonts").rglob(name), None)
    return found or _missing(name)


def press_profile():
    """A CMYK printer's profile, from Debian's scribus-data."""
    path = Path("/usr/share/scribus/profiles/ISOcoated_v2_300_bas.icc")
    return path if path.is_file() else _missing("scribus-data")


def is_held(piece):
    return any(finding.level >= Level.ERROR for finding in piece.findings)


def codes(addressee, **design):
    return [finding.code for finding in Composer(Design(**design)).compose(addressee).findings]


def press_of(**design):
    return Press(Design(**design), partial(on_disk, None))


def printed(press, addressees, first=1, **options):
    out = BytesIO()
    pieces = [press.composer.compose(addressee) for addressee in addressees]
    assert not any(map(is_held, pieces)), [piece.findings for piece in pieces]
    press.write(
        out, [Item(press.fragment(piece), number) for number, piece in enumerate(pieces, first)], **options
    )
    return out.getvalue()


def pdf_of(*addressees, **design):
    return printed(press_of(**design), addressees)


def render(pdf, renderer="pdfium", page=0, dpi=254):
    """A grey picture; at the default resolution a pixel is 0.1 mm."""
    if renderer == "pdfium":
        return pdfium.PdfDocument(pdf)[page].render(scale=dpi / 72).to_pil().convert("L")
    pages = ["-f", str(page + 1), "-l", str(page + 1)]
    done = subprocess.run(
        [_program("pdftoppm"), "-gray", "-r", str(dpi), *pages, "-"],
        input=pdf,
        capture_output=True,
        check=True,
    )
    assert done.stderr == b""
    return Image.open(BytesIO(done.stdout))


def ink(picture, within=None, dpi=254):
    """The box around all dark pixels, or None."""
    scale = dpi / 25.4
    left, top = (round(within.left * scale), round(within.top * scale)) if within else (0, 0)
    if within:
        picture = picture.crop((left, top, round(within.right * scale), round(within.bottom * scale)))
    found = picture.point(lambda grey: 255 * (grey < 170)).getbbox()
    if found is None:
        return None
    x0, y0, x1, y1 = found
    return Box((left + x0) / scale, (top + y0) / scale, (x1 - x0) / scale, (y1 - y0) / scale)


def texts(pdf, reader="pdfium"):
    """The text of each page, without white space."""
    if reader == "pdfium":
        pages = [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(pdf)]
    else:
        done = subprocess.run([_program("pdftotext"), "-", "-"], input=pdf, capture_output=True, check=True)
        pages = done.stdout.decode().split("\f")[:-1]
    return ["".join(page.split()) for page in pages]


def characters(pdf, page=0):
    """Each visible character with the box of its ink, in the order of drawing."""
    sheet = pdfium.PdfDocument(pdf)[page]
    text, height = sheet.get_textpage(), sheet.get_height()
    found = [
        (chr(pdfium.raw.FPDFText_GetUnicode(text, n)), text.get_charbox(n)) for n in range(text.count_chars())
    ]
    return [(character, _box(bounds, height)) for character, bounds in found if not character.isspace()]


def boxes_of(pdf, wanted, page=0):
    return [box for character, box in characters(pdf, page) if character == wanted]


def runs(pdf):
    """The box around each run of text on the first page, those of the fixed parts included, then the bars."""
    sheet = pdfium.PdfDocument(pdf)[0]
    text, corners = sheet.get_textpage(), defaultdict(list)
    for n in range(text.count_chars()):
        if not chr(pdfium.raw.FPDFText_GetUnicode(text, n)).isspace():
            run = pdfium.raw.FPDFText_GetTextObject(text, n)
            corners[ctypes.addressof(run.contents)].append(text.get_charbox(n))
    found = [
        [pick(box[side] for box in boxes) for side, pick in enumerate((min, min, max, max))]
        for boxes in corners.values()
    ]
    shapes = sheet.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_TEXT])
    found += [shape.get_bounds() for shape in shapes if ctypes.addressof(shape.raw.contents) not in corners]
    return [_box(bounds, sheet.get_height()) for bounds in found]


def size_of(pdf, page=0):
    return tuple(round(side * PT, 1) for side in pdfium.PdfDocument(pdf)[page].get_size())


def assert_clean(pdf, folder):
    (folder / "checked.pdf").write_bytes(pdf)
    done = subprocess.run(
        [_program("qpdf"), "--check", folder / "checked.pdf"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


def _program(name):
    return shutil.which(name) or _missing(name)


def _missing(name):
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{name} is not installed; `make test` installs it")


def _box(bounds, height):
    left, bottom, right, top = bounds
    return Box(left * PT, (height - top) * PT, (right - left) * PT, (top - bottom) * PT)
