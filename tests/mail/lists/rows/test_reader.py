"""Ragged rows, damage, and the round through cleaned.csv."""

import pytest

from pluto.mail.lists import ListOptions, make_recipient
from tests.mail.lists.reading import ADDRESS, CODE, HEADER, NAME, ROW, card, codes, go_round, read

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


def test_only_the_date_is_named_so_that_the_suggestion_can_replace_it(tmp_path):
    recipient = read(tmp_path, HEADER, f"{CODE},{TOWN}2001/2/3 架空荘,{NAME}").only
    assert recipient.findings == (("lot_is_date", "2001/2/3", "1-2-3"),)


def test_a_date_that_analysis_split_over_two_lines_is_still_held(tmp_path):
    header = "status,postal_code,line1,line2,name"
    result = read(tmp_path, header, *(f"held,{CODE},{TOWN}{rest},{NAME}" for rest in ("2,Jan", "1,月2日")))
    assert [recipient.findings[0].suggested for recipient in result.recipients] == ["1-2", "1-2"]
