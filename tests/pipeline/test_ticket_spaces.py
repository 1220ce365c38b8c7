"""A ticket typed on a Japanese keyboard, or pasted from a web page."""

import pytest

from pluto.pipeline.ticket import read_toml


@pytest.mark.parametrize("line", ['\xa0paper\xa0=\xa0"naga3"', 'paper　＝　"naga3"', "paper＝naga3"])
def test_odd_spaces_and_equals_signs_are_forgiven(tmp_path, line):
    (tmp_path / "job.toml").write_text(line, "utf-8")
    assert read_toml(tmp_path / "job.toml") == {"paper": "naga3"}
