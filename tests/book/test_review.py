import pytest

from pluto.book import Conflict
from pluto.findings import Level
from tests.book.conftest import HEADER, TARO, cells, codes, edit, standing


def accept(book, code):
    return book.review.accept(code, book.review.people_with(code))


def test_the_held_come_first(sample):
    levels = [cause.level for cause in sample.review.causes()]

    assert levels == sorted(levels, reverse=True)
    assert levels[0] == Level.ERROR


@pytest.mark.parametrize(
    ("person", "code", "column", "text"),
    [
        (11, "postal_code_missing", "郵便番号", "730-0031"),
        (12, "city_repaired", "住所", "兵庫県丹波篠山市網掛100"),
        (15, "lot_is_date", "住所", "東京都世田谷区若林1-2-3"),
    ],
)
def test_accepting_writes_the_repair_and_nothing_else(sample, person, code, column, text):
    before = cells(sample, person)

    assert accept(sample, code) == 1
    assert cells(sample, person) == before | {column: text}
    assert code not in codes(sample, person)


def test_a_repair_keeps_the_remark_and_the_code_that_stood_in_the_address(book_of):
    book = book_of(HEADER, ["", "〒669-2205 兵庫県篠山市網掛100 TEL 079-000-0000", "架空 三郎"])
    accept(book, "city_repaired")

    assert cells(book, 1)["郵便番号"] == "669-2205"
    assert "079-000-0000" in str(cells(book, 1))


def test_a_damaged_name_cannot_be_waved_through(sample):
    assert accept(sample, "name_damaged") == 0
    assert standing(sample, 16) == "held"
    edit(sample, 16, 氏名="例田 例子")
    assert standing(sample, 16) == "printed"


def test_an_accepted_warning_returns_with_another_fault(sample):
    accept(sample, "town_unknown")
    assert codes(sample, 24) == []
    edit(sample, 24, 住所="東京都新宿区東々新宿2-3-4")
    assert "town_unknown" in codes(sample, 24)


def test_a_candidate_replaces_the_place_and_keeps_the_lot(sample):
    (case,) = sample.review.cases("town_unknown", [24])
    sample.review.choose(case.entry, case.repaired.candidates[0])

    assert cells(sample, 24)["住所"] == "東京都新宿区西新宿2-3-4"
    assert codes(sample, 24) == []


def test_duplicates_follow_edits_and_merge_with_their_history(sample):
    edit(sample, 2, メモ="同級生", グループ="恩師")
    (case,) = sample.review.cases("duplicate", [17])
    sample.history.mark([17], 2020, "received")
    sample.review.merge(case.other, case.entry)

    assert "2020:received" in sample.history.of(2)
    assert [cells(sample, 2)[name] for name in ("グループ", "メモ")] == [
        "恩師、友人",
        "同級生\n同じ人が2回ある例",
    ]
    with pytest.raises(Conflict):
        sample.review.merge(case.other, case.entry)
    sample.journal.undo()
    assert "duplicate" in codes(sample, 17)
    edit(sample, 2, 住所="北海道札幌市中央区北一条西9丁目")
    assert "duplicate" not in codes(sample, 17)


def test_a_household_is_joined_as_joint_names(book_of):
    book = book_of([*HEADER, "連名"], [*TARO, "一郎"], [*TARO[:2], "架空 花子", "一郎"])
    book.review.merge(*book.people.each([1, 2]), as_joint=True)

    assert book.checks.tools().engine.check(book.people.get(1)).recipient.joint == (
        ("一郎", "様"),
        ("花子", "様"),
    )
    assert len(book.people) == 1


def test_an_opt_out_list_leaves_people_out_until_it_is_removed(sample, listed):
    sample.add_optouts("停止.csv", listed(HEADER, TARO).read_bytes())
    assert standing(sample, 1) == "opted_out"
    sample.optouts.remove("停止.csv")
    assert standing(sample, 1) == "printed"


def test_an_address_prints_as_written_until_it_is_edited(sample):
    sample.review.vouch([14])
    assert codes(sample, 14) == ["address_as_written"]
    assert sample.search.listed([14])[14].postal_code == "150-0001"
    edit(sample, 14, 住所="東京都世田谷区三軒茶屋2-3-4")
    assert sample.search.listed([14])[14].postal_code == "154-0024"


def test_a_slipped_column_of_codes_is_noticed(sample):
    assert sample.review.first_slipped() is None
    for person in (1, 2, 3):
        edit(sample, person, 郵便番号=cells(sample, person + 1)["郵便番号"])
    assert sample.review.first_slipped() == 1


def test_a_note_of_mourning_becomes_the_years_mark(sample):
    edit(sample, 1, メモ="喪中")
    sample.review.mark_mourning(sample.review.people_with("note_mourning"), 2027)

    assert "2027:mourning" in sample.history.of(1)
    assert codes(sample, 1) == []
