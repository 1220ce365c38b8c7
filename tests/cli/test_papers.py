import pytest
from click.testing import CliRunner

from pluto.cli.main import pluto
from pluto.layout.paper.stock import load_paper


@pytest.mark.parametrize(("lang", "word"), [("en", "Postcard"), ("ja", "縦書き")])
def test_papers_are_listed(lang, word):
    listing = CliRunner().invoke(pluto, ["papers", "--lang", lang]).stdout
    names = {line.split()[0] for line in listing.splitlines() if line}
    assert names >= {
        "hagaki",
        "nenga",
        "oufuku",
        "naga3",
        "naga4",
        "kaku2",
        "you2",
        "younaga3",
        "window",
        "28362",
    }
    assert word in listing
    assert "28919" in listing


def test_a_papers_file_can_be_copied(tmp_path):
    (tmp_path / "my.toml").write_bytes(CliRunner().invoke(pluto, ["papers", "長3"]).stdout_bytes)
    assert load_paper(str(tmp_path / "my.toml")) == load_paper("naga3")
    assert CliRunner().invoke(pluto, ["papers", "papyrus"]).exit_code == 2
