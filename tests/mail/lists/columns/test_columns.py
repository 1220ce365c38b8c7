"""Columns are found by header, by content or by the user's word, and never by a toss."""

import pytest

from pluto.findings import Refusal, UsageError
from tests.mail.lists.reading import (
    ADDRESS,
    CODE,
    HEADER,
    NAME,
    OFFICE,
    OFFICE_CODE,
    ROW,
    card,
    codes,
    go_round,
    read,
)

PLAIN = f"{CODE}|{ADDRESS}|{NAME}様"
BOOK = "氏名,自宅郵便番号,自宅住所,会社名,会社郵便番号,会社住所"
BOTH = f"{NAME},{CODE},{ADDRESS},見本商会,{OFFICE_CODE},{OFFICE}"
AT_WORK = f"{OFFICE_CODE}|{OFFICE}|見本商会|{NAME}様"


@pytest.mark.parametrize(
    "header",
    [
        "〒,居所,宛名",
        " 郵便番号 ,住　所,氏　名",
        "ZIP,ADDRESS,NAME",
        "postal_code,Street Address,Full Name",
        "Post Code,Address Line 1,Recipient",
        "PostalCode,MailingAddress,CustomerName",
        "郵便番号（必須）,ご住所※,お名前【必須】",
        "郵便番号(ハイフンあり),住所(番地まで),氏名(漢字)",
        "送付先〒,送付先,送付先名",
        "郵便番号,宛先,顧客名",
        "郵便番号,所在地,宛先",
        "ﾕｳﾋﾞﾝﾊﾞﾝｺﾞｳ,現住所,会員氏名",
        "郵便番号,送付先住所,ご担当者様",
        "請求先郵便番号,請求先住所,請求先名",
    ],
)
def test_usual_spellings(tmp_path, header):
    result = read(tmp_path, header, ROW)
    assert (card(result.only), result.codes) == (PLAIN, [])


@pytest.mark.parametrize(
    ("header", "row", "address"),
    [
        (
            "都道府県,市区町村,町域,丁目,番地,号",
            "東京都,世田谷区,若林,1,2,3",
            "東京都|世田谷区|若林|1丁目2-3",
        ),
        (
            "住所,番地,建物名,部屋番号",
            "東京都世田谷区若林,1-2-3,架空荘,101",
            "東京都世田谷区若林|1-2-3|架空荘 101",
        ),
        ("住所2,住所1", f"架空荘101,{ADDRESS}", f"{ADDRESS}|架空荘101"),
        ("住所1,住所2,番地", "東京都,世田谷区若林,1-2-3", "東京都|世田谷区若林|1-2-3"),
        ("都道府県,市区町村,住所", f"東京都,世田谷区,{ADDRESS}", ADDRESS),
        ("都道府県,市区町村,住所", "東京都,世田谷区,世田谷区若林1-2-3", "東京都|世田谷区若林1-2-3"),
        ("都道府県,住所", "13,世田谷区若林1-2-3", "東京都|世田谷区若林1-2-3"),
        ("市区町村,町名,番地", "中央区,銀座,銀座1-2", "中央区|銀座1-2"),
        ("市区町村,町名,番地", "港区,芝浦,1-2 芝浦ビル", "港区|芝浦|1-2 芝浦ビル"),
        ("住所,建物名", f"{ADDRESS} 架空荘101,架空荘101", f"{ADDRESS} 架空荘101"),
        ("市区町村,町名,番地", "津市,大門,大門口1", "津市|大門|大門口1"),
        ("住所,建物名", f"{ADDRESS},NULL", ADDRESS),
        ("住所,部屋番号", "兵庫県丹波篠山市網掛101,101", "兵庫県丹波篠山市網掛101|101"),
        ("住所,様方", f"{ADDRESS},見本", f"{ADDRESS}|見本様方"),
        ("住所,それ以降", f"{ADDRESS},架空ハイツ101", f"{ADDRESS}|架空ハイツ101"),
        ("住所,続き", "東京都世田谷区若林,1-2-3", "東京都世田谷区若林|1-2-3"),
        ("住所,旧住所,住所カナ", f"{ADDRESS},{OFFICE},トウキョウト", ADDRESS),
        ("住所,所在地", f"{ADDRESS},{ADDRESS}", ADDRESS),
        ("住所,所在地", f",{ADDRESS}", ADDRESS),
        (
            "住所1(都道府県),住所2(市区町村・番地),住所3(マンション・ビル名)",
            "東京都,港区芝1-2,A",
            "東京都|港区芝1-2|A",
        ),
        ("Address Line 1,Address Line 2,City,State", "芝1-2,A,港区,Tokyo", "東京都|港区|芝1-2|A"),
    ],
)
def test_an_address_over_several_columns(tmp_path, header, row, address):
    assert (
        card(read(tmp_path, f"氏名,郵便番号,{header}", f"{NAME},{CODE},{row}").only)
        == f"{CODE}|{address}|{NAME}様"
    )


