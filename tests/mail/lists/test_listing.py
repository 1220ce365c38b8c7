"""Which rows are data, and what is said about the file as a whole."""

import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.findings import Problem, Refusal
from tests.mail.lists.reading import ADDRESS, CODE, HEADER, NAME, ROW, Read, card, codes, line, read


def test_rows_keep_the_numbers_that_a_spreadsheet_shows(tmp_path):
    result = read(
        tmp_path, "顧客一覧", "", HEADER, f'{CODE},"{ADDRESS}\n架空荘",{NAME}', ",,", "　", ROW, HEADER, ROW
    )
    assert result.numbers == [4, 7, 9]
    assert result.recipients[0].address == (f"{ADDRESS} 架空荘",)
    assert result.codes == ["title_rows_skipped"]


def test_a_letterhead_is_not_a_recipient(tmp_path):
    result = read(tmp_path, f"差出人,{ADDRESS},", HEADER, ROW)
    assert (result.numbers, result.codes) == ([3], ["address_above_header"])


def test_a_second_table_does_not_hide_the_first(tmp_path):
    result = read(tmp_path, HEADER, ROW, "氏名,敬称,郵便番号,住所", f"{NAME},様,{CODE},{ADDRESS}")
    assert (result.numbers, codes(result.recipients[0])) == ([2, 3, 4], [])
    assert "row_shifted" in codes(result.recipients[2])


def test_rows_sorted_above_their_header_are_not_lost(tmp_path):
    assert read(tmp_path, ROW, ROW, HEADER, ROW).numbers == [1, 2, 4]


@pytest.mark.parametrize(
    "rows",
    [
        [f"{CODE},{ADDRESS},", ROW, f",,{NAME}"],
        [f",,{NAME}", ROW, f"{CODE},{ADDRESS},"],
        [f"{CODE},{ADDRESS}", ROW, f",,{NAME}"],
        [*[ROW] * 1200, f",,{NAME}"],
        [*[ROW] * 20, f"{CODE},{ADDRESS},"],
    ],
)
def test_a_slipped_column(tmp_path, rows):
    assert read(tmp_path, HEADER, *rows).codes == ["column_slipped"]


@pytest.mark.parametrize(
    "rows", [[f"{CODE},{ADDRESS},", ROW], [*[ROW] * 20, ",,以上"], [ROW, f"{CODE},{ADDRESS},"]]
)
def test_one_incomplete_row_is_no_slip(tmp_path, rows):
    assert read(tmp_path, HEADER, *rows).codes == []


@pytest.mark.parametrize("last", [f"{CODE},東京都世田", "154-0", f'{CODE},{ADDRESS},"架空 太'])
@pytest.mark.parametrize("count", [2, 20])
def test_a_cut_off_last_row_is_reported_and_held(tmp_path, last, count):
    result = read(tmp_path, HEADER, *[ROW] * count, last, end="")
    assert result.codes == ["last_row_cut"]
    assert codes(result.recipients[-1]) in (["addressee_missing"], ["name_damaged"])


