from itertools import groupby

import pytest

from pluto.layout.geometry import Box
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
