"""Codes are read back from the rendered page by zbar, which shares no code with their encoder."""

import subprocess

import pytest
from PIL import Image

from pluto.findings import UsageError
from pluto.layout.geometry import Box
from tests.pdf.pages import RENDERERS, assert_clean, codes, ink, pdf_of, render, to

WIDE, TALL, SQUARE = [10, 20, 70, 10], [10, 20, 10, 70], [10, 20, 20, 20]


def on_the_back(**element):
    return {"element": [{"side": "back", **element}]}


@pytest.fixture
def scan(program, tmp_path):
    def read(pdf, renderer="pdfium"):
        render(pdf, renderer, page=1, dpi=300).save(tmp_path / "page.png")
        done = subprocess.run(
            [program("zbarimg"), "-q", "--nodbus", tmp_path / "page.png"], capture_output=True
        )
        return done.stdout.decode().strip()

    return read


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(
    ("element", "cell", "expected"),
    [
        ({"qr": "https://example.com/r/{id}", "box": SQUARE}, "A-1", "QR-Code:https://example.com/r/A-1"),
        ({"code39": "{id}", "box": WIDE}, "ＡＢ-123", "CODE-39:AB-123"),
        ({"code128": "No.{id}", "box": WIDE}, "a0012345", "CODE-128:No.a0012345"),
        ({"code128": "{id}", "box": TALL}, "a0012345", "CODE-128:a0012345"),
        ({"nw7": "{id}", "box": WIDE}, "0012345", "Codabar:A0012345A"),
        ({"nw7": "{id}", "box": TALL, "color": "#003366"}, "b0012345c", "Codabar:B0012345C"),
    ],
)
def test_a_code_reads_back(scan, tmp_path, renderer, element, cell, expected):
    pdf = pdf_of(to(cells=(cell,)), **on_the_back(**element))
    assert scan(pdf, renderer) == expected
    assert b"/Image" not in pdf
    assert_clean(pdf, tmp_path)


@pytest.mark.parametrize(
    ("content", "cell", "expected"),
    [
        ("https://example.com/?n={id}&a=1", "a&b=/#架", "https://example.com/?n=a%26b%3D%2F%23%E6%9E%B6&a=1"),
        ("{id}", "https://example.com/a?b=c&d", "https://example.com/a?b=c&d"),
        ("mailto:{id}", "a@example.com?cc=b", "mailto:a@example.com%3Fcc%3Db"),
        ("ID {id}", "a/b", "ID a/b"),
        ("https://example.com/{id}/{id}", "a b#", "https://example.com/a%20b%23/a%20b%23"),
    ],
)
def test_a_cell_is_escaped_only_inside_a_url(scan, content, cell, expected):
    assert (
        scan(pdf_of(to(cells=(cell,)), **on_the_back(qr=content, box=[10, 20, 30, 30])))
        == f"QR-Code:{expected}"
    )


def test_the_quiet_zone_is_inside_the_box_and_hides_what_lies_under_it(scan, tmp_path):
    Image.new("L", (1000, 1480), 60).save(tmp_path / "dark.png")
    pdf = pdf_of(to(), back=tmp_path / "dark.png", **on_the_back(qr="12345", box=[10, 20, 29, 29]))
    assert ink(render(pdf, page=1), Box(10.2, 20.2, 28.6, 28.6)) == pytest.approx((14, 24, 21, 21), abs=0.15)
    assert scan(pdf) == "QR-Code:12345"


@pytest.mark.parametrize(
    ("element", "cell", "code"),
    [
        ({"code39": "{id}"}, "abc", "code_content_invalid"),
        ({"nw7": "{id}"}, "12X", "code_content_invalid"),
        ({"code128": "{id}"}, "架空", "code_content_invalid"),
        ({"code128": "{id}"}, "x" * 40, "code_too_small"),
        ({"qr": "{id}"}, "x" * 300, "code_too_small"),
        ({"qr": "{id}"}, "x" * 30_000, "code_content_invalid"),
        ({"qr": "https://example.com/{id}"}, "", "field_needed"),
    ],
)
def test_a_code_that_would_not_scan_holds_its_row(element, cell, code):
    assert codes(to(cells=(cell,)), **on_the_back(box=WIDE, **element)) == [code]


def test_a_fixed_code_that_cannot_work_stops_the_job():
    with pytest.raises(UsageError, match=r"element 1.*Code 39 takes capitals"):
        codes(to(), **on_the_back(box=WIDE, code39="abc"))
