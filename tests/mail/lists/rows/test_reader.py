"""Ragged rows, damage, and the round through cleaned.csv."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.mail.lists import ListOptions, make_recipient
from pluto.mail.lists.rows.fast_path import with_fast_path
from pluto.mail.lists.rows.reader import RowReader
from tests.mail.lists.reading import ADDRESS, CODE, HEADER, NAME, ROW, card, codes, filled, go_round, read

TOWN = "東京都世田谷区若林"
HELD = [
    (HEADER, f"{CODE},{ADDRESS},_橋 架空", "name_damaged"),
    (HEADER, f"{CODE},{ADDRESS},?田 架空", "name_damaged"),
    (HEADER, f"{CODE},{ADDRESS},山〓 架空", "name_damaged"),
    (HEADER, f"{CODE},{ADDRESS},\ufffd田 架空", "name_damaged"),
    (HEADER, f"{CODE},{ADDRESS},&#39641;橋 架空", "name_damaged"),
    (f"{HEADER},連名1", f"{ROW},?子", "name_damaged"),
    (HEADER, f"{CODE},{ADDRESS},#N/A", "cell_error"),
    (HEADER, f"{CODE},{ADDRESS},同上", "ditto_mark"),
    (f"{HEADER},会社名", f"{ROW},〃", "ditto_mark"),
    (HEADER, f"{CODE},{ADDRESS},0", "name_implausible"),
    (HEADER, f"{CODE},{NAME},{ADDRESS}", "name_implausible"),
    (HEADER, f"{CODE},{ADDRESS},NULL", "addressee_missing"),
    (HEADER, f"{CODE},{ADDRESS},様", "addressee_missing"),
    (HEADER, f"{CODE},{ADDRESS} 〓荘,{NAME}", "text_damaged"),
    (HEADER, f"{CODE},{ADDRESS},架空荘,{NAME}", "row_shifted"),
    (HEADER, f"{CODE},{ADDRESS},見本,架空太郎", "row_shifted"),
    (HEADER, f"{CODE},{ADDRESS},Kaku, Taro", "row_shifted"),
    (f"{HEADER},メモ", f"{CODE},{ADDRESS},見本荘,{NAME},", "row_shifted"),
    (f"{HEADER},メモ,連名", f"{CODE},{ADDRESS},見本,{NAME},,", "row_shifted"),
    (f"{HEADER},メモ", f"{CODE},{ADDRESS},架空ハイツ,{NAME}", "name_implausible"),
    ("氏名,郵便番号,住所", f"{NAME},{CODE},{TOWN}1,2-3", "row_shifted"),
    ("氏名,郵便番号,住所", f"架空,太郎,{CODE},{ADDRESS}", "row_shifted"),
    (f"{HEADER},番地", f"{CODE},{TOWN},{NAME},2001/2/3", "lot_is_date"),
    (f"{HEADER},番地", f"{CODE},{TOWN},{NAME},36925", "lot_is_date"),
    (f"{HEADER},番地", f"{CODE},{TOWN},{NAME},2001-12-13", "lot_is_date"),
    (f"{HEADER},番地,建物名", f"{CODE},{TOWN},{NAME},36925,架空荘", "lot_is_date"),
    (f"{HEADER},印刷", f"{ROW},保留\n{ROW},1", "print_flag_unclear"),
    (f"{HEADER},連名", f"{ROW},一/二/三/四/五/六", "joint_too_many"),
]


@pytest.mark.parametrize(("header", "row", "code"), HELD)
def test_a_damaged_row_is_held_and_stays_held_in_cleaned_csv(tmp_path, header, row, code):
    first = read(tmp_path, header, row)
    assert code in codes(first.recipients[0])
    assert code in codes(go_round(tmp_path, go_round(tmp_path, first)).recipients[0])


def test_a_row_fixed_in_cleaned_csv_prints(tmp_path):
    first = read(tmp_path, f"{HEADER},番地", f"{CODE},{TOWN},_橋 架空,36925")
    fixed = go_round(
        tmp_path, first, edit=lambda text: text.replace("_", "髙").replace("36925", "1-2-3")
    ).only
    assert (card(fixed), codes(fixed)) == (f"{CODE}|{ADDRESS}|髙橋 架空様", [])


@pytest.mark.parametrize("name", ["=1+1", "<b>", "@home", "'=x", "+架空"])
def test_text_survives_the_round(tmp_path, name):
    recipient = go_round(tmp_path, read(tmp_path, HEADER, f"{CODE},{ADDRESS},{name}")).only
    assert (recipient.name, codes(recipient)) == (name, [])


def test_no_honorific_stays_none_after_the_round(tmp_path):
    assert go_round(tmp_path, read(tmp_path, f"{HEADER},敬称", f"{ROW},なし")).only.honorific == ""


def test_harmless_surplus(tmp_path):
    result = read(tmp_path, HEADER, f"{ROW},,,", f"{ROW},要確認", ROW)
    assert [codes(recipient) for recipient in result.recipients] == [[], ["row_has_surplus"], []]
    assert {card(recipient) for recipient in result.recipients} == {f"{CODE}|{ADDRESS}|{NAME}様"}
    assert result.mapping.other_names == ["D"]


@pytest.mark.parametrize(
    ("date", "lot"),
    [
        ("2001/2/3", "1-2-3"),
        ("2001/02/03 0:00:00", "1-2-3"),
        ("2001-02-03", "1-2-3"),
        ("2001-02-03T00:00:00", "1-2-3"),
        ("2001年2月3日", "1-2-3"),
        ("平成13年2月3日", "1-2-3"),
        ("H13.2.3", "1-2-3"),
        ("1/2/2003", "1-2-3"),
        ("3-Feb-01", "1-2-3"),
        ("36925", "1-2-3"),
        ("36925.0", "1-2-3"),
        ("1月2日", "1-2"),
        ("１月２日", "1-2"),
        ("2-Jan", "1-2"),
        ("Jan-35", "1-35"),
        ("1935/1/1", "35-1-1 / 1-35"),
        ("2026/1/2", "26-1-2 / 1-2"),
    ],
)
def test_the_lot_behind_a_date(date, lot):
    recipient = make_recipient(CODE, (TOWN, date), "", "", "", NAME, "", (), ListOptions())
    assert recipient.findings == (("lot_is_date", date.removesuffix(".0"), lot),)


@pytest.mark.parametrize(
    "rest", ["1-2-3", "2001", "2001-2", "2001-2-3", "12345", "1-2 望月ビル3階", "1-2-03", "Mayハイツ1/F"]
)
def test_lots_that_are_no_dates(rest):
    assert make_recipient(CODE, (TOWN, rest), "", "", "", NAME, "", (), ListOptions()).findings == ()


@pytest.mark.parametrize("cell", ["950045", "'950045", '"=""950045"""', "950045.0", '"950,045"', " 950045 "])
def test_a_numeric_postal_code_is_passed_on_bare(tmp_path, cell):
    assert read(tmp_path, HEADER, f"{cell},北海道士別市東丘1-2,{NAME}").only.postal_code == "950045"


