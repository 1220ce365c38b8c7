import pytest

from pluto.findings import UsageError
from pluto.layout.paper.stock import load_paper, paper_file
from tests.pdf.pages import boxes_of, pdf_of, size_of, to


@pytest.mark.parametrize(
    ("paper", "size"),
    {
        "hagaki": (100, 148),
        "nenga": (100, 148),
        "oufuku": (200, 148),
        "naga3": (120, 235),
        "naga4": (90, 205),
        "kaku2": (240, 332),
        "you2": (162, 114),
        "younaga3": (235, 120),
        "window": (210, 297),
        "28171": (210, 297),
    }.items(),
)
def test_page_sizes(paper, size):
    assert size_of(pdf_of(to(), paper=paper)) == size


@pytest.mark.parametrize(("alias", "name"), [("長3", "naga3"), ("NAGA3", "naga3"), ("A-one 28919", "28362")])
def test_other_names(alias, name):
    assert load_paper(alias) == load_paper(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_an_edited_copy_however_it_is_saved(tmp_path, encoding):
    text = paper_file("hagaki").read_text("utf-8").replace("name_at = 50", "name_at = 60")
    (tmp_path / "my.toml").write_text(text, encoding, newline="\r\n")
    assert boxes_of(pdf_of(to(), paper=str(tmp_path / "my.toml")), "架")[0].centre[0] == pytest.approx(
        60, abs=0.3
    )


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("name_at", "name_on", "name_on"),
        ("size = [100, 148]", "size = [100, -1]", "size"),
        ("format = 1", "format = 2", "format"),
        ("format = 1", "format =", "line 2"),
        ("logo =", "logos =", "logos"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, word):
    (tmp_path / "my.toml").write_text(paper_file("hagaki").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UsageError, match=word):
        load_paper(str(tmp_path / "my.toml"))


@pytest.mark.parametrize(
    ("name", "word"), [("naga", "naga"), ("../papers/hagaki", "no paper"), ("no.toml", "missing")]
)
def test_an_unknown_paper(name, word):
    with pytest.raises(UsageError, match=word):
        load_paper(name)


@pytest.mark.parametrize(("typed", "name"), [("ｈａｇａｋｉ", "hagaki"), ("Ａ－ｏｎｅ　２８３６２", "28362")])
def test_a_name_typed_with_the_ime_on(typed, name):
    assert load_paper(typed) == load_paper(name)
