import io
import json

import pytest
from PIL import Image

from pluto.findings import Problem
from tests.book.conftest import standing


def plant(book, keys):
    """As a book from someone else could have it."""
    book.database.run("UPDATE designs SET keys = ?", json.dumps(keys))


@pytest.mark.parametrize(
    "keys",
    [
        {"logo": "/elsewhere/a.png"}, {"logo": "../a.png"}, {"font_file": "C:\\a.ttf"}, {"paper": "../mine.toml"},
        {"fallback_fonts": ["absent.ttf"]}, {"back": "../{氏名}.png"},
        {"element": [{"box": [1, 1, 9, 9], "image": "../a.png"}]},
        {"element": [{"box": [1, 1, 9, 9], "text": "a", "font": "../a.ttf"}]},
    ],
)  # fmt: skip
def test_a_design_can_name_only_the_books_own_files(sample, keys):
    plant(sample, keys)

    with pytest.raises(Problem, match="holds no file"):
        sample.tickets.engine(sample.tickets.for_job())
    assert standing(sample, 1) == "printed"
    assert sample.checks.tools().fault.code == "book_file_missing"


def test_keys_that_are_not_the_books_are_passed_over(sample):
    plant(sample, {"paper": "naga3", "extender_model": "a.toml", "workers": 200})
    sample.settings.set("options", {"corrections": "a.xlsx", "presort": True})

    assert sample.tickets.for_job().keys() - {"column", "adjust_column", "as_written_column"} == {
        "paper",
        "presort",
    }


def test_a_picture_is_laid_out_under_a_safe_name(sample):
    picture = io.BytesIO()
    Image.new("L", (8, 8)).save(picture, "PNG")
    name = sample.files.add("..\\..\\ロゴ?.png", picture.getvalue())
    sample.database.run("INSERT INTO files SELECT '../out.png', digest FROM files")

    assert sample.files.names() == [name] == ["ロゴ_.png"]
    assert sample.files.add(name, b"other") != name
    assert (
        sample.tickets.engine(sample.tickets.for_card({"logo": name})).ticket.logo.read_bytes()
        == picture.getvalue()
    )
    with pytest.raises(Problem, match="not a kind of file"):
        sample.files.add("run.exe", b"MZ")


def test_an_adjustment_rests_while_the_design_has_another_paper(sample):
    sample.designs.adjust(1, 2, nudge := {"name": {"x": 9}})
    for changes, wanted in (({"paper": "naga3"}, {}), ({"paper": "nenga"}, {2: nudge})):
        sample.designs.update(1, changes)
        assert sample.designs.adjustments(1) == wanted


def test_a_picture_replaces_one_whose_name_differs_in_case(sample):
    sample.files.add("A001.JPG", b"old")

    assert sample.files.add("a001.jpg", b"new", replace=True) == "A001.JPG"
    assert sample.files.read("A001.JPG") == b"new"