def test_an_empty_building_column_stays_the_last_item(tmp_path):
    assert read(tmp_path, "建物名,住所,氏名", f",{ADDRESS},{NAME}").only.address == (ADDRESS, "")


@pytest.mark.parametrize(
    ("header", "row", "printed"),
    [
        ("名,姓", "太郎,架空", NAME),
        ("苗字,名前", "架空,太郎", NAME),
        ("姓,氏名", f"架空,{NAME}", NAME),
        ("氏名1,氏名2", "架空,太郎", NAME),
        ("氏名1,氏名2", f"{NAME},架空 花子", f"{NAME}様|花子"),
        ("お名前(姓),お名前(名),お名前(セイ),お名前(メイ)", "架空,太郎,カクウ,タロウ", NAME),
        ("氏名,名前", f"{NAME},かくう たろう", NAME),
        ("氏名,担当者", f"{NAME},見本 花子", NAME),
        ("氏名,担当者", "カクウ タロウ,見本 花子", "カクウ タロウ"),
        ("氏名(カナ),氏名", f"カクウ,{NAME}", NAME),
        ("得意先名,担当者名", f"株式会社見本,{NAME}", f"株式会社見本|{NAME}"),
        ("勤務先,役職,氏名", f"見本商会,部長,{NAME}", f"見本商会|部長|{NAME}"),
        ("Company,Title,First Name,Last Name", "見本商会,Mr.,太郎,架空", f"見本商会|{NAME}"),
        ("氏名,宛名", f"{NAME},架空太郎様", NAME),
        ("宛名1,宛名2,宛名3", f"株式会社見本,総務部,{NAME}", f"株式会社見本|総務部|{NAME}"),
        ("法人名,施設名,担当者", f"医療法人見本会,見本病院,{NAME}", f"医療法人見本会|見本病院|{NAME}"),
        ("店舗名,担当者", f"見本屋,{NAME}", f"見本屋|{NAME}"),
        ("店舗名,氏名", f"渋谷店,{NAME}", NAME),
        ("注文者氏名,お届け先氏名", f"見本 花子,{NAME}", NAME),
    ],
)
def test_name_columns(tmp_path, header, row, printed):
    assert (
        card(read(tmp_path, f"郵便番号,住所,{header}", f"{CODE},{ADDRESS},{row}").only)
        == f"{CODE}|{ADDRESS}|{printed}様"
    )


def test_a_postal_code_in_two_columns(tmp_path):
    result = read(tmp_path, "郵便番号(下4桁),郵便番号(上3桁),住所,氏名", f"45,95,北海道士別市東丘1-2,{NAME}")
    assert result.only.postal_code == "095-0045"


def test_a_header_of_two_rows(tmp_path):
    result = read(
        tmp_path, "氏名,自宅,,会社,,", ",郵便番号,住所,会社名,郵便番号,住所", BOTH, send_to="company"
    )
    assert (card(result.only), result.numbers) == (AT_WORK, [3])


