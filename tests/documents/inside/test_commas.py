"""The ink tells a comma from a point, whatever Tesseract read."""

from pathlib import Path

import pylopdf_fonts_jp
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from pluto.documents.inside.commas import with_commas
from pluto.documents.programs.tesseract import RecognizedWord


@pytest.mark.parametrize("face", ["Sans", "Serif"])
@pytest.mark.parametrize("printed", ["1,042", "3.142", "¥12,345,678円", "1,234.567", "2026.12.1", "0.5"])
def test_commas_come_back_and_points_stay(face, printed):
    font = ImageFont.truetype(next(Path(pylopdf_fonts_jp.__file__).parent.rglob(f"*{face}*")), 29)
    page = Image.new("L", (300, 60), 255)
    ImageDraw.Draw(page).text((10, 5), printed, font=font, fill=0)
    read = RecognizedWord("1", *ImageOps.invert(page).getbbox(), 90, printed.replace(",", "."))
    assert with_commas(read, page).text == printed
