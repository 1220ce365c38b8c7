from itertools import pairwise

import pytest

from pluto.layout.geometry import Box
from tests.pdf.pages import RENDERERS, SENDER, characters, ink, pdf_of, render, system_font, texts, to

FROM_RIGHT = (55.7, 48.7, 41.7, 34.1, 27.3, 20.5, 13.7)
SENDER_LEFTS = (5.5, 9.5, 13.5, 18.5, 22.5, 26.5, 30.5)


def assert_centred(picture, boxes):
    for box in boxes:
        digit = ink(picture, box)
        assert digit.centre == pytest.approx(box.centre, abs=0.3)
        assert box.height * 0.45 < digit.height < box.height - 1


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(
    ("paper", "right"), [("hagaki", 100), ("oufuku", 100), ("naga3", 120), ("naga4", 90)]
)
def test_digits_are_centred_in_the_boxes(paper, right, renderer):
    pdf = pdf_of(to(postal_code="123-4567"), to(postal_code="890-1171"), paper=paper)
    for page in (0, 1):
        assert_centred(render(pdf, renderer, page), [Box(right - x, 12, 5.7, 8) for x in FROM_RIGHT])


def test_also_in_the_users_font():
    picture = render(pdf_of(to(), font_file=system_font("ipaexm.ttf")))
    assert_centred(picture, [Box(100 - x, 12, 5.7, 8) for x in FROM_RIGHT])


def test_the_page_and_each_frame_have_their_own_offset():
    offsets = {"offset_x": 1, "offset_y": -1, "code_offset_x": 0.7, "sender_code_offset_y": 2.5}
    moved, plain = pdf_of(to(), paper="nenga", **SENDER, **offsets), pdf_of(to(), paper="nenga", **SENDER)
    assert_centred(render(moved), [Box(101.7 - x, 11, 5.7, 8) for x in FROM_RIGHT])
    assert_centred(render(moved), [Box(x + 1, 124, 4, 6.5) for x in SENDER_LEFTS])
    assert dict(characters(moved))["架"] == pytest.approx(
        dict(characters(plain))["架"].moved(1, -1), abs=0.01
    )


def test_the_other_half_of_a_reply_card():
    picture = render(pdf_of(to(), paper="oufuku", half="right"))
    assert_centred(picture, [Box(200 - x, 12, 5.7, 8) for x in FROM_RIGHT])
    assert ink(picture, Box(0, 0, 104, 148)) is None


@pytest.mark.parametrize("paper", ["28369", "window", "you2", "kaku2"])
def test_without_boxes_it_is_a_first_line_that_machines_can_read(paper):
    pdf = pdf_of(
        to(company="架空商事", department="総務部", title="部長"),
        paper=paper,
        direction="horizontal",
        barcode=True,
    )
    assert texts(pdf)[0].startswith("１５４－００２３東京都")
    boxes = [box for _, box in characters(pdf)]
    assert 2.4 <= boxes[0].height <= 6
    assert all(after.left - before.right >= 0.6 for before, after in pairwise(boxes[:8]))
    assert boxes[8].top - boxes[0].bottom >= 2


def test_the_frame_can_be_printed_on_blank_stock():
    frame = ink(render(pdf_of(to(postal_code=""), code_style="drawn")), Box(30, 5, 68, 18))
    assert frame == pytest.approx((43.8, 11.5, 48.5, 9), abs=0.15)
