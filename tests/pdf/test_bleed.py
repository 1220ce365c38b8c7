from io import BytesIO

import pikepdf
import pytest
from PIL import Image

from pluto.findings import UsageError
from pluto.layout.geometry import PT, Box
from pluto.pdf import reprint
from tests.pdf.pages import RENDERERS, assert_clean, characters, ink, pdf_of, press_of, render, size_of, to


def boxes(pdf, page=0):
    """The media, bleed and trim boxes, in mm from the bottom left."""
    with pikepdf.open(BytesIO(pdf)) as file:
        found = file.pages[page].obj
        return [
            [round(float(edge) * PT, 2) for edge in found[name]]
            for name in ("/MediaBox", "/BleedBox", "/TrimBox")
        ]


def artwork(path, size, painted=None, trim=None):
    """A page of `size`, grey but for a margin of `painted` mm, with a trim box so far inside it."""
    pdf, (width, height), blank = pikepdf.new(), (side / PT for side in size), (painted or 0) / PT
    page = pdf.add_blank_page(page_size=(width, height))
    grey = f"0 0 0 .6 k {blank} {blank} {width - 2 * blank} {height - 2 * blank} re f"
    page.Contents = pdf.make_stream(grey.encode())
    if trim:
        page.TrimBox = [trim / PT, trim / PT, width - trim / PT, height - trim / PT]
    pdf.save(path)
    return path


def test_a_bleed_enlarges_the_page_around_the_same_piece(tmp_path):
    bare, marked = pdf_of(to(), bleed=3, crop_marks=False), pdf_of(to(), bleed=3)
    assert boxes(bare) == [[0, 0, 106, 154], [0, 0, 106, 154], [3, 3, 103, 151]]
    assert boxes(marked) == [[0, 0, 130, 178], [12, 12, 118, 166], [15, 15, 115, 163]]
    for (_, before), (_, after) in zip(characters(pdf_of(to())), characters(marked), strict=True):
        assert after == pytest.approx(before.moved(15, 15), abs=0.02)
    assert_clean(marked, tmp_path)
    assert b"TrimBox" not in pdf_of(to())


@pytest.mark.parametrize("renderer", RENDERERS)
def test_trim_marks_have_a_line_at_the_cut_and_one_at_the_bleed(renderer):
    picture = render(pdf_of(to(), bleed=3), renderer, dpi=508)

    def mark(*within):
        return ink(picture, Box(*within), dpi=508)

    assert mark(14, 0, 2, 11.5) == pytest.approx(Box(14.95, 2, 0.1, 9.5), abs=0.11)
    assert mark(11, 0, 2, 11.5).centre[0] == pytest.approx(12, abs=0.1)
    assert mark(118.5, 162, 11.5, 2) == pytest.approx(Box(118.5, 162.95, 9.5, 0.1), abs=0.11)
    assert mark(40, 0, 50, 14) == pytest.approx(Box(55, 2, 20, 10), abs=0.11)
    assert mark(0, 60, 14, 60) == pytest.approx(Box(2, 79, 10, 20), abs=0.11)
    assert mark(12.2, 12.2, 30, 30) is None


def test_several_up_keep_their_bleeds_apart():
    pdf = pdf_of(*[to()] * 4, bleed=3, n_up=4)
    assert size_of(pdf) == (257, 364)
    assert boxes(pdf)[1:] == [[22.5, 28, 234.5, 336], [25.5, 31, 231.5, 333]]
    for design, message in (({"n_up": 4, "gutter": 2}, "6 mm or more"), ({"paper": "28362"}, "not cut")):
        with pytest.raises(UsageError, match=message):
            press_of(bleed=3, **design)


@pytest.mark.parametrize("design", [{}, {"n_up": 2}])
def test_backs_and_reprints_keep_the_boxes(tmp_path, design):
    back = artwork(tmp_path / "back.pdf", (106, 154))
    pdf = pdf_of(to(), to(), to(), bleed=3, back=back, back_offset_x=1, **design)
    assert boxes(pdf, 1)[2][0] == boxes(pdf, 2)[2][0] + 1
    (tmp_path / "job.pdf").write_bytes(pdf)
    reprint([(tmp_path / "job.pdf", [3])], again := BytesIO())
    assert [boxes(again.getvalue(), page) for page in (0, 1)] == [boxes(pdf, page) for page in (0, 1)]


@pytest.mark.parametrize(
    ("made", "lacks"),
    [
        ({"size": (106, 154)}, False),
        ({"size": (126, 174), "trim": 13}, False),
        ({"size": (106, 154), "trim": 3, "painted": 10}, False),
        ({"size": (100, 148)}, True),
        ({"size": (102, 150), "trim": 1}, True),
        ({"size": (126, 174), "trim": 13, "painted": 13}, True),
        ({"pixels": (1060, 1540)}, False),
        ({"pixels": (1100, 1580)}, False),
        ({"pixels": (1000, 1480)}, True),
    ],
)
def test_artwork_fills_the_bleed_or_is_reported(tmp_path, made, lacks):
    if "pixels" in made:
        Image.new("L", made["pixels"], 100).save(path := tmp_path / "art.png")
    else:
        path = artwork(tmp_path / "art.pdf", **made)
    found = press_of(bleed=3, back=path).artwork_findings()
    assert [(one.code, one.found) for one in found] == [("artwork_no_bleed", path.name)] * lacks
    assert press_of(back=path).artwork_findings() == []
    if not lacks and "painted" not in made:
        picture = render(pdf_of(to(), bleed=3, back=path), page=1)
        assert ink(picture, Box(5, 30, 120, 5)) == pytest.approx(Box(12, 30, 106, 5), abs=0.25)
