from itertools import groupby

import pytest

from pluto.findings import UsageError
from pluto.layout import Composer, Design
from pluto.layout.geometry import Box
from pluto.layout.paper.stock import bundled_papers
from tests.pdf.pages import SENDER, characters, ink, pdf_of, render, texts, to

STAMP_AREA = Box(0, 0, 35, 70)


@pytest.mark.parametrize("shape", ["circle", "square"])
@pytest.mark.parametrize(
    ("postage", "words", "rules"), [("betsunou", "料金別納", 1), ("料金後納", "料金後納", 3)]
)
def test_the_postage_mark(postage, words, rules, shape):
    pdf = pdf_of(to(), postage=postage, postage_office="銀座局", postage_rules=rules, postage_shape=shape)
    assert f"銀座局{words}郵便" in texts(pdf)[0]
    picture = render(pdf)
    mark = ink(picture, STAMP_AREA)
    assert 20 <= mark.width == pytest.approx(mark.height, abs=0.15)
    assert mark.width <= 30
    assert (ink(picture, Box(mark.left, mark.top, 2, 2)) is None) == (shape == "circle")
    column = [picture.getpixel((round(mark.left * 10) + 15, y)) < 170 for y in range(700)]
    assert sum(dark for dark, _ in groupby(column)) == rules + 2


def test_boxed_words_are_at_the_left_when_vertical_and_the_lower_right_when_horizontal():
    def place(direction):
        pdf = pdf_of(to(), paper="naga3", direction=direction, marks=("親展", "請求書在中"))
        assert "親展請求書在中" in texts(pdf)[0]
        word = dict(characters(pdf))["親"]
        assert ink(render(pdf), word.grown(3.5)).width > word.width + 2  # its frame
        return word

    assert place("vertical").right < 40
    assert place("horizontal").top > 150


@pytest.mark.parametrize(
    ("design", "expected"),
    [
        ({}, ["1000014", "東京都千代田区永田町一︱二︱三", "見本ビル五階", "見本花子"]),
        ({"paper": "naga3"}, ["〒100-0014", "東京都千代田区永田町一︱二︱三", "見本ビル五階", "見本花子"]),
        ({"paper": "28362"}, ["〒100-0014東京都千代田区永田町1-2-3見本ビル5F見本花子"]),
    ],
)
def test_the_sender(design, expected):
    text = texts(pdf_of(to(), **SENDER, **design))[0]
    assert [line for line in expected if line in text] == expected


@pytest.mark.parametrize("lot", ["1-2-3", "1丁目2番3号"])
def test_the_senders_building_has_its_own_line_with_or_without_a_space(lot):
    spaced, solid = (pdf_of(to(), sender_address=f"豊島区東池袋{lot}{gap}架空タワー60") for gap in (" ", ""))
    assert solid == spaced
    assert "架空タワー60" in texts(solid)[0]


def test_a_vertical_sender_ends_level_and_stands_centred_over_its_code():
    pdf = pdf_of(
        to(name="甲 乙"), **SENDER | {"sender_address": "東京都千代田区見本永田町架空台1-2-8 東ビル5F"}
    )
    found = dict(characters(pdf))
    assert found["階"].bottom == pytest.approx(found["子"].bottom, abs=0.4)
    assert found["八"].bottom == pytest.approx(found["子"].bottom, abs=0.4)
    address, building = [
        box.width for character, box in characters(pdf) if character == "東" and box.left < 35
    ]
    assert building <= address + 0.01
    assert ink(render(pdf), Box(0, 60, 35, 61)).centre[0] == pytest.approx(20, abs=1)


@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
def test_the_lottery_strip_and_the_stamp_stay_clear(direction):
    picture = render(pdf_of(to(), paper="nenga", direction=direction, barcode=True, numbered=True, **SENDER))
    assert [ink(picture, box) for box in (Box(0, 130, 100, 18), Box(35, 122, 65, 26), Box(6, 7, 24, 50))] == [
        None
    ] * 3


def places(**design):
    piece = Composer(Design(**design)).compose(to())
    assert piece.findings == ()
    return {role: place.box for role, place in piece.placements().items()}


@pytest.mark.parametrize("word", ["郵便区内特別", "ゆうメール"])
@pytest.mark.parametrize("paper", ["naga3", "you2", "kaku2"])
def test_the_service_stands_under_the_postage_mark_and_the_logo_gives_way(paper, word):
    design = {"paper": paper, "postage": "kounou", "marks": (word, "転送不要"), "barcode": True, **SENDER}
    found = places(**design, logo="logo.png")
    assert 0 < found["service"].top - found["postage"].bottom < 2
    assert found["service"].centre[0] == pytest.approx(found["postage"].centre[0])
    letters = dict(characters(pdf_of(to(), **design)))
    assert found["service"].holds(letters[word[3]])
    assert found["marks"].holds(letters["転"])


@pytest.mark.parametrize("name", [name for name in bundled_papers() if name != "window"])
def test_confidential_is_left_of_a_vertical_address_and_under_a_horizontal_one(name):
    for direction in bundled_papers()[name].orientations:
        found = places(paper=name, direction=direction, marks=("親展",), numbered=True)
        if direction == "vertical":
            assert found["marks"].right < found["name"].left
        else:
            assert found["marks"].top > found["name"].bottom


def test_a_cards_heading_is_at_the_centre_of_its_top_and_only_a_card_has_one(tmp_path):
    heading = ink(render(pdf_of(to(), marks=("郵便はがき",))), Box(0, 0, 100, 11))
    assert heading.centre[0] == pytest.approx(50, abs=0.4)
    front, back = texts(pdf_of(to(), paper="oufuku", marks=("郵便はがき",), reply=True, **SENDER))
    assert "郵便往復はがき（往信）" in front
    assert "郵便往復はがき（返信）" in back
    wide = tmp_path / "wide.toml"
    wide.write_text(
        'format = 1\ntitle = {}\ndirection = "horizontal"\n[horizontal]\nsize = [148, 100]\n'
        "type = { address = 12, company = 12, name = 20, floor = 8 }\nboxes.recipient = [10, 30, 110, 60]"
    )
    upright = places(paper=str(wide), marks=("郵便はがき",))["heading"]
    assert (upright.centre[1], upright.left > 135) == (50, True)
    for paper in ("naga3", "28362"):
        with pytest.raises(UsageError, match="must not say"):
            places(paper=paper, marks=("郵便はがき",))


@pytest.mark.parametrize("paper", ["hagaki", "you2", "28362"])
def test_the_sender_is_named_as_the_return_address_unless_there_is_another(paper):
    for word in ("還付先", "ゆうメール"):
        assert "差出人・還付先" in texts(pdf_of(to(), paper=paper, marks=(word,), **SENDER))[0]
    text = texts(pdf_of(to(), paper=paper, return_to="架空市 発送センター", **SENDER))[0]
    assert "差出人" in text
    assert "還付先架空市発送センター" in text
