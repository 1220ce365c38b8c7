import shutil
from array import array

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.mail.selection import duplicates
from tests.jobs import HANAKO, HEADER, TARO, people, typeset, write_list

AT_HOME = TARO[:2]
WIFE = (*AT_HOME, "架空 花子")
LODGER = (*AT_HOME, "見本 次郎")


@pytest.mark.parametrize(
    "again",
    [
        TARO,
        ("", "世田谷区若林一丁目２番３号", "架空　太郎"),
        ("1540023", "東京都世田谷区若林１－２－３", "架空太郎 様"),
    ],
)
def test_a_duplicate_is_reported_and_left_out_on_request(tmp_path, again):
    rows = [TARO, *people(6), again]
    reported = typeset(tmp_path, rows, block_rows=2)
    assert (reported.found("duplicate"), reported.summary["printed"]) == ({"9": "2"}, 8)
    deduped = typeset(tmp_path, rows, block_rows=2, dedupe=True)
    assert (deduped.found("duplicate_excluded"), deduped.column("status")[-1]) == ({"9": "2"}, "excluded")


@pytest.mark.parametrize(
    "other",
    [
        WIFE,
        LODGER,
        (TARO[0], "東京都世田谷区若林1-23", TARO[2]),
        (TARO[0], TARO[1] + " 架空荘2号室", TARO[2]),
    ],
)
def test_another_person_or_place_is_no_duplicate(tmp_path, other):
    assert typeset(tmp_path, [TARO, other], dedupe=True).summary["printed"] == 2


@pytest.mark.parametrize("ending", ["", "-203", " 架空ハイツ"])
def test_the_same_name_in_another_room_is_a_warning_and_never_left_out(tmp_path, ending):
    rows = [(TARO[0], TARO[1] + more, TARO[2]) for more in (" 架空ハイツ203", ending)]
    result = typeset(tmp_path, rows, dedupe=True)
    assert (result.found("duplicate_perhaps"), result.summary["printed"]) == ({"3": "2"}, 2)


@pytest.mark.parametrize(
    ("lot", "room"), [("1-2-3", "101"), ("1-2-3", "2"), ("123-456", "101"), ("123", "101")]
)
def test_a_room_is_the_same_joined_on_or_apart(tmp_path, lot, room):
    rows = [(TARO[0], f"東京都世田谷区若林{lot}{more}", TARO[2]) for more in (f"-{room}", f" {room}号室")]
    assert typeset(tmp_path, rows, dedupe=True).column("status") == ["printed", "excluded"]


def test_a_household_is_an_address_and_a_surname(tmp_path):
    rows = [TARO, WIFE, LODGER, (*AT_HOME, "架空三郎")]
    assert typeset(tmp_path, rows).found("duplicate_household") == {"3": "2", "5": "2"}
    result = typeset(tmp_path, rows, dedupe_by="household")
    assert result.column("status") == ["printed", "excluded", "printed", "excluded"]


def test_colleagues_and_departments_each_get_their_piece(tmp_path):
    rows = [(*TARO, "架空商事", ""), (*WIFE, "架空商事", "")]
    rows += [(*AT_HOME, "", "架空商事", part) for part in ("総務部", "営業部", "総務部")]
    result = typeset(tmp_path, rows, (*HEADER, "会社名", "部署"), dedupe=True, dedupe_by="household")
    assert result.column("status") == ["printed"] * 4 + ["excluded"]


def test_a_joint_name_counts_but_is_never_lost(tmp_path):
    header = (*HEADER, "連名")
    assert typeset(tmp_path, [(*TARO, "花子"), (*WIFE, "")], header, dedupe=True).summary["excluded"] == 1
    result = typeset(tmp_path, [(*WIFE, ""), (*TARO, "花子")], header, dedupe=True)
    assert (result.summary["printed"], result.found("duplicate_in_part")) == (2, {"3": "2"})


