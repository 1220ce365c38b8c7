"""A ticket typed on a Japanese keyboard, or pasted from a web page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.findings import UsageError
from pluto.pipeline.toml_file import read_toml


@pytest.mark.parametrize("line", ['\xa0paper\xa0=\xa0"naga3"', 'paper　＝　"naga3"', "paper＝naga3"])
def test_odd_spaces_and_equals_signs_are_forgiven(tmp_path, line):
    (tmp_path / "job.toml").write_text(line, "utf-8")
    assert read_toml(tmp_path / "job.toml") == {"paper": "naga3"}


@given(
    st.lists(st.sampled_from(["Rank = Silver", "　a＝b ", "", "# '", "x = True", "\u2028", "it's", '"q" '])),
    st.sampled_from(['"""', "'''"]),
    st.sampled_from(['paper = "hagaki"', "paper = hagaki # it's", "　paper　＝　hagaki"]),
)
def test_a_long_string_is_read_as_it_stands_beside_any_slip(tmp_path_factory, lines, quotes, paper):
    text = "".join(f"{line}\n" for line in lines)
    file = tmp_path_factory.getbasetemp() / "long.toml"
    file.write_text(f"name = \"'''\"\n{paper}\ntext = {quotes}\n{text}{quotes}\nback{paper.strip()}", "utf-8")
    assert read_toml(file) == {"name": "'''", "paper": "hagaki", "text": text, "backpaper": "hagaki"}


@pytest.mark.parametrize(
    "lines",
    [
        'when = { 会員区分 = "金, 銀 = 銅", 都道府県（漢字） = "東京都" }',
        'when = {　会員区分＝"金, 銀 = 銅",都道府県（漢字）　=　"東京都" } # 区分 = 金',
        '[when]\n会員区分 = "金, 銀 = 銅"\n都道府県（漢字） = "東京都"',
        'when.会員区分 = "金, 銀 = 銅"\nwhen."都道府県（漢字）" = "東京都"',
    ],
)
def test_a_japanese_key_needs_no_quotes(tmp_path, lines):
    (tmp_path / "job.toml").write_text(lines, "utf-8")
    assert read_toml(tmp_path / "job.toml") == {
        "when": {"会員区分": "金, 銀 = 銅", "都道府県（漢字）": "東京都"}
    }


def test_a_number_too_long_to_read_is_a_slip_of_syntax(tmp_path):
    (tmp_path / "job.toml").write_text(f"n_up = {'9' * 5000}")
    with pytest.raises(UsageError) as caught:
        read_toml(tmp_path / "job.toml")
    assert caught.value.code == "ticket_syntax"
