"""Properties of whole pieces, on every paper."""

from functools import cache
from io import BytesIO
from itertools import combinations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from pluto.findings import UsageError
from pluto.layout import Addressee, Composer, Design
from pluto.layout.geometry import Box
from pluto.layout.paper.stock import bundled_papers
from pluto.layout.text.lines import Codebook
from pluto.pdf import Item
from pluto.pdf.content import text
from tests.pdf.pages import HARD, SENDER, ink, is_held, press_of, printed, render, runs, size_of, texts, to

SIDES = [(name, direction) for name, paper in bundled_papers().items() for direction in paper.orientations]
CARD_EXTRAS = {"marks": ("親展",), "numbered": True, "text": "No. {id}", "allow_wrap": True, **SENDER}
NUMBERED = replace(HARD, cells=("7",))
WORDS = [
    "架空",
    "見本",
    "東",
    "髙﨑",
    "𠮷",
    "葛\U000e0100",
    "タワー",
    "ｺｰﾎﾟ",
    "（A棟）",
    "Gypsy Hills",
    "NTT",
    "21",
    "3F",
    "・",
    " ",
    "部",
]


def words(most, vocabulary=WORDS):
    return st.lists(st.sampled_from(vocabulary), max_size=most).map("".join)


def addressees(vocabulary):
    name = st.builds("{} {}".format, words(3, vocabulary), words(3, vocabulary)) | words(4, vocabulary)
    sometimes = st.just("") | words(14, vocabulary)
    honorific = st.sampled_from(["様", "御中", "先生", "ちゃん"])
    return st.builds(
        to,
        place=words(14, vocabulary).map("東京都".__add__),
        lot=st.text("1290-丁目", max_size=12),
        line2=sometimes | words(6, vocabulary).map("{}見本様方".format),
        company=sometimes,
        department=sometimes,
        title=st.just("部長") | sometimes,
        name=name,
        honorific=honorific,
        joint=st.just(()) | st.lists(st.tuples(name, honorific), max_size=5).map(tuple),
        cells=st.tuples(words(4, vocabulary)),
    )


@cache
def press_for(paper, direction, dressed):
    extras = {"numbered": True} if bundled_papers()[paper].labels else CARD_EXTRAS
    return press_of(paper=paper, direction=direction, **{"barcode": True} | extras if dressed else {})


@pytest.mark.parametrize(("paper", "direction"), SIDES)
@settings(max_examples=25)
@given(addressee=addressees(WORDS), dressed=st.booleans())
@example(addressee=NUMBERED, dressed=True)
@example(addressee=to(joint=(("花子", "様"), ("見本 一", "様")), cells=("7",)), dressed=True)
def test_nothing_overlaps_or_leaves_the_printable_area(paper, direction, addressee, dressed):
    job, stock = press_for(paper, direction, dressed), bundled_papers()[paper]
    if is_held(job.composer.compose(addressee)):
        assert addressee != NUMBERED
        return
    pdf = printed(job, [addressee])
    side = stock.orientations[direction]
    if stock.labels:
        printable = Box(*stock.labels.first, *side.size).grown(-2).within(Box(4, 4, 202, 289))
    else:
        printable = Box(0, 0, *size_of(pdf)).grown(-4)
    boxes = runs(pdf)
    assert all(printable.holds(box) for box in boxes)
    for one, other in combinations([*boxes, *side.keep_clear], 2):
        assert one in side.keep_clear or not one.grown(-0.05).overlaps(other.grown(-0.05))


@pytest.mark.parametrize(("paper", "direction"), [side for side in SIDES if not side[0].isdigit()])
def test_a_paper_has_room_for_all_its_parts_at_once(paper, direction, tmp_path):
    Image.new("L", (40, 20)).save(tmp_path / "logo.png")
    boxes = bundled_papers()[paper].orientations[direction].boxes
    extras = {
        part: value
        for part, value in (("logo", tmp_path / "logo.png"), ("postage", "kounou"))
        if part in boxes
    }
    extras |= CARD_EXTRAS | {"sender_company": "見本印刷株式会社", "marks": ("親展", "請求書在中")}
    job = press_of(paper=paper, direction=direction, barcode=True, **extras)
    page = texts(printed(job, [NUMBERED]))[0]
    assert all(words in page for words in ("見本印刷株式会社", "請求書在中", HARD.company, "000001"))


@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"numerals": "tens", "dash": "no", "allow_wrap": True, "min_size": 11},
        {"numerals": "arabic", "spell_floors": False, "font": "gothic", "short_title": 0, "paper": "naga4"},
        {"dash": "no", "spell_floors": False, "code_style": "line", "min_condense": 1, "short_title": 8},
    ],
)
def test_the_fast_path_draws_what_the_general_path_draws(direction, options, monkeypatch):
    design = Design(direction=direction, barcode=True, **options)
    fast, encode, taken = Composer(design), Codebook.encode, []
    monkeypatch.setattr(Codebook, "encode", lambda book, text: b"")
    general = Composer(design)

    def drawn(composer, addressee, encoding):
        monkeypatch.setattr(Codebook, "encode", encoding)
        piece = composer.compose(addressee)
        return text(piece.runs, piece.bars), piece.findings, piece.smallest

    def counted(book, text):
        taken.append(glyphs := encode(book, text))
        return glyphs

    @settings(max_examples=80)
    @given(
        addressees(WORDS)
        | addressees(
            ["架空", "ヶ丘", "タワー", "第2", "A棟", "203", "1F", "々", "三", "6", "-", "12階", "ー"]
        )
    )
    def compare(addressee):
        assert drawn(fast, addressee, counted) == drawn(general, addressee, lambda book, text: b"")

    compare()
    assert sum(map(bool, taken)) > 80


