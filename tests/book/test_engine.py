from io import BytesIO

import pytest
from PIL import ExifTags, Image

from pluto.pdf import png_of


@pytest.mark.parametrize("turned", [False, True])
def test_a_large_photograph_is_reduced_for_the_screen_and_keeps_its_place(sample, turned):
    photograph, exif = Image.new("RGB", (2000, 2960), "blue"), Image.Exif()
    photograph.paste("red", (0, 0, 1000, 1480))
    if turned:
        photograph, exif[ExifTags.Base.Orientation] = photograph.rotate(90, expand=True), 6
    photograph.save(jpeg := BytesIO(), "JPEG", exif=exif)
    sample.designs.update(1, {"back": sample.files.add("photo.jpg", jpeg.getvalue())})
    engine = sample.checks.tools().engine
    pdf = engine.pdf(engine.check(sample.people.get(1)).piece)

    assert b"/Width 960/Height 1421" in pdf
    assert engine.composer.findings == []  # its resolution is still the file's
    back = Image.open(BytesIO(png_of(pdf, 1, pixels=148)))
    assert [back.getpixel(at)[0] > 200 for at in ((2, 2), (47, 71), (53, 71), (47, 77))] == [
        True,
        True,
        False,
        False,
    ]
