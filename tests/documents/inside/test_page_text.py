"""A page's text, and where it stands."""

import io

import pikepdf
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.documents.converter import PAGE_UNITS
from pluto.documents.inside.page_text import page_text
from tests.documents.samples import pdf


def read(content):
    document = pypdfium2.PdfDocument(content)
    document.init_forms()
    return page_text(document[0])


def changed(change):
    with pikepdf.open(io.BytesIO(pdf("申込"))) as document:
        change(document, document.pages[0].obj)
        document.save(data := io.BytesIO())
    return data.getvalue()


def drawn(*parts):
    """A page with each text at its x and y, in its size."""
    steps = " ".join(
        f"BT /F {size} Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET" for x, y, size, text in parts
    )
    return changed(lambda _, page: page.Contents.write(steps.encode()))


def test_ruby_on_a_line_of_its_own_does_not_break_the_sentence():
    page = drawn(
        (20, 500, 12, "担当はその"),
        (20, 491, 6, "しののめ"),
        (20, 480, 12, "東雲支店です"),
        (20, 460, 6, "ちいさい"),
    )
    assert read(page).text == "担当はその\n東雲支店です\nちいさい\nしののめ"


def test_columns_are_not_merged():
    page = drawn(
        (20, 500, 12, "左の段の"),
        (20, 485, 12, "続きです"),
        (220, 500, 12, "右の段の"),
        (220, 485, 12, "文です"),
    )
    assert read(page).text.split() == ["左の段の", "続きです", "右の段の", "文です"]


def test_fields_and_comments_follow_the_text():
    def fill(document, page):
        def note(kind, **keys):
            return document.make_indirect(
                pikepdf.Dictionary(Subtype=pikepdf.Name(kind), Rect=[9, 9, 99, 29], **keys)
            )

        text = pikepdf.Name.Tx
        fields = [
            note("/Widget", FT=text, T="number", V="MIHON-48213"),
            note("/Widget", FT=text, T="password", V="secret", Ff=1 << 13),
            note("/Widget", FT=text, T="hidden", V="hidden", F=2),
            note("/Widget", FT=pikepdf.Name.Ch, T="choice", V="東京都", Ff=1 << 17),
        ]
        document.Root.AcroForm = pikepdf.Dictionary(Fields=fields)
        page.Annots = [*fields, note("/FreeText", Contents="要\r確認\f")]

    assert read(changed(fill)).text == "申込\nMIHON-48213\n東京都\n要\n確認"


@settings(max_examples=40)
@given(
    st.lists(st.text("請求書あいカ", min_size=2, max_size=25), min_size=1, max_size=3, unique=True),
    st.booleans(),
    st.sampled_from([0, 90, 180, 270]),
)
def test_the_spans_cover_the_text_and_start_where_it_does(lines, vertical, rotate):
    content = pdf("\n".join(lines), vertical=vertical, rotate=rotate)
    text, spans = read(content)
    assert "".join(text[span.start : span.start + span.length] for span in spans) == "".join(lines)
    assert {span.turns for span in spans} == {(vertical + rotate // 90) % 4}
    width, height = (595, 420) if rotate % 180 else (420, 595)
    first = spans[0]
    corner = (
        (first.left + first.width * (first.turns in (1, 2))) * width,
        (first.top + first.height * (first.turns > 1)) * height,
    )
    x, y = (386, 40) if vertical else (20, 27)  # where the first line starts, at its head
    expected = {0: (x, y), 90: (595 - y, x), 180: (420 - x, 595 - y), 270: (y, 420 - x)}[rotate]
    assert [one / PAGE_UNITS for one in corner] == pytest.approx(expected, abs=3)
