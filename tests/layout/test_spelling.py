import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.layout import Design
from pluto.layout.spelling import NEEDS_CONTEXT, Speller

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
    st.text("12０第号階棟番のFBＡxーｰ-－ ビル(方", min_size=1, max_size=6),
    st.sampled_from([VERTICAL, HORIZONTAL, Speller(Design(dash="no"), vertical=True)]),
    st.sampled_from(["name", "lot", "building"]),
)
def test_spelling_by_characters_agrees_with_spelling_in_context(text, speller, kind):
    alone = [speller.alone(character, kind) for character in text]
    if all(alone) and not (kind == "building" and NEEDS_CONTEXT.search(text)):
        assert "".join(alone) == speller.spell(text, kind)
