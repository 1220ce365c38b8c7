import pytest

from pluto.address.postal.areas import AreaKind
from pluto.address.postal.store import load_index
from pluto.address.remarks import take_remarks
from pluto.findings import Level

LOT = "東京都世田谷区若林1-2-3"


@pytest.mark.parametrize(
    ("rest", "line2", "remarks"),
    [
        (" 架空荘 ℡:03(0000)0000", "架空荘", "03(0000)0000"),
        ("（０９０－００００－００００）", "", "０９０－００００－００００"),
        ("kakuu@example.com", "", "kakuu@example.com"),
        ("架空荘301午前中希望", "架空荘301", "午前中希望"),
        (" 架空ビル 18時以降 090-0000-0000", "架空ビル", "18時以降 090-0000-0000"),
        (" 不在時は管理人室 へ", "", "不在時は管理人室 へ"),
        (" 架空様方（平日のみ）", "架空様方", "平日のみ"),
        (" 架空荘2 ※裏口から", "架空荘2", "裏口から"),
        (" さくら苑不在時は隣へ", "さくら苑", "不在時は隣へ"),
        (" 裏口にお願いします", "", "裏口にお願いします"),
        ("なし", "", "なし"),
        (" #N/A", "", "#N/A"),
        (" -", "", "-"),
        (" 一戸建て", "", "一戸建て"),
        (" 14:00-16:00", "", "14:00-16:00"),
        (" 指定なし 着払い", "", "指定なし 着払い"),
        (" オートロックあり", "", "オートロックあり"),
        (" 4月から不在", "", "4月から不在"),
        (" 9000000000", "", "9000000000"),
        (" 架空荘101090-0000-0000", "架空荘101", "090-0000-0000"),
        (" HOTEL 03-0000-0000", "HOTEL", "03-0000-0000"),
        (" ※架空荘101 不在時は宅配BOX", "架空荘101", "不在時は宅配BOX"),
        (" ※会員番号1234", "", "会員番号1234"),
        (" 架空荘（101号室、不在時は置き配）", "架空荘（101号室）", "不在時は置き配"),
        (" (架空様方、平日のみ)", "架空様方", "平日のみ"),
    ],
)
def test_a_remark_is_moved_with_a_finding(analyzer, rest, line2, remarks):
    got = analyzer.analyze(LOT + rest, "154-0023")
    assert (got.line1, got.line2, got.remarks) == (LOT, line2, remarks)
    assert "remark_moved" in [finding.code for finding in got.findings]


@pytest.mark.parametrize(
    "building",
    [
        "グループホーム 希望",
        "Maison None 101",
        "留守様方",
        "留守 太郎様方",
        "架空県退職教職員互助会内",
        "コーポ 無 101",
        "☆HOUSE",
        "メゾン★スター 101",
        "ハイツあります101",
        "ホテル Tel 5",
        "時計台ビル",
        "デイサービスチャイム",
    ],
)
def test_a_building_is_never_a_remark(analyzer, building):
    got = analyzer.analyze(f"{LOT} {building}", "154-0023")
    assert (got.line2, got.remarks) == (building, "")


@pytest.mark.parametrize("rest", ["グランドール架空201", "2階", "101", "架空方"])
def test_a_mark_does_not_make_a_remark_of_the_address(analyzer, rest):
    got = analyzer.analyze(f"※{LOT} ※{rest}", "154-0023")
    assert (got.line1, got.line2, got.remarks) == (LOT, rest, "")


def test_no_town_in_japan_is_a_remark():
    names = {area.name for area in load_index().all_areas() if area.kind == AreaKind.TOWN and not area.note}
    assert [name for name in names if take_remarks(f"{name}1")[1]] == []


@pytest.mark.parametrize("note", ["DM停止", "DM禁止", "送付停止", "郵送不可"])
def test_a_note_to_send_nothing_is_a_warning(analyzer, note):
    got = analyzer.analyze(f"{LOT} 架空荘 {note}", "154-0023")
    assert (got.line2, got.remarks, got.findings[0].code) == ("架空荘", note, "remark_warns")


def test_a_note_that_the_recipient_has_gone_is_a_warning(analyzer):
    got = analyzer.analyze(f"【転居】{LOT}", "154-0023")
    assert (got.line1, got.remarks, got.findings[0].level) == (LOT, "転居", Level.WARNING)
