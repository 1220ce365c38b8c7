from io import BytesIO

import pikepdf
import pytest
from PIL import Image

from pluto.findings import Problem
from pluto.layout.geometry import PT, Box
from pluto.pdf import Item
from tests.pdf.pages import RENDERERS, assert_clean, ink, pdf_of, press_of, render, texts, to

CORNER = Box(0, 0, 30, 60)


def artwork(path, bleed=0, rotate=0, layers=None, **saving):
    """A はがき with a black square 10 mm from its top left as it is shown, and a word."""
    width, height = (148, 100) if rotate else (100, 148)
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=((width + 2 * bleed) / PT, (height + 2 * bleed) / PT))
    font = pikepdf.Dictionary(
        Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
    )
    page.Resources = pikepdf.Object.parse(
        b"<</Font<</#93#fa null>>/ExtGState<</#93#fa<</CA 1.0/TK true>>>>>>"
    )
    page.Resources.Font.F1 = pdf.make_indirect(font)
    x, y = bleed + 10, bleed + (10 if rotate else 128)
    square = " ".join(f"{value / PT:f}" for value in (x, y, 10, 10))
    page.Contents = pdf.make_stream(f"/#93#fa gs {square} re f BT /F1 9 Tf 200 30 Td (SALE) Tj ET".encode())
    page.Rotate = rotate
    if layers:
        pdf.Root.OCProperties = pikepdf.Object.parse(layers)
    pdf.save(path, **saving)
    return path


def picture(path, mode="RGB", **saving):
    """Mid grey in the top left tenth, white elsewhere."""
    image = Image.new("L", (200, 296), 255)
    image.paste(100, (20, 20, 40, 40))
    if mode == "I;16":
        image = image.convert("I").point(lambda grey: grey * 257)
    if "exif" in saving:
        image = image.transpose(Image.Transpose.ROTATE_90)
    image.convert(mode).save(path, **saving)
    return path


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(
    "shape", [{}, {"bleed": 3}, {"rotate": 90}, {"encryption": pikepdf.Encryption(owner="x")}]
)
def test_a_pdf_background_lies_on_the_card_at_its_own_size(tmp_path, shape, renderer):
    pdf = pdf_of(to(), background=artwork(tmp_path / "art.pdf", **shape))
    assert_clean(pdf, tmp_path)
    assert ink(render(pdf, renderer), CORNER) == pytest.approx((10, 10, 10, 10), abs=0.25)
    assert "架空太郎様" in texts(pdf)[0]


TURNED = Image.Exif()
TURNED[0x0112] = 6


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.jpg", {}),
        ("a.jpg", {"mode": "CMYK"}),
        ("a.jpg", {"exif": TURNED}),
        ("a.png", {"mode": "P"}),
        ("a.png", {"mode": "I;16"}),
        ("a.tif", {"mode": "CMYK"}),
        ("misnamed.pdf", {"format": "WEBP", "lossless": True}),
    ],
)
def test_an_image_fills_the_card(tmp_path, name, options):
    pdf = pdf_of(to(), background=picture(tmp_path / name, **options))
    assert_clean(pdf, tmp_path)
    assert ink(render(pdf), CORNER) == pytest.approx((10, 10, 10, 10), abs=0.6)


def test_a_logo_keeps_its_shape_and_its_transparency(tmp_path):
    logo = Image.new("RGBA", (100, 100), (0, 0, 0, 0))
    logo.paste((0, 0, 0, 255), (0, 0, 50, 100))
    logo.save(tmp_path / "logo.png")
    pdf = pdf_of(to(), logo=tmp_path / "logo.png", boxes={"logo": "5,30,20,10"})
    assert ink(render(pdf), CORNER) == pytest.approx((10, 30, 5, 10), abs=0.25)


def test_backs_alternate_with_fronts_and_are_stored_once(tmp_path):
    press, out = press_of(back=artwork(tmp_path / "art.pdf")), BytesIO()
    fragments = [press.slip("154", []), *[press.fragment(press.composer.compose(to()))] * 2]
    press.write(out, [Item(fragment, number) for number, fragment in enumerate(fragments)])
    pages = texts(out.getvalue())
    assert (pages[0], pages[1::2]) == ("154", ["", "SALE", "SALE"])
    assert out.getvalue().count(b"Helvetica") == 1
    assert (list(press.pages(3, True)), press.capacity(7, True), press.capacity(1, True)) == ([1, 3, 5], 3, 1)


def test_on_a_sheet_the_back_is_behind_its_front(tmp_path):
    pdf = pdf_of(to(), back=artwork(tmp_path / "art.pdf"), n_up=2, press_sheet="220x160", crop_marks=False)
    assert ink(render(pdf)).right < 110
    assert ink(render(pdf, page=1), Box(0, 0, 220, 60)) == pytest.approx((120, 16, 10, 10), abs=0.25)


@pytest.mark.parametrize(
    ("make", "design", "code"),
    [
        (lambda path: None, {}, "artwork_missing"),
        (lambda path: path.write_bytes(b""), {}, "artwork_unsupported"),
        (lambda path: path.write_bytes(b"%PDF-1.7 and no more"), {}, "artwork_unreadable"),
        (
            lambda path: path.write_bytes(picture(path, format="PNG").read_bytes()[:200]),
            {},
            "artwork_unreadable",
        ),
        (lambda path: Image.new("1", (10_000, 9_000)).save(path, "PNG"), {}, "artwork_too_large"),
        (
            lambda path: artwork(path, encryption=pikepdf.Encryption(user="x", owner="y")),
            {},
            "artwork_locked",
        ),
        (lambda path: artwork(path, layers=b"<</D<</OFF[<</Type/OCG>>]>>>>"), {}, "artwork_hidden_layers"),
        (artwork, {"background_page": 2}, "artwork_page_missing"),
    ],
)
def test_unusable_artwork_is_refused(tmp_path, make, design, code):
    make(tmp_path / "art")
    with pytest.raises(Problem) as refused:
        press_of(background=tmp_path / "art", **design)
    assert refused.value.code == code


def with_inherited_resources(pdf, page):
    pdf.Root.Pages.Resources = page.Resources
    del page.obj["/Resources"]


def with_a_form_that_names_itself(pdf, page):
    form = pdf.make_indirect(page.as_form_xobject())
    form.write(page.Contents.read_bytes())
    form.Resources = page.Resources = pdf.make_indirect(page.Resources)
    form.Resources.XObject = pikepdf.Dictionary(Self=form)
    page.Contents = pdf.make_stream(b"/Self Do")


@pytest.mark.parametrize("change", [with_inherited_resources, with_a_form_that_names_itself])
def test_resources_are_found_wherever_the_artwork_keeps_them(tmp_path, change):
    with pikepdf.open(artwork(tmp_path / "plain.pdf")) as source:
        change(source, source.pages[0])
        source.save(tmp_path / "art.pdf")
    pdf = pdf_of(to(), background=tmp_path / "art.pdf")
    assert_clean(pdf, tmp_path)
    assert ink(render(pdf, RENDERERS[0]), CORNER) == pytest.approx((10, 10, 10, 10), abs=0.25)
    with pikepdf.open(BytesIO(pdf)) as made:
        fonts = [one.get("/BaseFont") for one in made.objects if isinstance(one, pikepdf.Dictionary)]
        assert pikepdf.Name.Helvetica in fonts