@pytest.mark.parametrize(
    ("rows", "printed"),
    [
        ([f"{NAME},{CODE},{ADDRESS}"], PLAIN),
        ([f"{ADDRESS},架空太郎"], f"{ADDRESS}|架空太郎様"),
        ([f"1000001,{NAME},カクウ タロウ,男,1540023,{ADDRESS},03-0000-0000"], f"1540023|{ADDRESS}|{NAME}様"),
        ([f"950045,北海道士別市東丘1-2,{NAME}"], f"950045|北海道士別市東丘1-2|{NAME}様"),
        ([f"架空,太郎,{CODE},{ADDRESS}"], PLAIN),
        ([f"架空,太郎,かくう,たろう,{CODE},{ADDRESS}"], PLAIN),
        (
            [f"{CODE},東京都,世田谷区,若林,1-2-3,架空荘101,{NAME}"],
            f"{CODE}|東京都|世田谷区|若林|1-2-3|架空荘101|{NAME}様",
        ),
        ([f"{CODE},東京都,世田谷区若林1-2-3,{NAME}"], f"{CODE}|東京都|世田谷区若林1-2-3|{NAME}様"),
        ([f"{CODE},世田谷区若林1-2-3,{NAME}"], f"{CODE}|世田谷区若林1-2-3|{NAME}様"),
        (
            [f"{CODE},{ADDRESS},㈱見本,総務部,部長,{NAME},殿"],
            f"{CODE}|{ADDRESS}|株式会社見本|総務部|部長|{NAME}殿",
        ),
        ([f"{CODE},{ADDRESS},株式会社見本"], f"{CODE}|{ADDRESS}|株式会社見本|御中"),
        ([f"{CODE},{ADDRESS},市川 町子"], f"{CODE}|{ADDRESS}|市川 町子様"),
        ([f"{CODE},{ADDRESS},Taro Kaku"], f"{CODE}|{ADDRESS}|Taro Kaku様"),
        (["住所録", "", ROW], PLAIN),
        (["甲,乙,丙", ROW], PLAIN),
        (["col1,col2,col3", ROW], PLAIN),
        (["宛名,X,Y", f"{NAME},{CODE},{ADDRESS}"], PLAIN),
    ],
)
def test_columns_by_content_are_reported(tmp_path, rows, printed):
    result = read(tmp_path, *rows)
    assert (card(result.only), result.numbers) == (printed, [len(rows)])
    assert result.codes[0].startswith("columns_guessed")


@pytest.mark.parametrize("first", [f",,{NAME}", f",住所不明,{NAME}", "不明,不明,架空太郎"])
def test_a_bad_first_row_is_not_taken_for_a_header(tmp_path, first):
    assert read(tmp_path, first, ROW, ROW).numbers == [1, 2, 3]


def test_an_unknown_column_of_people_beside_a_company_is_pointed_out(tmp_path):
    result = read(tmp_path, "住所,会社名,窓口さん", f"{ADDRESS},見本商会,{NAME}")
    assert (card(result.only), result.codes) == (f"{ADDRESS}|見本商会|御中", ["name_column_unused"])


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (["住所,住所,氏名", f"{ADDRESS},{OFFICE},{NAME}"], "住所 (A), 住所 (B)"),
        (["住所,氏名,名前", f"{ADDRESS},{NAME},見本 花子"], "氏名 (B), 名前 (C)"),
        (["〒,郵便番号,住所,氏名", f"{OFFICE_CODE},{ROW}"], "〒 (A), 郵便番号 (B)"),
        ([f"{ROW},見本 花子"], "C, D"),
        ([f"{ROW},{OFFICE}"], "B, D"),
        ([BOOK, BOTH], "自宅住所 (C), 会社住所 (F)"),
    ],
)
def test_equally_good_readings_are_refused_and_named(tmp_path, rows, named):
    with pytest.raises(Refusal) as refusal:
        read(tmp_path, *rows)
    assert named in refusal.value.message("ja")


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        (["品番,価格", "1,100"], "address_column_missing"),
        (["郵便番号,住所,ご依頼主名", ROW], "name_column_missing"),
        ([HEADER], "list_empty"),
        (["", ",,"], "list_empty"),
    ],
)
def test_what_is_no_list(tmp_path, rows, code):
    with pytest.raises(Refusal) as refusal:
        read(tmp_path, *rows)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    "column", [{"name": "名前"}, {"Name": " d "}, {"name": 4}, {"氏名": "名　前"}, {"name": "D列"}]
)
def test_column_option_settles_a_tie(tmp_path, column):
    result = read(tmp_path, "郵便番号,住所,氏名,名前", f"{CODE},{ADDRESS},見本 花子,{NAME}", column=column)
    assert card(result.only) == PLAIN
    assert result.mapping.describe() == [("postal_code", "郵便番号"), ("address", "住所"), ("name", "名前")]
    assert result.mapping.other_names == ["氏名"]


def test_column_option_joins_columns_in_its_own_order(tmp_path):
    column = {"address": "乙+甲", "name": "D+C", "joint": "戊"}
    result = read(tmp_path, "甲,乙,丙,丁,戊", "1-2-3,港区芝,太郎,架空,花子", column=column)
    assert card(result.only) == f"港区芝|1-2-3|{NAME}様|花子様"
    assert card(go_round(tmp_path, result, column=column).only) == f"港区芝1-2-3|{NAME}様|花子様"


