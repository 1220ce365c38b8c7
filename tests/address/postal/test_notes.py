import pytest

from pluto.address.lot import plain_lot
from pluto.address.postal.notes import Whereabouts, fit


@pytest.mark.parametrize(
    ("note", "inside", "outside"),
    [
        ("1~7丁目", "7-30-1", "8丁目1"),
        ("1、2丁目", "1丁目5", "2番地"),
        ("1~3丁目、4丁目1~14番", "4丁目14番2号", "4丁目15番"),
        ("2丁目863、1451番地", "2丁目1451", "1451番地"),
        ("1丁目「11を除く」", "1丁目12", "1丁目11-3"),
        ("450番地以下", "450-2", "451"),
        ("4400番以上", "9000", "4399"),
        ("1000~", "1001", "999"),
        ("1518-3、1750-1~2228-18", "1800", "1518-4"),
        ("376-10を除く", "376-9", "376-10"),
        ("第40地割「57番地125、176を除く」", "第40地割57番地1", "第40地割57番地125"),
        ("第9地割~第11地割", "第10地割3", "第12地割3"),
        ("1条~3条", "2条5", "2線5"),
        ("丁目", "1-2-3", "1234番地"),
        ("東原、原", "字原:5", "大原:5"),
        ("前川原232~244、311", "前川原:311", "後川原:311"),
    ],
)
def test_a_note_holds_some_lots_and_not_others(note, inside, outside):
    def fits(text):
        aza, _, lot = text.rpartition(":")
        return bool(fit(note, Whereabouts("", aza, lot, plain_lot(lot), "")))

    assert (fits(inside), fits(outside)) == (True, False)
