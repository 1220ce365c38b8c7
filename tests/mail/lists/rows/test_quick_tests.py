"""The reader skips a step where a quick test shows that it has nothing to do. Skipping must change nothing."""

import random
from itertools import product
from typing import get_args

import pytest

from pluto.mail.lists import ListOptions, map_columns, recipient_reader, shapes
from pluto.mail.lists.rows import companies, places, recipient
from tests.mail.lists.reading import ADDRESS, CODE, HEADER, NAME

ANYWHERE = " ,　,\t,\n,\u200b,\xa0,?,〓,なし,NULL,-,ー,同上,上に同じ,〃,※,喪中,(,【"
ODD_NAMES = f"{ANYWHERE},太郎,様,殿,先生,さん,君,株式会社,商店,部長,担当,様方,総務課,東京都港区,・,_,1,■,Bob"
DATES = "36925,12.0,2001/2/3,1月2日,2-JAN,2001-02-03,2001-12-13,２００１－０２－０３"
ODD_PLACES = f"{ANYWHERE},東京都,世田谷区,1-2-3,１－２,{DATES}, ::: ,#N/A"
ODD_OFFICES = f"{ANYWHERE},㈱,(株),（財）,株),御中,様,行,MR,Dr.,担当,#N/A,逝去"
COLUMNS = {
    "郵便番号": (CODE, f"{ANYWHERE},1540023,',.0"),
    "住所": (ADDRESS, ODD_PLACES),
    "氏名": (NAME, ODD_NAMES),
    "姓": ("架空", ODD_NAMES),
    "名": ("太郎", ODD_NAMES),
    "都道府県": ("東京都", ODD_PLACES),
    "番地": ("1-2", ODD_PLACES),
    "建物名": ("架空荘101", ODD_PLACES),
    "会社名": ("見本商会", ODD_OFFICES),
    "部署": ("総務課", ODD_OFFICES),
    "役職": ("部長", ODD_OFFICES),
    "敬称": ("様", f"{ANYWHERE},先生,御中"),
    "連名": ("花子", ODD_NAMES),
    "国": ("日本", f"{ANYWHERE},USA,JP"),
    "宛先": ("自宅", f"{ANYWHERE},会社"),
    "自宅住所": (ADDRESS, ODD_PLACES),
    "会社住所": ("", ODD_PLACES),
}
HONORIFICS = get_args(ListOptions.model_fields["honorific"].annotation)
EVERY_OPTION = [
    ListOptions(honorific=honorific, omit_company=omit, send_to=side)
    for honorific, omit, side in product(HONORIFICS, (False, True), (None, "home", "company"))
]


def some_cell(rng, usual, odd):
    """Mostly the usual one, so that a row often has just one odd cell."""
    if rng.random() < 0.75:
        return usual
    return "".join(rng.choices([usual, usual, *odd.split(",")], k=rng.randint(0, 3)))


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        "住所,氏名,会社名,部署,役職,敬称,連名",
        "郵便番号,都道府県,住所,番地,建物名,姓,名,連名",
        f"{HEADER},国,会社名,宛先",
        "氏名,会社名,自宅住所,会社住所,連名",
        "住所,会社名,部署",
    ],
)
def test_without_the_quick_tests_every_row_reads_the_same(monkeypatch, header):
    header, rng = header.split(","), random.Random(header)
    mapping, _ = map_columns(header, [[COLUMNS[name][0] for name in header]])
    tables = [[[some_cell(rng, *COLUMNS[name]) for name in header] for _ in range(80)] for _ in EVERY_OPTION]

    def read_all():
        readers = (recipient_reader(mapping, options) for options in EVERY_OPTION)
        return [read(cells) for read, rows in zip(readers, tables, strict=True) for cells in rows]

    quick = read_all()
    monkeypatch.setattr(places, "clean_address_test", lambda lines: lambda text: None)
    monkeypatch.setattr(recipient, "is_clean_office", lambda *office: False)
    monkeypatch.setattr(recipient, "has_plain_letters", lambda name: None)
    monkeypatch.setattr(shapes, "has_plain_letters", lambda name: None)
    monkeypatch.setattr(companies, "_has_sign", lambda company: True)
    for fast, slow in zip(quick, read_all(), strict=True):
        assert fast == slow
    assert 0.1 < sum(bool(one.findings) for one in quick) / len(quick) < 0.9
