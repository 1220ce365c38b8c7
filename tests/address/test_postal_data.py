import pytest

from pluto.address import lookup, postal_status, update_postal_data
from pluto.findings import Refusal


@pytest.mark.parametrize("code", ["1540023", "154-0023", "〒１５４－００２３"])
def test_a_code_is_looked_up_however_it_is_written(code):
    assert [place[:4] for place in lookup(code)] == [("154-0023", "東京都", "世田谷区", "若林")]


def test_a_code_may_mean_several_places_or_none():
    assert {place.prefecture for place in lookup("498-0000")} == {"愛知県", "三重県"}
    assert lookup("000-0000") == lookup("") == lookup("若林") == []


def test_a_bad_file_is_refused_in_japanese_and_changes_nothing(tmp_path):
    before = postal_status()
    (tmp_path / "list.csv").write_text("氏名,住所\n", "utf-8")
    with pytest.raises(Refusal) as refusal:
        update_postal_data([tmp_path / "list.csv"])
    assert "list.csv の 1 行目" in refusal.value.message("ja")
    assert postal_status() == before
