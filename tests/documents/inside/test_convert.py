"""What LibreOffice is given, and what comes of it: pages as their author saw them, or word of what is missing."""

import base64
import datetime
import io
import re
import struct
from email.message import EmailMessage

import openpyxl
import pytest
import xlwt

from pluto.documents.inside.omissions import omitted_parts
from tests.documents.samples import (
    ODF,
    RED,
    docx,
    docx_of,
    edited,
    page_image,
    page_texts,
    red_pixels,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("office")


def tight(out):
    return ["".join(page.split()) for page in page_texts(out)]


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def flat(kind, body, styles=""):
    spaces = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("office", "style", "text", "table"))
    return f"""<office:document {spaces} xmlns:draw="{ODF}:drawing:1.0" xmlns:of="{ODF}:of:1.2"
 xmlns:svg="{ODF}:svg-compatible:1.0" xmlns:presentation="{ODF}:presentation:1.0" office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.{kind}"><office:automatic-styles>{styles}
</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>""".encode()


def words(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


class TestSheets:
    def test_formulas_show_their_saved_values(self, preview, out):
        cells = [
            '<c r="A1"><f t="array" ref="A1">_xlfn.XLOOKUP(1,B8:B9,C8:C9)</f><v>22050</v></c>',
            '<c r="A2" t="str"><f ca="1">TODAY()&amp;"x"</f><v>保存値</v></c>',
            '<c r="A3"><f>A1+1</f><v>0</v></c>',  # as a program saves it that cannot calculate
            '<c r="A4"><f>6*7</f></c>',
        ]
        rows = "".join(f'<row r="{number}">{cell}</row>' for number, cell in enumerate(cells, 1))

        def book(rows):
            return edited(
                saved(openpyxl.Workbook()),
                "xl/worksheets/sheet1.xml",
                lambda xml: re.sub(
                    "<sheetData ?/>|<sheetData></sheetData>", f"<sheetData>{rows}</sheetData>", xml
                ),
            )

        assert preview(book(rows)).status == "done"
        assert page_texts(out)[0].split() == ["22050", "保存値", "22051", "42"]
        summary = preview(book(rows.replace("<v>22050</v>", "")))
        assert (summary.status, summary.code) == ("degraded", "formulas_not_shown")

    def test_so_do_those_of_older_and_open_formats(self, preview, out):
        book = xlwt.Workbook()
        sheet = book.add_sheet("a")
        sheet.header_str = sheet.footer_str = b""
        for row, formula in enumerate(("TODAY()", "6*7")):
            sheet.write(row, 0, xlwt.Formula(formula))
        preview(saved(book).replace(b"\3\0\0\0\0\0\xff\xff", struct.pack("<d", 22050), 1))
        assert page_texts(out)[0].split() == ["22050", "42"]
        cell = (
            '<table:table-cell table:formula="of:=TODAY()" office:value-type="float" office:value="22050"/>'
        )
        preview(flat("spreadsheet", f"<table:table><table:table-row>{cell}</table:table-row></table:table>"))
        assert "22050" in page_texts(out)[0]

    def test_the_first_year_of_each_era_is_gannen(self, preview, out):
        dates = {
            (2019, 4, 30): "平成31年4月30日",
            (2019, 5, 1): "令和元年5月1日",
            (2020, 1, 1): "令和2年1月1日",
            (1989, 1, 8): "平成元年1月8日",
            (1926, 12, 31): "昭和元年12月31日",
        }
        book = openpyxl.Workbook()
        book.active.column_dimensions["A"].width = 30
        for row, day in enumerate(dates, 1):
            book.active.cell(row, 1, datetime.date(*day)).number_format = '[$]ggge"年"m"月"d"日";@'
        later = 'xmlns:n="http://schemas.microsoft.com/office/spreadsheetml/2015/02/main" n:formatCode16'
        both = rf'formatCode="[$]\1" {later}="[$-ja-JP-x-gannen]\1"'
        preview(
            edited(saved(book), "xl/styles.xml", lambda xml: re.sub(r'formatCode="\[\$\](.*?)"', both, xml))
        )
        assert page_texts(out)[0].split("\n") == list(dates.values())

    @pytest.mark.parametrize(
        ("locale", "year", "shown", "code"),
        [
            ("[$]", 2019, "令和1年9月2日", "gannen_not_shown"),
            ("[$-ja-JP-x-gannen]", 2026, "令和8年9月2日", None),
        ],
    )
    def test_an_xls_date_in_that_format_is_a_date(self, preview, out, locale, year, shown, code):
        book, style = xlwt.Workbook(), xlwt.easyxf(num_format_str=f'{locale}ggge"年"m"月"d"日";@')
        sheet = book.add_sheet("a")
        sheet.col(0).width = 9000
        sheet.write(0, 0, datetime.date(year, 9, 2), style)
        assert preview(saved(book)).code == code
        assert shown in page_texts(out)[0]

    def test_a_row_stays_on_a_readable_page_unless_the_sheet_is_set_up_to_print(self, preview, out):
        book = openpyxl.Workbook()
        book.active.append(["北見本", *range(50), 91001])
        assert preview(saved(book)).pages == 1
        assert re.fullmatch(r"北見本[\d\s]+91001", page_texts(out)[0])
        assert page_image(out).height in (300, 301)
        book.active.print_area = "A1:T1"
        assert preview(saved(book)).pages == 3

    def test_a_cell_that_its_neighbour_cuts_off_is_found_on_its_page(self, preview, out):
        book = openpyxl.Workbook()
        for row in range(70):
            book.active.append([f"納品は来月の第二週に延期となり再見積が必要な件その{row}番", "見本"])
        book.active.row_dimensions[2].hidden = True
        preview(saved(book))
        first, second = ([int(row) for row in re.findall(r"その(\d+)番", page)] for page in tight(out))
        assert first + second == [0, *range(2, 70)]
        assert len(first) == tight(out)[0].count("見本")


class TestWord:
    def test_each_kind_of_check_box_stays_beside_its_words(self, preview, out):
        def field(state):
            box = f"<w:ffData><w:checkBox><w:default w:val='0'/>{state}</w:checkBox></w:ffData>".replace(
                "'", '"'
            )
            return (
                f'<w:r><w:fldChar w:fldCharType="begin">{box}</w:fldChar></w:r><w:r><w:instrText>FORMCHECKBOX'
                '</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
            )

        symbols = [f'<w:r><w:sym w:font="Wingdings" w:char="{code}"/></w:r>' for code in ("F0A8", "F0FE")]
        pairs = ((words("☐"), words("☑")), symbols, (field(""), field("<w:checked/>")))
        lines = [f"{off}{words('しない ')}{on}{words('する')}" for off, on in pairs]
        summary = preview(docx_of("".join(f"<w:p>{line}</w:p>" for line in [*lines, words("☐ 未　✅ 済 ☑")])))
        assert (summary.status, tight(out)) == ("done", ["☐しない☑する☐しない☑する☐しない☒する☐未✅済☑"])

    def test_a_character_that_no_font_has_is_named(self, preview):
        summary = preview(docx("外字\uee42"))
        assert (summary.status, summary.code) == ("degraded", "characters_not_shown")
        assert "U+EE42" in summary.message

    @pytest.mark.parametrize("section", ["", '<w:sectPr><w:textDirection w:val="tbRl"/></w:sectPr>'])
    def test_ruby_follows_the_sentence_that_it_would_break(self, preview, out, section):
        def ruby(base, reading):
            small = f'<w:r><w:rPr><w:sz w:val="10"/></w:rPr><w:t>{reading}</w:t></w:r>'
            return f"<w:r><w:ruby><w:rt>{small}</w:rt><w:rubyBase>{words(base)}</w:rubyBase></w:ruby></w:r>"

        line = (
            ruby("私", "わたくし") + words("の担当は") + ruby("東雲", "しののめ") + words("支店の窓口です。")
        )
        preview(docx_of(f"<w:p>{line}</w:p><w:p>{words('どうぞよろしく')}</w:p>{section}"))
        assert tight(out) == ["私の担当は東雲支店の窓口です。どうぞよろしくわたくししののめ"]

    def test_an_equation_is_shown_or_else_missed(self, preview, out, tmp_path):
        parts = "".join(
            f"<m:{part}><m:r><m:t>{n}</m:t></m:r></m:{part}>" for part, n in (("num", 4817), ("den", 293))
        )
        space = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
        content = docx_of(f"<w:p>{words('面積')}<m:oMath {space}><m:f>{parts}</m:f></m:oMath></w:p>")
        assert (preview(content).status, tight(out)) == ("done", ["面積4817293"])
        assert omitted_parts(write(tmp_path / "a.docx", content), has_math=False) == {
            "equations_not_shown": ""
        }


@pytest.mark.parametrize(
    ("code", "part"),
    [
        ("linked_pictures_not_shown", '<a:blip r:link="rId2"/>'),
        (None, '<a:blip r:embed="rId1" r:link="rId2"/>'),
        ("video_not_shown", '<a:videoFile r:link="rId2"/>'),
        ("charts_not_shown", "<cx:chartSpace>"),
        ("inserts_not_shown", '<Relationship Type="http://x/aFChunk" Target="/word/chunk.mht"/>'),
    ],
)
def test_parts_that_libreoffice_leaves_out(tmp_path, code, part):
    source = write(tmp_path / "a.pptx", zipped({"ppt/slides/slide1.xml": part}))
    assert list(omitted_parts(source, has_math=True)) == [code] * bool(code)


def test_speaker_notes_belong_to_their_slides_page(preview, out):
    def frame(text, kind=""):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame {kind} svg:width="9cm" svg:height="3cm">{box}</draw:frame>'

    notes = 'presentation:class="notes" presentation:style-name="n"'
    slides = "".join(
        f'<draw:page draw:style-name="{style}">{frame(text)}<presentation:notes>{frame(note, notes)}'
        "</presentation:notes></draw:page>"
        for style, text, note in (("", "一", ""), ("hidden", "没", "没の話"), ("", "二", "倉庫移転の話"))
    )
    hidden = """<style:style style:name="hidden" style:family="drawing-page">
<style:drawing-page-properties presentation:visibility="hidden"/></style:style>"""
    preview(flat("presentation", slides, hidden))
    assert page_texts(out) == ["一", "二\n倉庫移転の話"]


class TestTexts:
    @pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
    def test_plain_text(self, preview, out, encoding):
        summary = preview("髙橋 <b>&amp;①\r\n\r\n次の行\r\n\f次の頁".encode(encoding), "memo.txt")
        assert (summary.type, page_texts(out)) == ("txt", ["髙橋 <b>&amp;①\n次の行", "次の頁"])

    @pytest.mark.parametrize(
        ("content", "code"), [(b"\x81 \xff", "text_encoding"), (b" \n", "blank"), (b"a\n" * 300, "too_large")]
    )
    def test_text_that_cannot_be_shown(self, preview, content, code):
        assert preview(content, "memo.txt", max_pages=2).code == code

    @pytest.mark.parametrize("delimiter", ",\t")
    def test_cells_show_as_they_are_written_and_a_row_stays_whole(self, preview, out, delimiter):
        row = delimiter.join(["007", "=1+1", '"a, ""b"""', *"x" * 40, "1-2"])
        assert preview(f"{row}\n{row}\n".encode(), "a.csv").pages == 1
        assert page_texts(out)[0].split("\n") == [f'007 =1+1 a, "b" {"x " * 40}1-2'] * 2

    def test_markdown(self, preview, out):
        text = "# 手順\n\n- [x] **保護具**を着ける\n- [ ] 切る\n\n|品|数|\n|-|-|\n|釘|3|\n"
        assert preview(text.encode(), "a.md").status == "done"
        assert tight(out) == ["手順•☑保護具を着ける•☐切る品数釘3"]

    def test_html_in_the_encoding_that_it_declares(self, preview, out):
        html = f"""<html><meta charset="EUC-JP"><title>題</title><p><ruby>東雲<rp>(<rt>しののめ<rp>)</ruby>支店
<p hidden>隠し<p><input type=checkbox checked><input value=値><input type=password value=secret>
<img src="data:image/png;base64,{base64.b64encode(RED).decode()}"><table><tr>{"<td>1234567890" * 14}<td>右端"""
        assert preview(html.encode("euc_jp")).status == "done"
        assert tight(out) == [f"東雲支店（しののめ）☑値{'1234567890' * 14}右端"]
        assert red_pixels(out) > 200

    def test_an_email(self, preview, out):
        message = EmailMessage()
        message["Subject"], message["From"] = "納期のご相談", "見本 <a@example.com>"
        message.set_content("plain")
        message.add_alternative('<p>本文<img src="cid:red"></p>', subtype="html")
        message.get_payload()[1].add_related(RED, "image", "png", cid="<red>")
        assert preview(bytes(message)).status == "done"
        assert tight(out) == ["Subject:納期のご相談From:見本<a@example.com>本文"]
        assert red_pixels(out) > 200
        message.add_attachment(b"%PDF-", "application", "pdf", filename="見積書.pdf")
        summary = preview(bytes(message))
        assert (summary.code, "見積書.pdf" in summary.message) == ("attachments_not_shown", True)
        assert "見積書.pdf" in tight(out)[0]

    def test_an_email_in_the_iso_2022_jp_of_windows(self, preview, out):
        jis = b"\x1b$B-!|b66\x1b(I6\x1b(B<a>"
        subject = b"=?ISO-2022-JP?B?%s?=" % base64.b64encode(jis)
        preview(
            b"Subject: %s\n %s\nContent-Type: text/plain; charset=iso-2022-jp\n\n%s"
            % (subject, subject, jis),
            "a.eml",
        )
        assert tight(out) == ["Subject:" + "①髙橋ｶ<a>" * 3]

    def test_svg(self, preview, out):
        svg = """<svg viewBox="0 0 200 100"><defs><rect id="r" width="50" height="50" fill="red"/></defs>
<use href="#r"/><switch><foreignObject/><text x="60" y="80">避難経路</text></switch></svg>"""
        assert (preview(svg.encode()).status, page_texts(out)) == ("done", ["避難経路"])
        assert red_pixels(out) == pytest.approx(150 * 150, rel=0.05)
        assert preview(svg[:-9].encode()).code == "damaged"
