from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.layout import Design
from pluto.layout.text.lettering import Lettering
from pluto.layout.text.spelling import NEEDS_CONTEXT, Speller

VERTICAL, HORIZONTAL = Speller(Design(), vertical=True), Speller(Design(), vertical=False)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "一〇丁目二一︱一二︱八一〇"),
        ({"numerals": "tens"}, "十丁目二十一︱十二︱八一〇"),
        ({"numerals": "arabic"}, "10丁目21︱12︱８１０"),
        ({"dash": "no"}, "一〇丁目二一の一二の八一〇"),
    ],
)
def test_numeral_styles(settings, expected):
    assert Speller(Design(**settings), vertical=True).spell("10丁目２１-12－810", "lot") == expected


@pytest.mark.parametrize("dash", "-‐‑‒–—―−－ーｰ⁻₋")
def test_every_dash_between_numbers(dash):
    assert VERTICAL.spell(f"9{dash}1", "lot") == "九︱一"
    assert HORIZONTAL.spell(f"９{dash}１", "lot") == "9-1"
    assert VERTICAL.spell(f"コーポA{dash}101", "building") == "コーポＡ︱一〇一"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("架空ビル1F", "架空ビル一階"),
        ("架空ビルＢ１Ｆ", "架空ビル地下一階"),
        ("架空ビル B2階", "架空ビル 地下二階"),
        ("架空ビル2F201", "架空ビル二階二〇一"),
        ("CLUB1F", "ＣＬＵＢ一階"),
        ("第2ビル305号室", "第二ビル三〇五号室"),
        ("架空ビル5・6F", "架空ビル五・六階"),
        ("架空ビル3～5階", "架空ビル三～五階"),
        ("架空荘106E号室", "架空荘一〇六Ｅ号室"),
        ("架空109 5F", "架空１０９ 五階"),
        ("サンシャイン60", "サンシャイン60"),
        ("架空Act2", "架空Act２"),
        ("架空ハイツ 15", "架空ハイツ 一五"),
        ("架空荘A棟12", "架空荘Ａ棟12"),
        ("架空タワー12階 1123号室", "架空タワー十二階 １１２３号室"),
        ("架空ビル10F", "架空ビル十階"),
        ("架空ビル21・22階", "架空ビル二十一・二十二階"),
        ("架空ハイツ2-311", "架空ハイツ２︱３１１"),
        ("架空ハイツ1203", "架空ハイツ１２０３"),
        ("架空ハイツ1030", "架空ハイツ一〇三〇"),
        ("架空第12ビル", "架空第十二ビル"),
        ("コーポ第一112", "コーポ第一１１２"),
        ("架空団地14-101", "架空団地一四︱一〇一"),
        ("ホテル1-2-3架空7階", "ホテル１︱２︱３架空七階"),
        ("362-2 363-1", "三六二︱二　三六三︱一"),
        ("コーポ第一101", "コーポ第一　一〇一"),
        ("架空第6 104号", "架空第六　一〇四号"),
        ("第2三井ビル", "第二　三井ビル"),
        ("T.R.架空", "T.R.架空"),
        ("21世紀ハイツ101", "21世紀ハイツ一〇一"),
        ("ｺｰﾎﾟ架空(A棟)", "コーポ架空（Ａ棟）"),
        ("コ－ポ架空", "コーポ架空"),
        ("NTTビル", "ＮＴＴビル"),
        ("Ｇｒａｎｄ　Hills 架空", "Grand Hills 架空"),
        ("TOWER架空", "TOWER架空"),
    ],
)
def test_vertical_buildings(text, expected):
    assert VERTICAL.spell(text, "building") == expected


@pytest.mark.parametrize(
    ("place", "lot", "vertical", "horizontal"),
    [
        ("十余三", "12", "十余三　一二", "十余三12"),
        ("架空町ニ", "29-1", "架空町ニ　二九︱一", "架空町ニ29-1"),
        ("架空町", "ニ29", "架空町ニ　二九", "架空町ニ29"),
        ("一番町", "2番地ー1", "一番町二番地︱一", "一番町2番地-1"),
    ],
)
def test_a_lot_does_not_run_into_a_numeral_of_its_place(place, lot, vertical, horizontal):
    assert (VERTICAL.address(place, lot), HORIZONTAL.address(place, lot)) == (vertical, horizontal)


