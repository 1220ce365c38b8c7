import pytest
from click.testing import CliRunner

from pluto.cli.main import pluto
from pluto.layout.geometry import Box
from pluto.layout.paper.stock import bundled_papers
from tests.pdf.pages import assert_clean, ink, render, size_of, texts


def calibrate(out, *words):
    return CliRunner().invoke(pluto, ["calibrate", "-o", str(out), "--lang", "en", *words])


def test_rulers_and_frames_follow_the_ticket_and_the_flags(tmp_path):
    (tmp_path / "job.toml").write_text('paper = "nenga"\noffset_x = 1\ncode_offset_y = 5\npresort = true\n')
    assert (
        calibrate(
            tmp_path / "a.pdf", "--ticket", str(tmp_path / "job.toml"), "--code-offset-y", "2"
        ).exit_code
        == 0
    )
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert_clean(pdf, tmp_path)
    picture = render(pdf)
    for at in (20, 50, 90):
        assert ink(picture, Box(at - 2, 6.9, 6, 0.4)).centre[0] == pytest.approx(at + 1, abs=0.1)
    assert ink(picture, Box(40, 11, 11.5, 12)) == pytest.approx((45.2, 13.9, 5.9, 8.2), abs=0.15)
    assert "code_offset_y=2" in texts(pdf)[0]


@pytest.mark.parametrize("paper", bundled_papers())
def test_every_paper_has_a_sheet(tmp_path, paper):
    assert calibrate(tmp_path / "folder", "--paper", paper).exit_code == 0
    pdf, stock = (tmp_path / "folder/calibrate.pdf").read_bytes(), bundled_papers()[paper]
    assert size_of(pdf) == (stock.labels.sheet if stock.labels else stock.orientations[stock.direction].size)
    assert "100%" in texts(pdf)[0]


def test_a_place_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    done = calibrate(tmp_path / "file/a.pdf")
    assert (done.exit_code, "cannot be written" in done.stderr) == (2, True)
