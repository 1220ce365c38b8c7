import csv
import subprocess
from itertools import groupby, pairwise

import pytest

from pluto.findings import UsageError
from pluto.layout import Composer, Design
from pluto.layout.barcode import BARS, symbols
from pluto.layout.geometry import Box
from pluto.layout.paper.stock import bundled_papers
from tests.pdf.pages import HARD, RENDERERS, SENDER, characters, codes, ink, pdf_of, render, runs, size_of, to

SIDES = [(name, direction) for name, paper in bundled_papers().items() for direction in paper.orientations]
KINDS = {(True, True): "F", (True, False): "A", (False, True): "D", (False, False): "T"}


def bars_box(pdf):
    return runs(pdf)[-1]


def read_bars(picture, box, dpi):
    """The kind of each bar, and its left and right edge in millimetres."""
    scale = dpi / 25.4

    def dark(x, share):
        return picture.getpixel((x, round((box.top + box.height * share) * scale))) < 128

    columns = range(round((box.left - 1) * scale), round((box.right + 1) * scale))
    bars = [list(xs) for is_dark, xs in groupby(columns, lambda x: dark(x, 0.5)) if is_dark]
    kinds = "".join(KINDS[dark(xs[len(xs) // 2], 0.15), dark(xs[len(xs) // 2], 0.85)] for xs in bars)
    return kinds, [(xs[0] / scale, (xs[-1] + 1) / scale) for xs in bars]


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(
    "data", ["26300233-30-8-403", "10200825-3", "06009066-7LB106", "1008798", "9876543Z9-U"]
)
def test_rendered_bars_are_zints(program, renderer, data):
    dump = subprocess.run(
        [program("zint"), "-b", "JAPANPOST", "--dump", "-d", data], capture_output=True, text=True
    )
    upper, _, lower = (
        "".join(f"{int(digit, 16):04b}" for digit in row.replace(" ", "")) for row in dump.stdout.splitlines()
    )
    expected = "".join(KINDS[upper[x] == "1", lower[x] == "1"] for x in range(0, 133, 2))
    pdf = pdf_of(to(barcode=data), barcode=True)
    assert read_bars(render(pdf, renderer, dpi=300), bars_box(pdf), 300)[0] == expected


def test_the_published_examples(shared):
    with (shared / "data/addresses/barcodes.tsv").open(encoding="utf-8") as file:
        cases = [case for case in csv.DictReader(file, delimiter="\t") if set(case["bars"]) == set("FADT")]
    assert len(cases) >= 16
    for case in cases:
        assert "".join(BARS[symbol] for symbol in symbols(case["expected_data"]).decode()) == case["bars"]


def test_long_data_is_cut_even_inside_a_letter():
    assert symbols("1234567123456789012B3")[1:-2] == b"1234567123456789012a"


def test_data_that_cannot_be_encoded_prints_no_barcode():
    piece = Composer(Design(barcode=True)).compose(to(barcode="1540023１a"))
    assert (piece.bars, [finding.code for finding in piece.findings]) == (None, ["barcode_data_invalid"])
    assert codes(to(barcode=""), barcode=True) == []


@pytest.mark.parametrize(("paper", "direction"), SIDES)
def test_size_clear_space_and_place_on_every_paper(paper, direction):
    stock = bundled_papers()[paper]
    extras = {} if stock.labels else SENDER
    pdf = pdf_of(HARD, paper=paper, direction=direction, barcode=True, numbered=False, **extras)
    picture = render(pdf, dpi=400)
    box = ink(picture, bars_box(pdf).grown(0.3), 400)
    kinds, edges = read_bars(picture, box, 400)
    assert kinds == "".join(BARS[symbol] for symbol in symbols(HARD.barcode).decode())
    scale = box.height / 3.6
    assert 0.79 <= scale <= 1.16
    pitch = (edges[-1][0] - edges[0][0]) / 66
    width = sum(right - left for left, right in edges) / 67
    assert 0.95 <= pitch / scale <= 1.3
    assert 0.5 <= width / scale <= 0.7
    assert all(abs(after[0] - before[0] - pitch) < 0.1 for before, after in pairwise(edges))
    assert ink(picture, box.grown(1.9), 400) == pytest.approx(box, abs=0.01)
    if direction == "horizontal":
        assert 1.9 < box.top - dict(characters(pdf))["様"].bottom < 7
    if not stock.labels and paper != "window":
        width, height = size_of(pdf)
        assert Box(0, 0, width, height).grown(-9.9).holds(box)
        assert not box.overlaps(
            Box(0, 0, 35, 70) if paper == "oufuku" or width < height else Box(width - 70, 0, 70, 35)
        )


def test_behind_a_window_it_stays_clear_however_the_sheet_slides():
    pdf = pdf_of(HARD, paper="window", barcode=True, boxes={"window": "20,15,90,55"}, window_slide_y=8)
    assert Box(20, 15, 90, 55).grown(-11.9, -9.9).holds(ink(render(pdf)))


def test_a_tall_box_turns_it():
    pdf = pdf_of(to(), barcode=True, boxes={"barcode": "86,30,4,100"})
    assert ink(render(pdf), Box(84.5, 25, 10, 110)) == pytest.approx((86.2, 40.1, 3.6, 79.8), abs=0.2)


@pytest.mark.parametrize(
    ("design", "code"),
    [
        ({"paper": "window", "window_slide_x": 20}, "barcode_no_room"),
        ({"boxes": {"barcode": "10,134,45,4"}}, "barcode_no_room"),
        ({"boxes": {"barcode": "10,137,80,4"}}, "barcode_box_thin"),
        ({"boxes": {"barcode": "10,126,80,4"}}, "parts_overlap"),
    ],
)
def test_it_says_why_it_cannot_fit(design, code):
    with pytest.raises(UsageError) as refused:
        Composer(Design(barcode=True, **design))
    assert refused.value.code == code