def test_naming_an_address_brings_its_own_postal_code(tmp_path):
    assert card(read(tmp_path, BOOK, BOTH, column={"address": "会社住所"}).only) == AT_WORK
    orders = "配送先郵便番号,配送先住所,配送先氏名,請求先郵便番号,請求先住所,請求先氏名"
    result = read(
        tmp_path, orders, f"{OFFICE_CODE},{OFFICE},見本 花子,{ROW}", column={"address": "請求先住所"}
    )
    assert card(result.only) == PLAIN


def test_naming_the_sender_s_address_leaves_the_other_building_behind(tmp_path):
    header = (
        "お届け先郵便番号,お届け先住所,お届け先建物名,お届け先名,ご依頼主郵便番号,ご依頼主住所,ご依頼主名"
    )
    column = {"address": "ご依頼主住所", "name": "ご依頼主名", "postal_code": "ご依頼主郵便番号"}
    assert (
        card(read(tmp_path, header, f"{OFFICE_CODE},{OFFICE},見本荘,見本 花子,{ROW}", column=column).only)
        == PLAIN
    )


@pytest.mark.parametrize(
    ("column", "code"),
    [
        ({"nmae": "C"}, "column_field_unknown"),
        ({"name": "宛名"}, "column_not_found"),
        ({"name": "0"}, "column_not_found"),
    ],
)
def test_wrong_column_option(tmp_path, column, code):
    with pytest.raises(UsageError) as error:
        read(tmp_path, HEADER, ROW, column=column)
    assert error.value.code == code


@pytest.mark.parametrize("options", [{"omit_company": True}, {"column": {"company": "", "title": ""}}])
def test_the_company_can_be_left_off_and_is_still_carried(tmp_path, options):
    result = read(tmp_path, f"{HEADER},会社名,役職", f"{ROW},架空大学,教授", **options)
    assert (card(result.only), result.mapping.other_names) == (PLAIN, ["会社名", "役職"])


def test_home_or_company(tmp_path):
    rows = [f"{NAME},{CODE},{ADDRESS},見本商会,,", f"{NAME},,,見本商会,{OFFICE_CODE},{OFFICE}", BOTH]
    result = read(tmp_path, BOOK, *rows)
    assert [(card(r), codes(r)) for r in result.recipients] == [
        (PLAIN, []),
        (AT_WORK, []),
        (PLAIN, ["address_not_chosen"]),
    ]
    result = read(tmp_path, BOOK, *rows, send_to="company")
    assert [(card(r), codes(r)) for r in result.recipients] == [(PLAIN, []), (AT_WORK, []), (AT_WORK, [])]


def test_a_chosen_address_that_is_empty(tmp_path):
    recipient = read(tmp_path, f"{BOOK},宛先", f"{NAME},{CODE},{ADDRESS},見本商会,,,会社").only
    assert (card(recipient), codes(recipient)) == (PLAIN, ["chosen_address_empty"])


def test_other_columns_get_names_of_their_own(tmp_path):
    result = read(tmp_path, f"{HEADER},status,メモ,メモ,ID,id", f"{ROW},a,b,c,d,e")
    assert result.mapping.other_names == ["source status", "メモ", "source メモ", "ID", "source id"]


def test_opt_out_lists_need_only_addresses_or_only_names(tmp_path):
    assert read(tmp_path, "住所", ADDRESS, stopping=()).only.address == (ADDRESS,)
    assert read(tmp_path, ADDRESS, stopping=()).only.address == (ADDRESS,)
    assert read(tmp_path, "氏名", NAME, stopping=()).only.name == NAME
    assert read(tmp_path, NAME, "見本 花子", stopping=()).numbers == [1, 2]
    assert read(tmp_path, HEADER, stopping=()).rows == []


def test_an_opt_out_covers_home_and_office(tmp_path):
    result = read(tmp_path, BOOK, BOTH, stopping=())
    assert [recipient.address for recipient in result.recipients] == [(ADDRESS,), (OFFICE,)]


