"""Pictures come out as a viewer would show them."""

import pikepdf
import pytest
from PIL import ExifTags, Image, ImageDraw

from tests.documents.samples import page_image, picture


def near(pixel, colour):
    return all(abs(a - b) < 16 for a, b in zip(pixel, colour, strict=True))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_rotation(preview, out, format):
    image, exif = Image.new("RGB", (80, 40), "blue"), Image.Exif()
    image.paste("red", (0, 0, 40, 40))
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "a private name"
    preview(picture(image, format, exif=exif))
    page = page_image(out)
    assert page.size == (40, 80)
    assert near(page.getpixel((20, 10)), (255, 0, 0))
    assert near(page.getpixel((20, 70)), (0, 0, 255))
    assert b"a private name" not in (out / "document.pdf").read_bytes()


@pytest.mark.parametrize(
    "metadata",
    [{"exif": b"Exif\0\0nonsense"}, {"icc_profile": bytes(2 << 20)}, {"dpi": (99_999, 99_999)}],
    ids=["exif", "profile", "dpi"],
)
def test_odd_metadata_changes_nothing(preview, out, metadata):
    preview(picture(Image.new("RGB", (80, 40), "blue"), **metadata))
    assert page_image(out).size == (80, 40)


COLOURS = {
    "16-bit grey": (picture(Image.new("I;16", (9, 9), 0x8000)), (128, 128, 128)),
    "dark 16-bit grey": (picture(Image.new("I;16", (9, 9), 200)), (0, 0, 0)),
    "big-endian grey": (picture(Image.new("I;16B", (9, 9), 0x8080), "TIFF"), (128, 128, 128)),
    "float": (picture(Image.new("F", (9, 9), 0.5), "TIFF"), (128, 128, 128)),
    "transparent": (picture(Image.new("RGBA", (9, 9), (0, 0, 0, 0))), (255, 255, 255)),
    "transparent palette": (picture(Image.new("P", (9, 9), 0), transparency=0), (255, 255, 255)),
    "CMYK": (picture(Image.new("CMYK", (9, 9), (0, 255, 255, 0)), "JPEG"), (255, 0, 0)),
    "broken profile": (picture(Image.new("RGB", (9, 9), "red"), icc_profile=b"none"), (255, 0, 0)),
    "GIF": (picture(Image.new("RGB", (9, 9), "red"), "GIF"), (255, 0, 0)),
    "BMP": (picture(Image.new("RGB", (9, 9), "red"), "BMP"), (255, 0, 0)),
    "one bit": (picture(Image.new("1", (9, 9), 0)), (0, 0, 0)),
}


@pytest.mark.parametrize("case", COLOURS)
def test_colours(preview, out, case):
    content, colour = COLOURS[case]
    assert preview(content).status == "done"
    assert near(page_image(out).getpixel((4, 4)), colour)


def test_an_animation_says_that_it_shows_one_frame(preview, out):
    first, second = (Image.new("RGB", (9, 9), colour) for colour in ("red", "blue"))
    summary = preview(picture(first, "GIF", save_all=True, append_images=[second]))
    assert (summary.status, summary.code, summary.pages) == ("degraded", "animation_not_shown", 1)
    assert page_image(out).getpixel((4, 4)) == (255, 0, 0)


def test_a_tall_picture_is_cut_between_its_lines(preview, out):
    tall, lines = Image.new("L", (300, 4000), 255), range(20, 3950, 70)
    for top in lines:
        ImageDraw.Draw(tall).rectangle((100, top, 199, top + 49), fill=0)
    assert preview(picture(tall), ticket={"image_size": 1600}).pages == 3
    pages = [page_image(out, number).convert("L") for number in (1, 2, 3)]
    assert {page.size for page in pages} == {(300, 1600)}
    ink = [sum(page.histogram()[:128]) / (100 * 50) for page in pages]
    assert (sum(ink), [round(one) for one in ink]) == (len(lines), ink)


def test_a_panorama_keeps_half_the_image_size_on_its_shorter_side(preview, out):
    preview(picture(Image.new("L", (4000, 400))))
    assert page_image(out).size == (3000, 300)


def fax():
    first, *rest = (Image.new("1", (1728, 1143), shade) for shade in (1, 0, 1))
    return picture(first, "TIFF", save_all=True, append_images=rest, compression="group4", dpi=(204, 98))


def test_a_fax_has_its_pages_and_its_shape(preview, out):
    assert preview(fax()).pages == 3
    assert [page_image(out, page).getpixel((9, 9))[0] for page in (1, 2, 3)] == [255, 0, 255]
    with pikepdf.open(out / "document.pdf") as document:
        assert [round(float(side) / 72 * 25.4) for side in document.pages[0].mediabox] == [0, 0, 215, 296]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP"])
def test_a_cut_picture_is_damaged(preview, format):
    content = fax() if format == "TIFF" else picture(Image.radial_gradient("L"), format)
    assert preview(content[: len(content) * 2 // 3]).code == "damaged"


@pytest.mark.parametrize("limit", [{"max_pixels": 1_000_000}, {"max_pages": 2}])
def test_limits(preview, limit):
    summary = preview(fax(), **limit)
    assert summary.code == "too_large"
    assert next(iter(limit)) in summary.message
