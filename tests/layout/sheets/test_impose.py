import pytest

from pluto.findings import UsageError
from pluto.layout import Composer, Design
from pluto.layout.geometry import Box
from tests.pdf.pages import characters, ink, pdf_of, press_of, printed, render, size_of, texts, to

LETTERS = "アイウエオカキクケコサシスセソタチツテト"
PEOPLE = [to(name=f"架空 {letter}") for letter in LETTERS]


def places(pdf):
    """The page and the box of each person's letter."""
    pages = range(len(texts(pdf)))
    return {
        letter: (page + 1, box)
        for page in pages
        for letter, box in characters(pdf, page)
        if letter in LETTERS
    }


def test_labels_fill_rows_from_the_start_position_of_the_first_file_only():
    press = press_of(paper="28183", start_position=10)
    for first_file, skipped in ((True, 9), (False, 0)):
        found = places(printed(press, PEOPLE, first_file=first_file))
        assert [found[letter][0] for letter in LETTERS] == list(press.pages(len(LETTERS), first_file))
        for index, letter in enumerate(LETTERS, skipped):
            row, column = divmod(index % 12, 2)
            assert found[letter][0] == index // 12 + 1
            assert Box(19.3 + 87.6 * column, 21.5 + 42.3 * row, 83.8, 42.3).holds(found[letter][1])
    assert (press.capacity(2, True), press.capacity(2, False)) == (15, 24)


def test_cut_and_stack_restores_the_order():
    pdf = pdf_of(*PEOPLE[:10], n_up=4)
    found = places(pdf)
    middle = [side / 2 for side in size_of(pdf)]
    piles = sorted(
        found, key=lambda at: (found[at][1].top > middle[1], found[at][1].left > middle[0], found[at][0])
    )
    assert "".join(piles) == LETTERS[:10]
    assert [found[letter][0] for letter in LETTERS[:10]] == list(press_of(n_up=4).pages(10, True))


def test_crop_marks_are_in_line_with_the_cuts_and_outside_the_pieces():
    picture = render(pdf_of(to(), n_up=4, press_sheet="b4"))
    left, top = (257 - 200) / 2, (364 - 296) / 2
    for x in (left, left + 100, left + 200):
        assert ink(picture, Box(x - 2, 0, 4, top + 3)) == pytest.approx((x, top - 8, 0.1, 5), abs=0.15)
    for y in (top, top + 148, top + 296):
        assert ink(picture, Box(0, y - 2, left + 3, 4)) == pytest.approx((left - 8, y, 5, 0.1), abs=0.15)
    assert ink(render(pdf_of(to(), n_up=4, press_sheet="b4", crop_marks=False)), Box(0, 0, 257, top)) is None


@pytest.mark.parametrize(
    ("design", "size"),
    [({"n_up": 2}, (297, 210)), ({"n_up": 4, "press_sheet": "A4"}, (210, 297)), ({"n_up": 8}, (450, 320))],
)
def test_the_sheet(design, size):
    assert size_of(pdf_of(to(), **design)) == size


@pytest.mark.parametrize(
    ("design", "code"),
    [
        ({"n_up": 6, "press_sheet": "a4"}, "sheet_too_small"),
        ({"n_up": 2, "press_sheet": "huge"}, "sheet_unknown"),
        ({"paper": "28362", "n_up": 2}, "labels_imposed"),
        ({"paper": "28362", "start_position": 13}, "start_position_invalid"),
        ({"start_position": 2}, "start_position_invalid"),
    ],
)
def test_refusals(design, code):
    with pytest.raises(UsageError) as refused:
        Composer(Design(**design))
    assert refused.value.code == code
