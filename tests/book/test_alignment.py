import pypdfium2
import pytest

from pluto.book.alignment import TARGET, offsets_from, write_test_sheet
from pluto.findings import Problem


def test_measuring_again_refines_the_offsets():
    first = offsets_from({}, ["２１．５", "19 mm"])

    assert first == {"offset_x": -1.5, "offset_y": 1}
    assert offsets_from(first, ["20", "20.5"], ["18", "20"]) == {
        "offset_x": -1.5, "offset_y": 0.5, "back_offset_x": 0.5, "back_offset_y": 1,
    }  # fmt: skip


@pytest.mark.parametrize("typed", ["", "2", "nan", "にじゅう"])
def test_what_is_no_likely_distance_is_refused(typed):
    with pytest.raises(Problem):
        offsets_from({}, ["20", typed])


def test_the_cross_lies_where_the_printers_offsets_put_it(sample, tmp_path):
    sample.printers.save("事務所", {"offset_x": -1.5, "offset_y": 1})
    sample.settings.set("printer", "事務所")
    write_test_sheet(sample, tmp_path / "test.pdf", "ja")
    with pypdfium2.PdfDocument(tmp_path / "test.pdf") as document:
        page = document[0].render(scale=254 / 72, grayscale=True).to_pil().copy()  # ten pixels a mm

    left = min(range(100, 300), key=lambda x: page.getpixel((x, 120)))
    top = min(range(100, 300), key=lambda y: page.getpixel((100, y)))
    assert (left / 10, top / 10) == pytest.approx((TARGET - 1.5, TARGET + 1), abs=0.15)
