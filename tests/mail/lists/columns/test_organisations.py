"""The company is found under any header, and no column of names, companies or addresses is dropped in silence."""

import pytest

from tests.mail.lists.reading import ADDRESS, CODE, HEADER, NAME, OFFICE, ROW, card, in_memory

FIRM = "株式会社見本商事"
TRADE = """
得意先 得意先名 得意先名称 得意先名1 取引先 取引先名 仕入先 仕入先名 仕入先名称 仕入れ先 出荷先 出荷先名
納品先 納品先名 納入先名 請求先 請求先名 販売先 支払先名 発注先 外注先 委託先 協力会社 代理店名 販売店
加盟店名 業者名 顧問先 客先名 顧客名 送付先 お届け先名 正式名称 Supplier Vendor
""".split()


@pytest.mark.parametrize("header", TRADE)
def test_the_trade_s_headers(header):
    beside = in_memory(f"{header},担当者名,郵便番号,住所", f"{FIRM},{NAME},{CODE},{ADDRESS}")
    assert (card(beside.only), beside.codes) == (f"{CODE}|{ADDRESS}|{FIRM}|{NAME}様", [])
    alone = in_memory(f"{header},郵便番号,住所", f"{FIRM},{CODE},{ADDRESS}")
    assert card(alone.only) == f"{CODE}|{ADDRESS}|{FIRM}|御中"


@pytest.mark.parametrize("owner", ["仕入先", "得意先", "出荷先", "請求先", "法人", "企業"])
def test_every_header_may_say_whose_it_is(owner):
    header = ",".join(owner + field for field in ("コード", "名", "郵便番号", "住所", "担当者"))
    result = in_memory(header, f"S01,{FIRM},{CODE},{ADDRESS},{NAME}")
    assert (card(result.only), result.codes) == (f"{CODE}|{ADDRESS}|{FIRM}|{NAME}様", [])


def test_a_supplier_may_be_a_shop_or_a_person():
    result = in_memory(
        "仕入先名,担当者,住所",
        *(f"{who},{ADDRESS}" for who in (f"見本屋,{NAME}", "見本屋,", f"{NAME},", f"{FIRM},")),
    )
    assert [card(one).removeprefix(f"{ADDRESS}|") for one in result.recipients] == [
        f"見本屋|{NAME}様",
        "見本屋|御中",
        f"{NAME}様",
        f"{FIRM}|御中",
    ]


@pytest.mark.parametrize("header", ["得意先名", "出荷先"])
def test_beside_a_contact_plain_words_are_shops(header):
    result = in_memory(f"{header},担当者,住所", f"見本屋,{NAME},{ADDRESS}")
    assert (card(result.only), result.codes) == (f"{ADDRESS}|見本屋|{NAME}様", ["columns_guessed"])


def test_of_two_companies_the_piece_goes_where_the_goods_go():
    result = in_memory("得意先名,出荷先名,担当者,住所", f"例示工業,{FIRM},{NAME},{ADDRESS}")
    assert (card(result.only), result.codes) == (f"{ADDRESS}|{FIRM}|{NAME}様", ["company_column_unused"])


def test_a_second_line_goes_under_the_company():
    result = in_memory("得意先名1,得意先名2,担当者,住所", f"{FIRM},東京支店,{NAME},{ADDRESS}")
    assert card(result.only) == f"{ADDRESS}|{FIRM}|東京支店|{NAME}様"


@pytest.mark.parametrize("header", ["得意先名", "仕入先名", "お届け先名"])
def test_people_under_such_a_header_stay_people(header):
    result = in_memory(f"{header},担当者,住所", f"{NAME},見本 花子,{ADDRESS}")
    assert (card(result.only), result.codes) == (f"{ADDRESS}|{NAME}様", ["name_column_unused"])


@pytest.mark.parametrize("firm", [FIRM, "見本商事(株)", "㈲見本", "医療法人見本会"])
def test_the_company_is_found_by_its_cells(firm):
    result = in_memory(f"甲,{HEADER}", f"{firm},{ROW}", f"例示工業,{ROW}", f",{ROW}")
    assert ([bool(one.company) for one in result.recipients], result.codes) == (
        [True, True, False],
        ["columns_guessed"],
    )


@pytest.mark.parametrize(
    ("header", "cells", "code"),
    [
        ("取引銀行", "株式会社見本銀行", "company_column_unused"),
        ("甲,乙", f"{FIRM},例示工業株式会社", "company_column_unused"),
        ("会社名,仕入先", f"{FIRM},例示工業株式会社", "company_column_unused"),
        ("会社名,得意先", f"{FIRM},例示工業株式会社", "company_column_unused"),
        ("請求先", FIRM, "column_not_printed"),
        ("甲", "見本 花子", "name_column_unused"),
        ("甲", "佐藤花子", "name_column_unused"),
        ("保護者", "見本花子", "name_column_unused"),
        ("担当者", "見本 花子", "name_column_unused"),
        ("紹介者", "見本 花子", "column_not_printed"),
        ("実家", OFFICE, "address_column_unused"),
        ("旧住所", OFFICE, "column_not_printed"),
        ("請求先住所", OFFICE, "column_not_printed"),
    ],
)
def test_an_unread_column_is_reported(header, cells, code):
    result = in_memory(f"{HEADER},{header}", f"{ROW},{cells}")
    assert (result.only.name, result.only.address, result.codes) == (NAME, (ADDRESS,), [code])
    assert header.split(",")[-1] in result.findings[0].found


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("フリガナ", "カクウ タロウ"),
        ("甲", "かくう たろう"),
        ("表示", "架空太郎様"),
        ("業種", "製造業"),
        ("続柄", "友人"),
        ("甲", ADDRESS),
    ],
)
def test_readings_repeats_and_plain_words_are_not(header, cell):
    assert in_memory(f"{HEADER},{header}", f"{ROW},{cell}").codes == []
