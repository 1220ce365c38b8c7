"""No validator for PDF/X is packaged, so each requirement that we know of has its own assertion."""

import re
import subprocess
from io import BytesIO

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from PIL import Image, ImageChops, ImageCms

from pluto.findings import Refusal
from pluto.pdf import reprint
from pluto.pdf.srgb import srgb_profile
from tests.jobs import people, typeset
from tests.pdf.pages import RENDERERS, SENDER, assert_clean, pdf_of, press_of, press_profile, render, to

HELVETICA = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
ORANGE = (230, 120, 20)


def page_with(path, content, **resources):
    pdf = pikepdf.new()
    page = pdf.add_blank_page(page_size=(300.5, 436.5))
    page.Contents, page.Resources = pdf.make_stream(content), Dictionary(**resources)
    page.Group = Dictionary(S=Name.Transparency, CS=Name.DeviceRGB, I=True)
    pdf.save(path)
    return path


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pdfx")
    Image.new("RGBA", (300, 200), (*ORANGE, 128)).save(folder / "logo.png")
    Image.new("RGB", (300, 300), ORANGE).save(folder / "photo.jpg")
    back = page_with(folder / "back.pdf", b"1 .5 0 rg 0 0 301 437 re f 0 0 0 rg 50 50 40 40 re f")
    texts = [
        {"side": "back", "box": [10, 10 + 10 * at, 60, 8], "text": "ご案内", "color": color}
        for at, color in enumerate(("#0050c8", "#808080", "#000000"))
    ]
    elements = [*texts, {"side": "back", "box": [60, 60, 20, 20], "image": folder / "photo.jpg"}]
    pictures = {"logo": folder / "logo.png", "back": back, "element": elements}
    return {"bleed": 3, "barcode": True, "press_title": "架空 <DM> & (案内)", **SENDER, **pictures}


@pytest.fixture(scope="module", params=["job", "compressed, two up", "reprint"])
def made(request, design, tmp_path_factory):
    more = {"compress": True, "n_up": 2} if "two up" in request.param else {}
    pdf = pdf_of(to(), to(name="𠮷田 一"), output_intent=press_profile(), **design, **more)
    path = tmp_path_factory.mktemp("made") / "made.pdf"
    path.write_bytes(pdf)
    if request.param == "reprint":
        reprint([(path, [2])], again := BytesIO())
        path.write_bytes(again.getvalue())
    with pikepdf.open(path) as file:
        yield path, file


def contents(file):
    forms = [
        one for one in file.objects if isinstance(one, pikepdf.Stream) and one.get("/Subtype") == Name.Form
    ]
    return [
        *((page.Contents, page.Resources) for page in file.pages),
        *((one, one.Resources) for one in forms),
    ]


def test_the_file_is_plain_pdf_1_6_with_an_id_and_all_its_fonts(made, tmp_path):
    path, file = made
    assert_clean(path.read_bytes(), tmp_path)
    assert (file.pdf_version, file.is_encrypted, len(file.trailer.ID)) == ("1.6", False, 2)
    keys = {key for one in file.objects if isinstance(one, Dictionary | pikepdf.Stream) for key in one}
    assert not keys & {"/JS", "/JavaScript", "/AA", "/OpenAction", "/F", "/Ref", "/OPI", "/Annots"}
    fonts = subprocess.run(
        ["pdffonts", path], capture_output=True, text=True, check=True
    ).stdout.splitlines()[2:]
    assert {line.split()[-5] for line in fonts} == {"yes"}


def test_each_page_has_its_own_nested_boxes(made):
    for page in made[1].pages:
        media, bleed, trim = (
            pikepdf.Rectangle(page.obj[name]) for name in ("/MediaBox", "/BleedBox", "/TrimBox")
        )
        assert trim <= bleed <= media
        assert not {"/ArtBox", "/CropBox"} & page.obj.keys()


def test_there_is_one_output_intent_with_the_printers_profile(made):
    (intent,) = made[1].Root.OutputIntents
    assert (intent.Type, intent.S, intent.DestOutputProfile.N) == (Name.OutputIntent, Name.GTS_PDFX, 4)
    assert intent.DestOutputProfile.read_bytes() == press_profile().read_bytes()
    assert "ISO Coated v2" in str(intent.OutputConditionIdentifier)


