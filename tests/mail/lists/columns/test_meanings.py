import pytest

from pluto.findings import Refusal
from pluto.mail.lists import ListOptions, column_meanings, map_columns, reassign_column, recipient_reader
from tests.mail.lists.reading import ADDRESS, CODE, NAME, card


def test_a_header_alone_gives_a_reader():
    mapping, findings = map_columns(["氏名", "〒", "住所", "連名"])
    recipient = recipient_reader(mapping, ListOptions())([NAME, CODE, ADDRESS, "花子"])
    assert (card(recipient), findings) == (f"{CODE}|{ADDRESS}|{NAME}様|花子様", [])


def test_rows_settle_unknown_headers_and_blank_flags():
    rows = [[ADDRESS, NAME, ""], [ADDRESS, NAME, "○"]]
    mapping, findings = map_columns(["甲", "乙", "印刷"], rows)
    assert [finding.code for finding in findings] == ["columns_guessed"]
    assert [recipient_reader(mapping, ListOptions())(row).excluded for row in rows] == [True, False]


@pytest.mark.parametrize("header", [[], [""], ["氏名"], ["住所", "甲"]])
def test_a_refused_table_still_has_meanings(header):
    with pytest.raises(Refusal):
        map_columns(header)
    assert column_meanings(header) == [{"氏名": "name", "住所": "address"}.get(name, "") for name in header]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([], "postal_code,address,name,company,,"),
        ([(4, "name")], "postal_code,address,,company,name,"),
        ([(3, "")], "postal_code,address,name,,,"),
        ([(3, "department")], "postal_code,address,name,department,,"),
        ([(4, "address")], "postal_code,address,name,company,address,"),
        ([(4, "joint"), (5, "joint"), (4, "skip")], "postal_code,address,name,company,skip,joint"),
        ([(2, "surname"), (4, "given_name")], "postal_code,address,surname,company,given_name,"),
        ([(1, ""), (5, "address")], "postal_code,,name,company,,address"),
    ],
)
def test_a_meaning_can_be_changed(changes, expected):
    header, options = ["郵便番号", "住所", "氏名", "会社名", "A", "E"], ListOptions()
    for column, field in changes:
        options = reassign_column(column_meanings(header, options=options), options, column, field)
    assert ",".join(column_meanings(header, options=options)) == expected