def test_a_cut_inside_the_address_is_reported(tmp_path):
    rows = ["氏名,住所,メモ", *[f"{NAME},{ADDRESS},友人"] * 3]
    result = read(tmp_path, *rows, f"{NAME},東京都世田谷区若林1-2", end="")
    assert (result.codes, codes(result.recipients[-1])) == (["last_row_cut"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
def test_a_file_cut_inside_a_character(tmp_path, encoding):
    path = tmp_path / "list.csv"
    path.write_bytes(f"{HEADER}\n{ROW}\n{ROW}".encode(encoding)[:-1])
    result = Read(path)
    assert (result.codes, [codes(r) for r in result.recipients]) == (["last_row_cut"], [[], ["name_damaged"]])


def test_no_last_line_end_and_short_rows_are_ordinary(tmp_path):
    assert read(tmp_path, HEADER, ROW, ROW, end="").codes == []
    assert read(tmp_path, f"{HEADER},メモ", ROW, f"{ROW},友人", ROW, end="").codes == []
    assert read(tmp_path, f"{HEADER},メモ", f"{ROW},友人", ROW).codes == []


def test_a_printed_cell_has_a_lower_limit_than_a_note(tmp_path):
    assert len(read(tmp_path, f"{HEADER},メモ", f"{ROW},{'あ' * 5000}").rows) == 1
    for row, limit in ((ROW + "あ" * 1000, "1,000"), (f"{ROW},{'あ' * 40_000}", "32,767")):
        with pytest.raises(Refusal) as refusal:
            read(tmp_path, f"{HEADER},メモ", ROW, row)
        assert (refusal.value.code, refusal.value.values) == (
            "table_cell_too_long",
            {"row": "3", "limit": limit},
        )


@pytest.mark.parametrize(
    ("header", "marks", "printed"),
    [
        ("印刷", ["○", "×", "〇"], [True, False, True]),
        ("印刷", ["TRUE", "FALSE", "1.0"], [True, False, True]),
        ("印刷", ["○", "", ""], [True, False, False]),
        ("印刷", ["", "しない", ""], [True, False, True]),
        ("印刷", ["", "", ""], [True, True, True]),
        ("印刷", ["2020/1/2", "", "2021/1/2"], [True, True, True]),
        ("印刷", [""] * 1100 + ["1"], [False] * 1100 + [True]),
        ("Shipping", ["0", "0"], [True, True]),
        ("印刷", [""] * 1100, [True] * 1100),
        ("DM不可", ["1", "", "0", "不可"], [False, True, True, False]),
        ("表印刷済", ["1", "0"], [True, True]),
    ],
)
def test_print_flags(tmp_path, header, marks, printed):
    result = read(tmp_path, f"{HEADER},{header}", *(f"{ROW},{mark}" for mark in marks))
    assert [not recipient.excluded for recipient in result.recipients] == printed
    assert [codes(r) for r in result.recipients] == [[] if on else ["print_flag_off"] for on in printed]


def test_flags_that_say_neither(tmp_path):
    result = read(tmp_path, f"{HEADER},印刷", *(f"{ROW},{mark}" for mark in ("1", "0", "", "保留")))
    assert [codes(recipient) for recipient in result.recipients[2:]] == [
        ["print_flag_blank"],
        ["print_flag_unclear"],
    ]


def test_one_order_may_go_to_two_people(tmp_path):
    result = read(
        tmp_path, f"注文番号,{HEADER}", f"1,{ROW}", f"1,{CODE},{ADDRESS},見本 花子", f"1,{ROW}", f",{ROW}"
    )
    assert [recipient.excluded for recipient in result.recipients] == [False, False, True, False]
    assert result.recipients[2].findings[0].suggested == "2"


def test_a_workbook_with_a_cover_sheet_numbers_and_dates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["送付リスト"])
    sheet = book.create_sheet("名簿")
    for row in (
        [],
        [None, "郵便番号", "住所", "番地", "氏名"],
        [None, 950045, "北海道士別市東丘", 12, NAME],
        [None, 1540023, "東京都世田谷区若林", datetime.date(2001, 2, 3), NAME],
    ):
        sheet.append(row)
    book.create_sheet("空")
    book.save(tmp_path / "list.xlsx")
    result = Read(tmp_path / "list.xlsx")
    assert (result.numbers, result.codes, result.mapping.others) == ([3, 4], ["sheets_unread"], [])
    assert card(result.recipients[0]) == f"950045|北海道士別市東丘|12|{NAME}様"
    assert result.recipients[1].findings == (("lot_is_date", "2001/2/3", "1-2-3"),)
    assert Read(tmp_path / "list.xlsx", sheet=2).codes == []


CELLS = st.sampled_from(
    [
        "",
        " ",
        CODE,
        ADDRESS,
        NAME,
        "東京都",
        "港区",
        "1",
        "36925",
        "様",
        "御中",
        "㈱",
        "自宅",
        "会社",
        "○",
        "?",
        "a\nb",
        "/",
    ]
)
HEADERS = st.sampled_from(
    [
        "郵便番号",
        "住所",
        "住所2",
        "番地",
        "号",
        "都道府県",
        "氏名",
        "姓",
        "名",
        "敬称",
        "連名",
        "連名敬称",
        "会社名",
        "会社住所",
        "自宅住所",
        "宛先",
        "印刷",
        "注文ID",
        "国",
        "役職",
        "？",
    ]
)


@settings(max_examples=300)
@given(st.lists(HEADERS, max_size=7), st.lists(st.lists(CELLS, max_size=8), max_size=5), st.booleans())
def test_any_table_is_read_or_refused(tmp_path_factory, header, rows, stopping):
    try:
        result = read(
            tmp_path_factory.getbasetemp(),
            line(header),
            *map(line, rows),
            stopping=HEADER.split(",") if stopping else None,
        )
    except Problem as problem:
        messages = [problem.message(lang) for lang in ("ja", "en")]
    else:
        assert result.numbers == sorted(result.numbers)
        assert all(len(cells) >= result.mapping.named for _, cells in result.rows)
        messages = [
            finding.message("ja") for recipient in result.recipients for finding in recipient.findings
        ]
    assert all(messages)


def test_a_cover_sheet_with_the_sender_and_a_filtered_list(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["見本 花子", ADDRESS])
    sheet = book.create_sheet("名簿")
    for text in (HEADER, ROW, ROW):
        sheet.append(text.split(","))
    sheet.row_dimensions[2].hidden = True
    book.save(tmp_path / "list.xlsx")
    result = Read(tmp_path / "list.xlsx")
    assert (result.numbers, result.codes) == ([2, 3], ["sheets_unread", "rows_hidden"])