def test_a_held_row_does_not_cost_its_twin_the_piece(tmp_path):
    rows = [(*TARO, "\U0010fffd"), (*TARO, "")]
    assert typeset(tmp_path, rows, (*HEADER, "役職"), dedupe=True).column("status") == ["held", "printed"]


@pytest.mark.parametrize(
    ("header", "entry", "options", "excluded"),
    [
        (HEADER, ("", "世田谷区若林1丁目2-3", "架空太郎"), {}, ["2"]),
        (HEADER, (TARO[0], TARO[1] + " 架空ハイツ203", TARO[2]), {}, ["2"]),
        (HEADER, TARO, {"suppress_by": "household"}, ["2", "3"]),
        (HEADER[:2], AT_HOME, {}, ["2", "3", "4"]),
        (HEADER[2:], ("見本　花子",), {}, ["5"]),
    ],
)
def test_an_opt_out_gets_no_piece_and_names_its_entry(tmp_path, header, entry, options, excluded):
    optouts = write_list(tmp_path / "喪中.csv", [entry], header, "cp932")
    result = typeset(tmp_path, [TARO, WIFE, LODGER, HANAKO], suppress=optouts, **options)
    assert result.found("suppressed") == dict.fromkeys(excluded, "喪中.csv:2")
    assert [row["row"] for row in result.rows if row["status"] == "excluded"] == excluded


def test_an_opt_out_among_joint_names_stops_the_piece(tmp_path):
    optouts = write_list(tmp_path / "stop.csv", [WIFE])
    assert (
        typeset(tmp_path, [(*TARO, "花子")], (*HEADER, "連名"), suppress=[optouts]).summary["excluded"] == 1
    )


def test_a_near_miss_and_a_damaged_entry_are_warnings(tmp_path):
    optouts = write_list(
        tmp_path / "stop.csv", [(TARO[0], TARO[1] + "3", TARO[2]), (*HANAKO[:2], "?本 花子")]
    )
    result = typeset(tmp_path, [TARO, HANAKO], suppress=optouts)
    assert result.found("suppressed_perhaps")["2"] == "stop.csv:2"
    assert result.found("suppress_entry_damaged") == {"": "stop.csv:3"}


def test_an_unreadable_suppression_list_stops_the_job(tmp_path):
    (tmp_path / "stop.csv").write_bytes(bytes(range(256)))
    summary = typeset(tmp_path, [TARO], suppress=tmp_path / "stop.csv").summary
    assert (summary["status"], summary["code"]) == ("refused", "suppress_unreadable")
    assert "stop.csv" in summary["message"]


@given(
    st.lists(st.lists(st.sampled_from([0, 1, 2**62, 2**63, 2**63 + 1, 2**64 - 1]), max_size=4), max_size=4)
)
def test_shared_hashes_are_found_across_blocks_and_ranges(blocks):
    everything = [place for block in blocks for place in block]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(duplicates, "KEYS_AT_ONCE", 2)
        shared = duplicates.shared_hashes([array("Q", sorted(block)) for block in blocks])
    assert shared == {place for place in everything if everything.count(place) > 1}


@pytest.mark.parametrize(
    ("row", "entry"),
    [
        ((TARO[0], TARO[1] + " 架空荘203", TARO[2]), (TARO[0], TARO[1] + "-203", TARO[2])),
        ((TARO[0], TARO[1] + "-203", TARO[2]), TARO),
        (TARO, ("", "東京都世田谷区", TARO[2])),
        (TARO, ("", "世田谷区若林", TARO[2])),
        (TARO, (*AT_HOME, "架空")),
        (TARO, (*AT_HOME, "架空家")),
        (TARO, (*AT_HOME, "架空 太郎（喪中）")),
        (TARO, (*AT_HOME, "故 架空 太郎")),
        (WIFE, (*AT_HOME, "架空 太郎様 花子様")),
        ((*AT_HOME, "架空 太郎・花子"), WIFE),
        ((*AT_HOME, "架空商事(株)"), (*AT_HOME, "架空商事")),
    ],
)
def test_an_opt_out_that_is_written_loosely_still_counts(tmp_path, row, entry):
    others = [LODGER, (*HANAKO[:2], row[2])]
    result = typeset(tmp_path, [row, *others], suppress=write_list(tmp_path / "stop.csv", [entry]))
    assert result.column("status") == ["excluded", "printed", "printed"]