def test_the_metadata_is_whole_and_the_information_agrees(made):
    file = made[1]
    assert "/Filter" not in file.Root.Metadata
    xmp, info = file.open_metadata(strict=True), file.docinfo
    assert xmp["{http://www.npes.org/pdfx/ns/id/}GTS_PDFXVersion"] == info.GTS_PDFXVersion == "PDF/X-4"
    assert xmp["dc:title"] == str(info.Title) == "架空 <DM> & (案内)"
    assert {xmp[f"xmp:{name}Date"] for name in ("Create", "Modify", "Metadata")} == {"2000-01-01T00:00:00Z"}
    assert info.CreationDate == info.ModDate == "D:20000101000000Z"
    assert re.fullmatch("uuid:[0-9a-f-]{36}", xmp["xmpMM:DocumentID"])
    assert (xmp["xmpMM:VersionID"], xmp["xmpMM:RenditionClass"]) == ("1", "default")
    assert (xmp["pdf:Trapped"], info.Trapped, xmp["pdf:Producer"]) == (
        "False",
        Name("/False"),
        str(info.Producer),
    )


def test_no_rgb_is_bare_and_black_is_one_ink(made):
    file, inks = made[1], set()
    for one in file.objects:
        if isinstance(one, Dictionary | pikepdf.Stream):
            assert b"/DeviceRGB" not in Dictionary(dict(one.items())).unparse()
    for content, resources in contents(file):
        for operands, operator in pikepdf.parse_content_stream(content, "rg RG k"):
            assert str(operator) == "k" or resources.ColorSpace.DefaultRGB[1].N == 3
            inks.add(tuple(round(float(share), 1) for share in operands))
    (blue,) = inks - {(0, 0, 0, 1), (0, 0, 0, 0.5), (1, 0.5, 0)}
    assert blue[0] > 0.8 > blue[1] > 0.5 > blue[2]
    assert (0, 0, 0, 0.5) in inks


@pytest.mark.parametrize("renderer", RENDERERS)
def test_it_looks_as_it_does_without_the_profile(design, renderer):
    plain, pdfx = (pdf_of(to(), **design, output_intent=profile) for profile in (None, press_profile()))
    for page in (0, 1):
        pictures = (render(pdf, renderer, page, dpi=40) for pdf in (plain, pdfx))
        assert ImageChops.difference(*pictures).getextrema()[1] < 45


def test_our_srgb_is_little_cmss():
    colours = Image.frombytes(
        "RGB", (256, 1), bytes((at * step) % 256 for at in range(256) for step in (1, 7, 31))
    )
    same = ImageCms.profileToProfile(colours, BytesIO(srgb_profile()), ImageCms.createProfile("sRGB"))
    assert max(high for _, high in ImageChops.difference(colours, same).getextrema()) <= 2


def test_a_job_repeats_exactly_and_each_file_has_its_own_id(tmp_path):
    options = {"output_intent": press_profile(), "pages_per_file": 4, "press_date": "2026/12/01"}
    made = []
    for block_rows in (3, 100):
        result = typeset(tmp_path, people(8), block_rows=block_rows, **options)
        made.append([(result.folder / name).read_bytes() for name in result.summary["files"]])
    assert made[0] == made[1]
    assert len({re.search(rb"/ID\[<\w+", pdf)[0] for pdf in made[0]}) == 2
    assert b"/TrimBox[0.000 0.000 283.465 419.528]" in made[0][0]
    assert b"D:20261201" in made[0][0]


def test_a_file_that_is_no_presss_profile_is_refused(tmp_path):
    whole = press_profile().read_bytes()
    for data, message in (
        (srgb_profile(), "not the profile of a CMYK press"),
        (b"", "cannot be read"),
        (whole[:5000], "cannot be read"),
        (whole[:128] + bytes(len(whole) - 128), "cannot be read"),
    ):
        (tmp_path / "press.icc").write_bytes(data)
        with pytest.raises(Refusal, match=message):
            press_of(output_intent=tmp_path / "press.icc")


def test_artwork_is_reported_for_a_font_that_it_uses_without_embedding_and_for_transfer_curves(tmp_path):
    used = page_with(tmp_path / "used.pdf", b"BT /F1 12 Tf (Sale) Tj ET", Font=Dictionary(F1=HELVETICA))
    result = typeset(tmp_path, people(1), background=used)
    assert result.found("artwork_font_not_embedded") == {"": "used.pdf (Helvetica)"}
    named = page_with(tmp_path / "named.pdf", b"BT /F1 12 Tf ET", Font=Dictionary(F1=HELVETICA))
    assert press_of(background=named).artwork_findings() == []
    curve = Dictionary(G1=Dictionary(TR=Dictionary(FunctionType=2, Domain=[0, 1], N=2)))
    curved = page_with(tmp_path / "curved.pdf", b"/G1 gs", ExtGState=curve)
    (finding,) = press_of(background=curved, output_intent=press_profile()).artwork_findings()
    assert finding[:2] == ("artwork_not_pdfx", "curved.pdf (/TR)")