UNRELATED = [
    "番号",
    "会員番号",
    "顧客番号",
    "法人番号",
    "会社番号",
    "住所番号",
    "電話番号枝番",
    "枝番",
    "号",
    "番",
    "Lot",
    "LINE",
    "LINE名",
    "会員",
    "法人",
    "部門",
    "区分",
    "地区",
    "その他",
    "自宅",
    "Shipping",
    "発送",
    "DM2",
    "担当者2",
    "顧客",
    "住所変更",
    "住所コード",
    "町内会",
    "名簿",
    "人数",
    "State",
    "Region",
    "Contact",
    "Position",
    "Email Address",
    "IP Address",
    "File Name",
    "お届け先コード",
]


@pytest.mark.parametrize("header", UNRELATED)
def test_an_unrelated_column_is_carried_and_never_printed(tmp_path, header):
    result = read(tmp_path, f"{header},{HEADER}", f"0,{ROW}", f"12,{ROW}")
    assert [(card(r), r.excluded) for r in result.recipients] == [(PLAIN, False)] * 2


def test_two_numbered_columns_of_whole_addresses_are_rivals(tmp_path):
    rows = ("住所1,住所2,氏名", f"{ADDRESS},{OFFICE},{NAME}")
    with pytest.raises(Refusal, match="住所2"):
        read(tmp_path, *rows)
    assert read(tmp_path, *rows, column={"address": "住所1"}).only.address == (ADDRESS,)


def test_a_plain_address_goes_before_the_employer_s(tmp_path):
    recipient = read(tmp_path, BOOK.replace("自宅", ""), BOTH).only
    assert (card(recipient), codes(recipient)) == (PLAIN, [])


def test_the_column_that_chooses_is_found_by_content(tmp_path):
    result = read(tmp_path, f"{BOOK},どちらへ", f"{BOTH},勤務先", f"{BOTH},自宅")
    assert (list(map(card, result.recipients)), result.codes) == ([AT_WORK, PLAIN], ["columns_guessed"])


def test_a_delivery_address_that_is_given_only_where_it_differs(tmp_path):
    header = f"{HEADER},送付先郵便番号,送付先住所,送付先氏名,印刷"
    result = read(tmp_path, header, f"{ROW},,,,○", f"{ROW},{OFFICE_CODE},{OFFICE},見本 花子,○", f"{ROW},,,,")
    assert list(map(card, result.recipients)) == [PLAIN, f"{OFFICE_CODE}|{OFFICE}|見本 花子様", PLAIN]
    assert ([recipient.excluded for recipient in result.recipients], result.codes) == (
        [False, False, True],
        [],
    )
    assert ("address", "送付先住所 / 住所") in result.mapping.describe()


def test_an_unknown_column_of_buildings_is_pointed_out(tmp_path):
    result = read(tmp_path, f"{HEADER},物件", f"{ROW},架空ハイツ101")
    assert (card(result.only), result.codes) == (PLAIN, ["building_column_unused"])


def test_numbered_name_lines_give_the_same_card_after_a_round(tmp_path):
    first = read(tmp_path, "住所,宛名1,宛名2,宛名3", f"{ADDRESS},株式会社見本,総務部,{NAME}")
    assert card(go_round(tmp_path, first).only) == card(first.only)


def test_a_contact_is_not_silently_taken_for_the_recipient(tmp_path):
    with pytest.raises(Refusal, match=r"社員名.*担当者"):
        read(tmp_path, "郵便番号,住所,社員名,担当者", f"{ROW},見本 花子")
    assert read(tmp_path, "郵便番号,住所,社員名,担当者,会社名", f"{ROW},見本 花子,見本商会").codes == [
        "name_column_unused"
    ]
    assert read(tmp_path, "郵便番号,住所,担当者,業種", f"{ROW},製造").codes == []


@pytest.mark.parametrize(
    ("header", "cell", "warned"),
    [
        ("喪中", "○", True),
        ("退会日", "2026/4/1", True),
        ("DM可否", "本人に確認", True),
        ("除外", "転居", True),
        ("削除フラグ", "0", False),
        ("印刷", "2026/4/1", False),
    ],
)
def test_a_column_that_may_stop_a_piece_is_not_silently_ignored(tmp_path, header, cell, warned):
    assert read(tmp_path, f"{HEADER},{header}", f"{ROW},{cell}").codes == ["stop_column_unused"] * warned


def test_someone_who_has_moved_is_written_to_at_the_new_address(tmp_path):
    result = read(tmp_path, f"{HEADER},転居先住所", f"{ROW},{OFFICE}", f"{ROW},")
    assert [(one.postal_code, *one.address) for one in result.recipients] == [("", OFFICE), (CODE, ADDRESS)]
