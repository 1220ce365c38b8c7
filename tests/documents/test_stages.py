"""Whole jobs: PDFs, office files and the public samples."""

import csv
import io
import pickle

import openpyxl
import pikepdf
import pytest
from PIL import Image

from pluto.documents import DocumentsContext, to_pdf
from pluto.findings import Refusal
from tests.documents.samples import docx, fodt, page_image, page_texts, pdf, picture, run, write, zipped


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_a_pdf_gives_every_file(preview, out):
    content = pdf("請求書\n架空 太郎", "", "以上")
    summary = preview(content, "請求.docx")
    assert summary.model_dump(exclude_none=True) == {
        "format": 1,
        "kind": "documents",
        "status": "done",
        "name": "請求.docx",
        "type": "pdf",
        "pages": 3,
        "scanned": False,
    }
    assert sorted(map(str, files_of(out))) == [
        ".pluto-files",
        "document.pdf",
        "index.html",
        *(f"pages/000{n}.webp" for n in (1, 2, 3)),
        "summary.json",
        "text.txt",
        "thumbnail.webp",
    ]
    assert (out / "document.pdf").read_bytes() == content
    assert page_texts(out) == ["請求書\n架空 太郎", "", "以上"]
    assert page_image(out).size == (424, 600)
    assert [page_image(out, page).convert("L").getextrema()[0] < 128 for page in (1, 2, 3)] == [
        True,
        False,
        True,
    ]


def test_results_depend_on_neither_workers_nor_blocks(preview, out):
    content = pdf(*(f"第{n}頁" for n in range(7)))
    preview(content)
    whole = files_of(out)
    preview(content, ticket={"workers": 2, "block_rows": 2})
    assert files_of(out) == whole


def test_a_huge_page_keeps_to_the_image_size(preview, out):
    preview(pdf("帯", size=(14_400, 3)))
    assert page_image(out).size == (600, 1)


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_lines_and_columns_come_in_reading_order(preview, out, vertical, rotate):
    text = "拝啓、ご請\n求書を送り\nます。敬具"
    preview(pdf(text, vertical=vertical, rotate=rotate))
    assert page_texts(out) == [text]
    assert page_image(out).size == ((600, 424) if rotate % 180 else (424, 600))


@pytest.mark.parametrize(
    ("content", "name", "type"),
    [
        (pdf("a", encryption=pikepdf.Encryption(user="x", owner="y")), "a.docx", "pdf"),
        (zipped({"Index/Document.iwa": "", ".iwpv2": ""}), "a.KEY", "key"),
        (zipped({"Index/Document.iwa": "", ".iwpv2": ""}), "a.pdf", None),
        (picture(Image.new("L", (32, 32)), "ICO"), "a.png", "image/x-icon"),
        (b"", "a.pdf", None),
    ],
    ids=["locked", "locked iWork", "locked and misnamed", "unsupported", "empty"],
)
def test_a_refusal_says_what_is_known(preview, content, name, type):
    summary = preview(content, name).model_dump()
    assert [summary.get(key) for key in ("name", "type", "pages", "scanned")] == [name, type, 0, False]


CANNOT_SHOW = {
    "locked": ("password_protected", pdf("a", encryption=pikepdf.Encryption(user="x", owner="y")), {}),
    "cut": ("damaged", pdf("a", "b")[:-400], {}),
    "cut, linearized": ("damaged", pdf(*"abcdefgh", linearize=True)[:-700], {}),
    "no pages": ("damaged", pdf(), {}),
    "cut RTF": ("damaged", rb"{\rtf1 {\b whole} and a pa", {}),
    "cut XML": ("damaged", fodt("<text:p>a</text:p>")[:-20], {}),
    "cut part": ("damaged", zipped({"word/document.xml": "<document><body>"}), {}),
    "pages": ("too_large", pdf(*"abc"), {"max_pages": 2}),
    "bytes": ("too_large", pdf("a") + bytes(1 << 20), {"max_document_mb": 1}),
}


@pytest.mark.parametrize("case", CANNOT_SHOW)
def test_refusals(preview, case):
    code, content, settings = CANNOT_SHOW[case]
    summary = preview(content, **settings)
    assert (summary.status, summary.code) == ("refused", code)


def test_an_owner_password_is_no_lock(preview, out):
    preview(pdf("公開", encryption=pikepdf.Encryption(user="", owner="y")))
    assert page_texts(out) == ["公開"]


