"""Scans and photographs get text, and the summary says when they do not."""

import json
import shutil
from pathlib import Path

import pylopdf_fonts_jp
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont

from pluto.documents import LocalConverter, stop_warm_converter, tesseract_version
from pluto.findings import Fault
from tests.documents.samples import page_texts, pdf, picture

LINES = ["来月の第二土曜日に電気設備を点検します", "当日は正午まで停電となりますのでご注意ください"]


def printed(vertical=False):
    font = ImageFont.truetype(next(Path(pylopdf_fonts_jp.__file__).parent.rglob("*Sans*")), 30)
    page = Image.new("L", (300, 860) if vertical else (860, 300), 255)
    for row, line in enumerate(LINES):
        for column, character in enumerate(line):
            place = (190 - row * 55, 60 + column * 31) if vertical else (60 + column * 31, 80 + row * 55)
            ImageDraw.Draw(page).text(place, character, font=font, fill=0)
    return page


def photographed():
    """In a ruled box, on its side, askew and half in shadow."""
    page = printed()
    ImageDraw.Draw(page).rectangle((45, 70, 800, 195), outline=70, width=2)
    page = page.rotate(93, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    return ImageChops.multiply(
        page, Image.linear_gradient("L").resize(page.size).point(lambda grey: 100 + grey // 2)
    )


@pytest.mark.parametrize(
    ("page", "turns"),
    [(lambda: printed(True), 1), (photographed, 3)],
    ids=["columns", "photo"],
)
def test_a_page_without_text_is_read(program, preview, out, page, turns):
    program("tesseract")
    image = page()
    summary = preview(picture(image, dpi=(200, 200)), ocr=True)
    assert (summary.status, summary.ocr, page_texts(out)) == ("done", "done", ["\n".join(LINES)])
    data = (out / "index.html").read_text("utf-8").partition('id="pages" type="application/json">')[2]
    *_, left, top, width, height, turned = json.loads(data.partition("</script>")[0])[0][3][0]
    box = [
        round(units * side / 10_000)
        for units, side in zip((left, top, left + width, top + height), image.size * 2, strict=True)
    ]
    assert turned == turns
    assert sum(image.crop(box).histogram()[:25]) > 0.15 * sum(image.histogram()[:25])


def test_pages_with_text_and_empty_ones_skip_it(preview, monkeypatch):
    monkeypatch.setattr(LocalConverter, "recognize", lambda *_: pytest.fail("read by OCR"))
    assert preview(pdf("本文", ""), ocr=True).ocr is None
    assert preview(picture(printed()), ocr=False).ocr == "off"


def test_a_page_that_is_too_hard_is_still_shown(program, preview, monkeypatch):
    program("tesseract")

    def too_slow(*_):
        raise Fault("timed_out", seconds=1)

    monkeypatch.setattr(LocalConverter, "recognize", too_slow)
    summary = preview(picture(printed()), ocr=True)
    assert (summary.status, summary.code, summary.ocr, summary.pages) == (
        "degraded",
        "ocr_failed",
        "failed",
        1,
    )


def test_missing_programs_are_named(preview, out, tmp_path, monkeypatch):
    stop_warm_converter()
    (tmp_path / "bwrap").symlink_to(shutil.which("bwrap"))
    monkeypatch.setenv("PATH", str(tmp_path))
    summary = preview(picture(printed()), ocr=True)
    assert (summary.status, summary.ocr) == ("done", "not_installed")
    assert "apt install tesseract-ocr-jpn" in summary.ocr_message
    assert summary.ocr_message in (out / "index.html").read_text("utf-8")
    assert "apt install libheif-examples" in preview(b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic").message
    with pytest.raises(Fault, match="tesseract-ocr-jpn-vert"):
        tesseract_version()