@settings(max_examples=300)
@given(
    st.builds(Addressee, *[st.text(max_size=12)] * 3, st.integers(0, 14), *[st.text(max_size=8)] * 5),
    st.booleans(),
)
def test_any_text_gives_a_piece_or_a_finding(addressee, vertical):
    job = press_for("hagaki", "vertical" if vertical else "horizontal", True)
    piece = job.composer.compose(replace(addressee, cells=(addressee.title,)))
    assert is_held(piece) or b"<0000" not in job.fragment(piece)


@pytest.mark.parametrize("field", ["line1", "line2", "company", "name"])
@pytest.mark.parametrize("text", ["あ", "1", "Aa ", "\u3099"])
def test_an_enormous_cell_is_held(field, text):
    piece = press_for("hagaki", "vertical", True).composer.compose(
        replace(to(cells=("7",)), **{field: text * 100_000})
    )
    assert [finding.code for finding in piece.findings] == ["line_too_long"]


@pytest.mark.parametrize("paper", ["hagaki", "28366", "window"])
def test_a_slip_has_its_words_and_none_of_the_fixed_parts(paper, tmp_path):
    press = press_of(paper=paper, numbered=True, barcode=True, sender_name="見本 花子")
    with (tmp_path / "slip.pdf").open("wb") as out:
        press.write(out, [Item(press.slip("15400", ["200通", "No. 1–200"]), 0)])
    pdf = (tmp_path / "slip.pdf").read_bytes()
    assert texts(pdf) == ["15400200通No.1–200"]
    assert ink(render(pdf)).height > 8


@pytest.mark.parametrize("font", ["mincho", "gothic"])
def test_each_piece_shows_its_own_number_and_mark(font):
    press, out = press_of(numbered=True, font=font), BytesIO()
    stamps = [(1, "154 ★"), (2, "154"), (987, "154"), (1234567, "154"), (8, "雑"), (9, "")]
    press.write(out, [Item(press.fragment(press.composer.compose(to())), *stamp) for stamp in stamps])
    expected = ["154★000001", "154000002", "154000987", "1541234567", "雑000008", "000009"]
    assert [text.partition("様")[2] for text in texts(out.getvalue())] == expected
    for page in (0, 3):
        assert ink(render(out.getvalue(), page=page), Box(0, 139, 100, 9)).right == pytest.approx(94, abs=0.5)


def test_free_text_takes_its_fields_from_the_row():
    press = press_of(direction="horizontal", text="{{会員}} {番号}\\n{区分}/{番号}")
    job = press.composer
    assert job.columns == ("番号", "区分")
    assert "{会員}A-1{0}(金)/A-1" in texts(printed(press, [to(cells=("A-1", "{0}(金)"))]))[0]
    assert [finding.code for finding in job.compose(to(cells=("長" * 400, "金"))).findings] == [
        "text_too_long"
    ]
    assert [finding.code for finding in job.compose(to(cells=("😀", "金"))).findings] == ["glyph_missing"]


@pytest.mark.parametrize(
    ("design", "code"),
    [
        ({"paper": "hagki"}, "paper_unknown"),
        ({"paper": "28362", "direction": "vertical"}, "paper_direction"),
        ({"paper": "28362", "code_style": "boxes"}, "paper_no_frame"),
        ({"paper": "nenga", "postage": "betsunou"}, "part_no_place"),
        ({"text": "{番号"}, "text_braces"),
        ({"text": "長" * 200}, "part_too_long"),
        ({"sender_name": "😀"}, "design_glyph_missing"),
        ({"sender_address": "長" * 200}, "part_too_long"),
        ({"sender_postal_code": "123"}, "sender_code_invalid"),
        ({"boxes": {"logo": "1,2,3"}}, "box_invalid"),
        ({"boxes": {"logos": "1,2,3,4"}}, "box_invalid"),
        ({"text": "a", "boxes": {"text": "1,100,20,10"}}, "part_outside"),
        ({"text": "a", "boxes": {"text": "40,10,20,10"}}, "parts_overlap"),
        ({"text": "a", "boxes": {"text": "36,24,58,112"}}, "recipient_no_room"),
        ({"postage": "kounou", "boxes": {"postage": "7,8,15,15"}}, "postage_too_small"),
    ],
)
def test_a_design_that_cannot_work_is_refused(design, code):
    with pytest.raises(UsageError) as refused:
        Composer(Design(**design))
    assert refused.value.code == code
    assert refused.value.message("ja") != refused.value.message("en")
