"""The size of the sender's type, and what shows in a window."""

import pytest

from pluto.findings import UsageError
from pluto.layout import Composer, Design
from pluto.layout.paper.stock import bundled_papers
from tests.pdf.pages import SENDER, boxes_of, pdf_of, texts, to

WHOLE = SENDER | {"sender_company": "見本印刷株式会社", "sender_contact": "TEL 03-0000-0000"}
SIDES = [(name, direction) for name, paper in bundled_papers().items() for direction in paper.orientations]


@pytest.mark.parametrize(("paper", "direction"), SIDES)
def test_a_whole_sender_stays_legible(paper, direction):
    composer = Composer(Design(paper=paper, direction=direction, sender_code_style="line", **WHOLE))
    (sender,) = (drawing for drawing in composer.fixed if drawing.role == "sender")
    assert min(pen.size for pen, _ in sender.runs) >= (5.99 if paper.isdigit() else 6.9)


def test_lines_that_are_joined_lose_nothing():
    text = texts(pdf_of(to(), paper="nenga", direction="horizontal", **WHOLE))[0]
    assert "東京都千代田区永田町1-2-3見本ビル5F見本印刷株式会社見本花子TEL03-0000-0000" in text


def test_a_sender_that_cannot_be_legible_is_refused():
    with pytest.raises(UsageError, match="sender"):
        Composer(Design(paper="nenga", direction="horizontal", sender_name="見本 花子\n" * 40))


@pytest.mark.parametrize("boxes", [{}, {"window": "20,62,90,45"}])
def test_the_running_number_shows_in_the_window_however_the_sheet_slides(boxes):
    design = {"paper": "window", "numbered": True, "boxes": boxes}
    shows = Composer(Design(**design)).places.window.grown(-10, -5)
    zeros = boxes_of(pdf_of(to(), **design), "0")
    assert len(zeros) >= 5
    assert all(map(shows.holds, zeros))
