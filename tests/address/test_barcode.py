import pytest

from pluto.address.barcode import display_number


@pytest.mark.parametrize(
    ("after_town", "number"),
    [
        ("3丁目30-8 架空ビル403号", "3-30-8-403"),
        ("十一丁目六番地二〇五号", "11-6-205"),
        ("５－６－３　ＡＢＣビル１０Ｆ", "5-6-3-10"),
        ("7-14 架空ビル2F201", "7-14-2-201"),
        ("6-7 LプラザB106", "6-7LB106"),
        ("20-5 架空・A&bコーポb604", "20-5B604"),
        ("1-2 三条ビル二階", "1-2"),
    ],
)
def test_display_number(after_town, number):
    assert display_number(after_town) == number


@pytest.mark.parametrize(
    ("code", "text", "data"),
    [
        ("102-0082", "東京都千代田区一番町5-3", "10200825-3"),
        ("154-0023", "東京都世田谷区若林一－二－二十三", "15400231-2-23"),
        ("301-0000", "茨城県龍ケ崎市3710", ""),
        ("100-8792", "東京都千代田区大手町2-3-1", "1008792"),
        ("980-8691", "仙台中央郵便局私書箱第２１５号", "9808691215"),
        ("160-0008", "東京都新宿区三栄町2-8", ""),
    ],
)
def test_special_cases(analyzer, code, text, data):
    assert analyzer.analyze(text, code).barcode == data
