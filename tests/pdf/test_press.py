import re
from io import BytesIO

import pikepdf
import pytest
from PIL import ImageChops, ImageFilter

from pluto.layout.geometry import Box
from pluto.pdf import Item, write_text_sheet
from tests.pdf.pages import (
    HARD,
    RENDERERS,
    SENDER,
    assert_clean,
    ink,
    pdf_of,
    press_of,
    printed,
    render,
    size_of,
    texts,
    to,
)

FULL = {"barcode": True, "postage": "kounou", "marks": ("親展",), "numbered": True, **SENDER}
MIXED = to(line2="Grand Hills 21 (A)", name="𠮷田 葛\U000e0100子", company="架空~<商事>\\")


@pytest.mark.parametrize("compress", [False, True])
def test_a_file_of_many_pages_is_clean_and_keeps_its_order(tmp_path, compress):
    pdf = pdf_of(
        *(to(lot=str(n)) for n in range(1, 251)), MIXED, direction="horizontal", compress=compress, **FULL
    )
    assert_clean(pdf, tmp_path)
    assert all(f"若林{n}架空" in text for n, text in enumerate(texts(pdf)[:250], 1))
    assert (b" Tf " in pdf) != compress


@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
def test_poppler_and_pdfium_draw_alike(direction):
    pdf = pdf_of(HARD, MIXED, direction=direction, **FULL)
    for page in (0, 1):
        one, other = (
            render(pdf, renderer, page, 200).crop((0, 0, 780, 1160)).filter(ImageFilter.BoxBlur(5))
            for renderer in RENDERERS
        )
        assert ink(one, dpi=200) is not None
        assert ImageChops.difference(one, other).getextrema()[1] < 75


@pytest.mark.parametrize("reader", RENDERERS)
@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
def test_text_extracts_exactly_even_where_characters_share_a_glyph(direction, reader):
    names = [
        "髙﨑",
        "𠮷田",
        "葛\U000e0100西",
        "葛\U000e0101西",
        "葛西",
        "一〜二",
        "一～二",
        "\ufa19田",
        "か\u309aき",
        "辻\U000e0150",
    ]
    pdf = pdf_of(*(to(name=name) for name in names), direction=direction, barcode=True)
    address = "東京都世田谷区若林" + ("一︱二︱三" if direction == "vertical" else "1-2-3")
    assert texts(pdf, reader) == [f"1540023{address}{name}様" for name in names]


@pytest.mark.parametrize("reader", RENDERERS)
def test_a_name_extracts_whole_whatever_stands_beside_it(reader):
    beside = [{"line2": HARD.line2}, {"company": "架空商事"}, {"title": HARD.title}, {"line2": "見本様方"}]
    people = [to(name=name, **more) for name in ("林 健", "佐々木 美紀子", HARD.name) for more in beside]
    for person, text in zip(people, texts(pdf_of(*people), reader), strict=True):
        assert f"{person.name.replace(' ', '')}様" in text


def test_fragments_and_files_do_not_depend_on_what_came_before():
    fresh, used = press_of(**FULL), press_of(**FULL)
    printed(used, [to(name="見本 花子", postal_code="154-9999"), HARD, MIXED])
    assert printed(fresh, [MIXED, to()]) == printed(used, [MIXED, to()])


def test_a_fragment_can_be_written_by_another_process_that_never_saw_its_text():
    press, out = press_of(), BytesIO()
    press_of().write(out, [Item(press.fragment(press.composer.compose(MIXED)), 1)])
    assert out.getvalue() == pdf_of(MIXED)


@pytest.mark.parametrize(
    ("black", "expected"), [("cmyk", {b"0 0 0 1 k", b"0 0 0 1 K"}), ("gray", {b"0 g", b"0 G"})]
)
def test_everything_is_black_only(black, expected):
    with pikepdf.open(BytesIO(pdf_of(MIXED, black=black, **FULL))) as pdf:
        page = pdf.pages[0]
        content = b"".join(
            stream.read_bytes() for stream in (page.Contents, *page.Resources.XObject.values())
        )
    assert {
        match.strip() for match in re.findall(rb"(?:[\d.]+ )+(?:[kKgG]|rg|RG|scn?)\b", content)
    } == expected


def test_only_pieces_are_numbered_and_only_when_asked():
    for numbered, stamps in ((True, ["15400★000123", "000124", ""]), (False, ["", "", ""])):
        press, out = press_of(numbered=numbered), BytesIO()
        fragment = press.fragment(press.composer.compose(to()))
        press.write(out, [Item(fragment, 123, "15400 ★"), Item(fragment, 124), Item(fragment, 0, "15400")])
        assert [text.partition("様")[2] for text in texts(out.getvalue())] == stamps


def test_frames_are_drawn_for_proofs():
    press = press_of()
    edge = Box(40, 11, 56, 0.9)
    assert ink(render(printed(press, [to()])), edge) is None
    assert ink(render(printed(press, [to()], frames=True)), edge).left == pytest.approx(43.8, abs=0.15)


def test_pages_can_be_turned():
    assert size_of(pdf_of(to(), rotate=90)) == (148, 100)


@pytest.mark.parametrize("count", [0, 100])
def test_a_text_sheet_repeats_its_header_and_loses_no_row(tmp_path, count):
    out = BytesIO()
    write_text_sheet(out, "通数表", [["束", "通数"], *([f"第{n}束", f"{n * 100:,}"] for n in range(count))])
    assert_clean(out.getvalue(), tmp_path)
    pages = texts(out.getvalue())
    assert len(pages) == (3 if count else 1)
    assert all(page.startswith("通数表束通数") for page in pages)
    assert re.findall("第([0-9]+)束", "".join(pages)) == [str(n) for n in range(count)]