@pytest.mark.parametrize(
    ("lot", "digits", "tens"),
    [
        ("1-2-3", "一︱二︱三", "一︱二︱三"),
        ("1-2-3-1123", "一︱二︱三︱１１２３", "一︱二︱三︱１１２３"),
        ("1-2-3-12", "一︱二︱三︱12", "一︱二︱三︱十二"),
        ("1丁目2番3-212号", "一丁目二番三︱２１２号", "一丁目二番三︱２１２号"),
        ("一丁目2番3-212号", "一丁目二番三︱２１２号", "一丁目二番三︱２１２号"),
        ("5-112号室", "五︱１１２号室", "五︱１１２号室"),
        ("1-2-3-105", "一︱二︱三︱一〇五", "一︱二︱三︱一〇五"),
        ("1123-21", "一一二三︱二一", "一一二三︱二十一"),
    ],
)
def test_only_the_room_of_a_lot_turns_arabic(lot, digits, tens):
    for numerals, expected in (("digits", digits), ("tens", tens)):
        assert Speller(Design(numerals=numerals), vertical=True).spell(lot, "lot") == expected


def test_floors_can_be_left():
    assert Speller(Design(spell_floors=False), vertical=True).spell("ビル1F", "building") == "ビル一Ｆ"


@pytest.mark.parametrize(
    ("text", "vertical", "horizontal"),
    [
        ("一番町", "一番町", "一番町"),
        ("スタジオ21", "スタジオ21", "スタジオ21"),
        ("第１営業部", "第１営業部", "第１営業部"),
        ("\ufa19田 \ufa10本", "\ufa19田 \ufa10本", "\ufa19田 \ufa10本"),
        ("か\u3099く\u200b\t太郎\u3000", "がく 太郎", "がく 太郎"),
    ],
)
def test_names_keep_their_numerals_and_kanji(text, vertical, horizontal):
    assert (VERTICAL.spell(text), HORIZONTAL.spell(text)) == (vertical, horizontal)


@settings(max_examples=1500)
@given(
    st.text("12０二第号階棟番のFBＡxーｰ-－ ビル(方", min_size=1, max_size=6),
    st.sampled_from([VERTICAL, HORIZONTAL, Speller(Design(dash="no"), vertical=True)]),
    st.sampled_from(["name", "lot", "building"]),
)
def test_spelling_by_characters_agrees_with_spelling_in_context(text, speller, kind):
    alone = [speller.alone(character, kind) for character in text]
    if all(alone) and not (kind == "building" and NEEDS_CONTEXT.search(text)):
        assert "".join(alone) == speller.spell(text, kind)


@cache
def scribe_for(vertical, numerals):
    return Lettering(Design(numerals=numerals)).main.scribe(vertical)


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(["二丁目", "1", "２", "12", "-", "3-", "番", "号", "室", "階"]), max_size=9),
    st.lists(st.sampled_from(["第", "三", "ー", " ", "1", "１２", "0", "階", "Ｆ", "号", "室"]), max_size=5),
    st.booleans(),
    st.sampled_from(["digits", "tens"]),
)
def test_the_fast_paths_spell_floors_and_rooms_alike(lot, building, vertical, numerals):
    scribe, lot, building = scribe_for(vertical, numerals), "".join(lot), "".join(building)
    for fast, general in (
        (scribe.address("町" + lot, 1), scribe.setter.line(scribe.speller.address("町", lot))),
        *((scribe.building(one), scribe.general(one, "building")) for one in (building, f"架空{building}")),
    ):
        assert (fast.glyphs, fast.spans, fast.advance) == (general.glyphs, general.spans, general.advance)


@pytest.mark.parametrize(
    ("place", "spelt"),
    [
        ("北1条西", "北一条西"),
        ("南１２条東", "南十二条東"),
        ("西23線", "西二十三線"),
        ("タワー2", "タワー２"),
    ],
)
def test_a_towns_own_number_is_in_kanji_like_its_lot(place, spelt):
    assert (VERTICAL.address(place, ""), HORIZONTAL.address(place, "")) == (spelt, place)


@settings(max_examples=200)
@given(
    st.sampled_from(["", "架空", "コーポ", "架空第", "架空三", "架空A棟", "架空・カ"]),
    st.lists(st.sampled_from([*"1２第三棟階-－ー (AFﾞタ𠮷\u3099\u200b", "12", "Hall"]), max_size=5),
    st.booleans(),
)
def test_what_follows_a_name_is_set_as_in_the_whole_line(name, rest, vertical):
    scribe, text = scribe_for(vertical, "digits"), name + "".join(rest)
    parted, whole = (
        (line.glyphs, line.spans, line.advance, line.findings)
        for line in (scribe.building(text), scribe.general(text, "building"))
    )
    assert parted == whole
