import re
from io import BytesIO

import pytest
from PIL import Image, ImageChops

from pluto.findings import Refusal
from pluto.pdf import reprint
from tests.pdf.pages import RENDERERS, SENDER, assert_clean, press_of, printed, render, texts, to

# The two files need different glyphs.
NAMES = [f"架空 {letter}" for letter in "アイウエオカキクケコサシスセソ𠮷チツテトナニヌネノハヒフヘホ"]


def job(folder, **design):
    press = press_of(barcode=True, numbered=True, **design)
    people = [to(name=name) for name in NAMES]
    (folder / "1.pdf").write_bytes(printed(press, people[:15]))
    (folder / "2.pdf").write_bytes(printed(press, people[15:], first=16, first_file=False))
    return press, people


def again(folder, first, second):
    out = BytesIO()
    reprint([(folder / "1.pdf", first), (folder / "2.pdf", second)], out)
    return out.getvalue()


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize(
    "design",
    [
        {"offset_x": 2, "rotate": 180, **SENDER},
        {"paper": "28362", "start_position": 5, "compress": True},
        {"n_up": 4, "back": "back.png"},
        {"back": "back.png"},
    ],
)
def test_a_reprint_looks_like_a_job_of_just_those_pieces(tmp_path, design, renderer):
    if "back" in design:
        Image.new("L", (100, 148), 90).save(tmp_path / "back.png")
        design = design | {"back": tmp_path / "back.png"}
    press, people = job(tmp_path, **design)
    pdf = again(tmp_path, range(13, 16), range(16, 19))
    assert_clean(pdf, tmp_path)
    expected = printed(press, people[12:18], first=13, first_file=False)
    assert sorted(re.findall("0000([0-9]{2})", " ".join(texts(pdf)))) == [str(n) for n in range(13, 19)]
    assert len(texts(pdf)) == len(texts(expected))
    for page in range(len(texts(pdf))):
        pictures = (render(each, renderer, page, dpi=50) for each in (pdf, expected))
        assert ImageChops.difference(*pictures).getextrema()[1] < 40


def test_a_file_that_is_not_the_jobs_is_refused(tmp_path):
    job(tmp_path)
    with pytest.raises(Refusal, match="no piece 16"):
        again(tmp_path, [16], [])
    for damaged in (b"", (tmp_path / "2.pdf").read_bytes().replace(b"PlutoPieces", b"OtherThings")):
        (tmp_path / "2.pdf").write_bytes(damaged)
        with pytest.raises(Refusal, match=r"2\.pdf is missing"):
            again(tmp_path, [1], [16])