@pytest.mark.parametrize(
    "name", ["髙﨑 架空", "𠮷田 架空", "葛\U000e0100西 架空", "\ufa19田 ｶｸｳ", "架 空太郎"]
)
def test_names_keep_their_characters(tmp_path, name):
    recipient = read(tmp_path, HEADER, f"{CODE},{ADDRESS},\u200b{name.replace(' ', '　 ')}\xa0").only
    assert (recipient.name, codes(recipient)) == (name, [])


def test_an_address_is_abroad_unless_it_is_plainly_japanese(tmp_path):
    assert codes(read(tmp_path, f"{HEADER},国", f"10001,1 Example Street,{NAME},USA").only) == [
        "address_abroad"
    ]
    assert codes(read(tmp_path, f"{HEADER},国", f"{ROW},United States of America").only) == []


def pieces(usual, odd):
    """Mostly a plain cell, so that a row often has just one odd one."""
    mixed = st.lists(st.sampled_from([usual, *odd.split(",")]), max_size=3).map("".join)
    return st.sampled_from(range(5)).flatmap(lambda pick: st.just(usual) if pick else mixed)


ANYWHERE = " ,　,\t,\n,\u200b,?,〓,なし,NULL,-,ー,同上,〃"
ODD_NAMES = f"{ANYWHERE},太郎,様,殿,先生,さん,君,株式会社,商店,部長,様方,総務課,東京都港区,・,_,1,■"
ODD_PLACES = (
    f"{ANYWHERE},東京都,世田谷区,1-2-3,36925,12.0,2001/2/3,1月2日,2-JAN,2001-02-03,２００１－０２－０３, ::: "
)
ODD_OFFICES = f"{ANYWHERE},㈱,(株),株),御中,様,行,MR,担当,#N/A"
COLUMNS = {
    "郵便番号": pieces(CODE, f"{ANYWHERE},1540023,',.0"),
    "住所": pieces(ADDRESS, ODD_PLACES),
    "氏名": pieces(NAME, ODD_NAMES),
    "姓": pieces("架空", ODD_NAMES),
    "名": pieces("太郎", ODD_NAMES),
    "都道府県": pieces("東京都", ODD_PLACES),
    "番地": pieces("1-2", ODD_PLACES),
    "建物名": pieces("架空荘101", ODD_PLACES),
    "会社名": pieces("見本商会", ODD_OFFICES),
    "役職": pieces("部長", ODD_OFFICES),
    "敬称": pieces("様", f"{ANYWHERE},先生,御中"),
    "連名": pieces("", ODD_NAMES),
    "印刷": pieces("1", f"{ANYWHERE},0,×,保留"),
    "除外": pieces("", f"{ANYWHERE},0,○"),
    "国": pieces("日本", f"{ANYWHERE},USA,JP"),
    "宛先": pieces("自宅", f"{ANYWHERE},会社"),
    "自宅住所": pieces(ADDRESS, ODD_PLACES),
    "会社住所": pieces("", ODD_PLACES),
}


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        "住所,氏名,会社名,役職,敬称",
        "郵便番号,都道府県,住所,番地,建物名,姓,名,連名",
        f"{HEADER},印刷",
        f"{HEADER},印刷,除外,国",
        f"{HEADER},会社名,宛先",
        "氏名,会社名,自宅住所,会社住所,連名",
        "氏名,会社名,自宅住所,会社住所,宛先",
    ],
)
def test_the_fast_path_agrees_with_the_full_one(tmp_path, header):
    values = {"住所": ADDRESS, "自宅住所": ADDRESS, "宛先": "自宅"}
    first = filled(header, {name: values[name] for name in header.split(",") if name in values})
    mapping = read(tmp_path, header, first).mapping
    full = RowReader(mapping, ListOptions()).read
    slow_rows = []
    fast = with_fast_path(lambda cells: slow_rows.append(cells) or full(cells), mapping, ListOptions())
    rows = []

    @settings(max_examples=400)
    @given(st.tuples(*(COLUMNS[name] for name in header.split(","))).map(list))
    def agree(cells):
        rows.append(cells)
        assert fast(cells) == full(cells)

    agree()
    assert 0 < len(slow_rows) < len(rows)


def test_only_the_date_is_named_so_that_the_suggestion_can_replace_it(tmp_path):
    recipient = read(tmp_path, HEADER, f"{CODE},{TOWN}2001/2/3 架空荘,{NAME}").only
    assert recipient.findings == (("lot_is_date", "2001/2/3", "1-2-3"),)


def test_a_date_that_analysis_split_over_two_lines_is_still_held(tmp_path):
    header = "status,postal_code,line1,line2,name"
    result = read(tmp_path, header, *(f"held,{CODE},{TOWN}{rest},{NAME}" for rest in ("2,Jan", "1,月2日")))
    assert [recipient.findings[0].suggested for recipient in result.recipients] == ["1-2", "1-2"]