@pytest.mark.usefixtures("office")
class TestOffice:
    def test_the_same_document_gives_the_same_sound_pdf(self, preview, out):
        content = docx("髙﨑 花子 様", "二枚目")
        assert preview(content).type == "docx"
        assert page_texts(out) == ["髙﨑 花子 様", "二枚目"]
        assert page_image(out, 2).convert("L").getextrema()[0] < 160
        first = files_of(out)
        preview(content)
        assert files_of(out) == first
        with pikepdf.open(out / "document.pdf") as document:
            assert document.check_pdf_syntax() == []
            assert "/CreationDate" not in document.docinfo

    @pytest.mark.parametrize(
        ("asked", "given"), [("游明朝", "NotoSerifJP"), ("ＭＳ Ｐゴシック", "NotoSansJP")]
    )
    def test_a_missing_japanese_font_keeps_its_style(self, preview, out, asked, given):
        name = "".join(f"\\'{byte:02x}" for byte in asked.encode("cp932"))
        preview((r"{\rtf1\ansi\ansicpg932{\fonttbl{\f0\fcharset128 " + name + r";}}\f0 Sample}").encode())
        with pikepdf.open(out / "document.pdf") as document:
            assert given in str([font.BaseFont for font in document.pages[0].Resources.Font.values()])

    def test_a_symbol_that_comes_out_as_an_empty_box_is_named(self, preview):
        summary = preview(rb"{\rtf1\ansi a\u-3842? b}")
        assert (summary.code, "U+F0FE" in summary.message) == ("characters_not_shown", True)

    def test_vertical_text_reads_in_order(self, preview, out):
        preview(fodt("<text:p>謹んで新年のお慶びを申し上げます</text:p>", "tb-rl"))
        assert page_texts(out) == ["謹んで新年のお慶びを申し上げます"]

    def test_an_empty_document_is_blank(self, preview):
        assert preview(docx("")).code == "blank"

    def test_the_embedded_pdf_of_an_iwork_file_is_preferred(self, preview, out):
        members = {"index.xml": "<sl:document/>", "QuickLook/Preview.pdf": pdf("一", "二")}
        assert preview(zipped(members)).status == "done"
        assert page_texts(out) == ["一", "二"]

    def test_the_preview_picture_is_the_last_resort(self, preview, out, tmp_path):
        members = {
            "Index/Document.iwa": "new",
            "preview.jpg": picture(Image.new("RGB", (90, 60), "red"), "JPEG"),
        }
        summary = preview(zipped(members), "sheet.numbers")
        assert (summary.status, summary.code, summary.pages) == ("degraded", "preview_only", 1)
        assert page_image(out).size == (90, 60)
        with pytest.raises(Refusal):  # it will not do for print
            to_pdf(tmp_path / "sheet.numbers", tmp_path / "artwork.pdf", DocumentsContext())
        assert not (tmp_path / "artwork.pdf").exists()

    def test_artwork(self, tmp_path):
        context = pickle.loads(pickle.dumps(DocumentsContext()))
        to_pdf(write(tmp_path / "artwork", docx("表", "裏")), tmp_path / "artwork.pdf", context)
        with pikepdf.open(tmp_path / "artwork.pdf") as document:
            assert len(document.pages) == 2

    def test_public_samples(self, shared, tmp_path):
        folder = shared / "data" / "documents"
        with (folder / "expected.tsv").open(encoding="utf-8") as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        assert len(rows) > 30
        for row in rows:
            name, out = row["file"], tmp_path / row["file"]
            content = (folder / name).read_bytes()
            assert run(write(tmp_path / "cut", content[: len(content) // 2]), out).code == "damaged", name
            summary = run(write(tmp_path / "misnamed.txt", content), out)
            if row["refusal"]:
                assert summary.code == row["refusal"], name
                continue
            bounds = row["pages"].replace(">=1", "1-999").split("-")
            assert (summary.type, summary.status) == (
                row["format"],
                "degraded" if "blank" in row["note"] else "done",
            ), name
            assert int(bounds[0]) <= summary.pages <= int(bounds[-1]), name
            assert row["phrase"] in " ".join(" ".join(page_texts(out)).split()), name
            assert len(page_image(out).convert("L").getcolors()) > 2, name

    def test_a_wide_sheet_is_over_the_page_limit(self, preview):
        book, data = openpyxl.Workbook(), io.BytesIO()
        book.active.append(list(range(3000)))
        book.save(data)
        summary = preview(data.getvalue(), max_pages=5)
        assert summary.code == "too_large"
        assert "max_pages = 5" in summary.message

    def test_a_document_over_the_memory_limit_when_unpacked(self, preview):
        summary = preview(zipped({"word/document.xml": bytes(201 << 20)}), convert_memory_mb=200)
        assert (summary.code, "convert_memory_mb" in summary.message) == ("too_large", True)
