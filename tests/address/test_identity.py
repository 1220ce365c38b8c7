import pytest

from pluto.address import address_key, fold_name
from pluto.address.folding import PLACE_VARIANTS, place_key

TOWN = "東京都世田谷区若林"
GROUPS = [
    [f"{TOWN}1-2-3", f"{TOWN}１丁目２番３号", "世田谷区 大字若林 一丁目2ー3"],
    [f"{TOWN}12-3"],
    [f"{TOWN}1-23"],
    [f"{TOWN}1-2-3-101", f"{TOWN}1-2-3 101号室", f"{TOWN}1丁目2番3号　１０１"],
    [f"{TOWN}1-2-3-102"],
    [f"{TOWN}1-2-3-B1", f"{TOWN}1-2-3 ｂ１"],
    [f"{TOWN}1-2-3 髙﨑コーポ101", f"{TOWN}1-2-3高崎ｺｰﾎﾟ 101号室"],
    [f"{TOWN}1-2-3 高崎コーポ1 01"],
    [f"{TOWN}1-2-3 見本コーポ101"],
    [f"{TOWN}1-2-3 架空ビル二階", f"{TOWN}1-2-3 架空ビル2F"],
    [f"{TOWN}字東12", f"{TOWN}東12番地"],
    [f"{TOWN}字西12"],
    [f"{TOWN}1丁目北2-3"],
    ["架空県見本市1-2-3"],
    ["架空県別本市1-2-3"],
]


def test_spellings_share_a_key_and_destinations_do_not(analyzer):
    keys = [{address_key(analyzer.analyze(text)) for text in group} for group in GROUPS]
    assert [len(group) for group in keys] == [1] * len(GROUPS)
    assert len(set.union(*keys)) == len(GROUPS)


@pytest.mark.parametrize(
    "cells", [[TOWN, "1-2-3 架空荘1"], [f"{TOWN}1-2-3 架空荘", "1"], [f"{TOWN}1-2-3 架空荘1", ""]]
)
def test_a_kept_split_does_not_change_the_key(analyzer, keeper, cells):
    assert address_key(keeper.analyze_lines(cells)) == address_key(analyzer.analyze(f"{TOWN}1-2-3架空荘1"))


def test_names_fold():
    assert fold_name("髙﨑　𠮷郎") == fold_name("高崎\U000e0100 吉郎") == "高崎吉郎"
    assert fold_name("ｶｸｳｶﾞｽ ＡＢＣ") == fold_name("カクウガス abc")
    assert fold_name("齋藤") == fold_name("斎藤") != fold_name("佐藤")


def test_each_group_of_variants_gives_a_place_one_key():
    lines = [line for line in PLACE_VARIANTS.read_text("utf-8").splitlines() if not line.startswith("#")]
    groups = ["ケヶがカ力", *" ".join(lines).split()]
    assert [group for group in groups if len(set(map(place_key, group))) > 1] == []