def test_an_opt_out_with_hardly_an_address_is_a_warning_to_namesakes(tmp_path):
    optouts = write_list(tmp_path / "stop.csv", [("", "東京都", TARO[2])])
    assert typeset(tmp_path, [TARO, HANAKO], suppress=optouts).found("suppressed_perhaps") == {
        "2": "stop.csv:2"
    }


@pytest.mark.parametrize(
    ("first", "joint", "entry"), [("佐々木太郎", "花子", "佐々木 花子"), (TARO[2], "見本花子", HANAKO[2])]
)
def test_an_opt_out_among_joint_names_without_spaces(tmp_path, first, joint, entry):
    optouts = write_list(tmp_path / "stop.csv", [(*AT_HOME, entry)])
    result = typeset(tmp_path, [(*AT_HOME, first, joint)], (*HEADER, "連名"), suppress=optouts)
    assert result.column("status") == ["excluded"]


def test_people_in_one_cell_are_compared_one_by_one(tmp_path):
    result = typeset(
        tmp_path, [(*AT_HOME, "架空 太郎・花子"), WIFE, (*AT_HOME, "架空 太郎(会員)")], dedupe=True
    )
    assert result.column("status") == ["printed", "excluded", "excluded"]


def test_every_sheet_of_an_opt_out_workbook_counts(tmp_path):
    book = openpyxl.Workbook()
    for title, rows in {
        "喪中": [HEADER, TARO],
        "返送": [HEADER[::-1], HANAKO[::-1]],
        "ID": [[1], [2]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "stop.xlsx")
    result = typeset(tmp_path, [TARO, HANAKO, LODGER], suppress=tmp_path / "stop.xlsx")
    assert result.found("suppressed") == {"2": "stop.xlsx[喪中]:2", "3": "stop.xlsx[返送]:2"}
    assert result.found("suppress_part_unread") == {"": "stop.xlsx[ID]"}


def test_an_opt_out_reaches_the_other_rows_of_a_job_in_any_block(tmp_path):
    header = (*HEADER, "会員番号", "DM不可", "印刷")
    rows = [
        (*AT_HOME, "斉藤 太郎", "", "", "○"),
        (*HANAKO, "", "", "○"),
        ("810-0001", "福岡市中央区天神1-1-1", "齋藤 太郎", "7", "", "○"),
        (*HANAKO, "", "", "×"),
        (*AT_HOME, "齋藤 太郎", "7", "1", "○"),
    ]
    result = typeset(tmp_path, rows, header, block_rows=2)
    assert result.column("status") == ["excluded", "printed", "excluded", "excluded", "excluded"]
    assert result.found("opted_out_elsewhere") == {"2": "6", "4": "6"}
    assert result.found("duplicate_not_printed") == {"3": "5"}


def test_customer_numbers_stop_rows_in_this_round_and_the_next(tmp_path):
    header, rows = ("会員番号", *HEADER, "備考"), [("A1", *TARO, "喪中"), ("A2", *HANAKO, "")]
    stops = [
        write_list(tmp_path / "stop.csv", [("A2",)], header[:1]),
        write_list(tmp_path / "other.csv", [("2",)], header[:1]),
        write_list(tmp_path / "far.csv", [LODGER]),
    ]
    first = typeset(tmp_path, rows, header, suppress=stops)
    assert first.found("suppressed") == {"3": "stop.csv:2"}
    assert first.found("suppress_matches_nobody") == {"": "other.csv"}
    assert first.found("suppress_unused") == {"": "far.csv"}
    review = shutil.copy(first.folder / "review.xlsx", tmp_path)
    assert typeset(tmp_path, rows, header, corrections=review).column("status") == ["printed", "excluded"]
