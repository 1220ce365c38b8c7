"""The loop through review.xlsx, edited with another library as a spreadsheet would."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from pluto.mail.review.sheet import JAPANESE_HEADERS
from pluto.mail.stages import order
from tests.jobs import HANAKO, HEADER, TARO, people, run, typeset, write_list

DAMAGED = (*TARO[:2], "?橋 太郎")
FIXED = "髙橋 太郎"


def key_of(header):
    return next(key for key, japanese in JAPANESE_HEADERS.items() if header in (key, japanese))


def review_rows(result):
    header, *rows = openpyxl.load_workbook(result.folder / "review.xlsx").active.values
    return [dict(zip(map(key_of, header), row, strict=True)) for row in rows]


def edit(result, changes):
    """Saves a copy with `changes`: source row → column → value."""
    book = openpyxl.load_workbook(result.folder / "review.xlsx")
    header, *rows = book.active.rows
    columns = [key_of(cell.value) for cell in header]
    by_row = {int(cells[0].value): cells for cells in rows}
    for row, values in changes.items():
        for column, value in values.items():
            by_row[row][columns.index(column)].value = value
    path = result.folder.with_suffix(".xlsx")
    book.save(path)
    return path


def again(result, changes, **options):
    out = result.folder.with_name(result.folder.name + "+")
    return run(result.folder.parent / "list.csv", out, corrections=edit(result, changes), **options)


def test_the_review_has_the_doubtful_rows_as_text(tmp_path):
    result = typeset(
        tmp_path, [HANAKO, DAMAGED, ("", TARO[1], "=1+1"), ("", HANAKO[1], "<r>x</r>")], block_rows=1
    )
    rows = review_rows(result)
    assert [(row["row"], row["status"], row["name"]) for row in rows] == [
        ("3", "保留", "?橋 太郎"),
        ("4", "印刷", "=1+1"),
        ("5", "印刷", "<r>x</r>"),
    ]
    assert "154-0023" in rows[1]["suggested"]
    cells = [cell for row in openpyxl.load_workbook(result.folder / "review.xlsx").active for cell in row]
    assert {(cell.data_type, cell.number_format) for cell in cells if cell.value} == {("s", "@")}


@pytest.mark.parametrize(
    ("lang", "other", "headers"),
    [("ja", "en", ["行", "判定", "状態", "氏名"]), ("en", "ja", ["row", "accept", "status", "name"])],
)
def test_the_headers_are_in_the_jobs_language_and_either_is_read(tmp_path, lang, other, headers):
    first = typeset(tmp_path, [DAMAGED], lang=lang)
    header = next(openpyxl.load_workbook(first.folder / "review.xlsx").active.values)
    assert [header[at] for at in (0, 1, 2, 12)] == headers
    assert all(name.isascii() == (lang == "en") for name in header)
    assert again(first, {2: {"name": FIXED}}, lang=other).column("name") == [FIXED]


def test_a_workbook_of_version_0_1_0_is_taken_with_what_it_carries(tmp_path):
    """It was made from these rows, with --dedupe and with 見本 花子 as an opt-out."""
    first = typeset(tmp_path, [DAMAGED, ("", HANAKO[1], "見本 桜子"), HANAKO, TARO, TARO])
    shutil.copy(Path(__file__).with_name("review-0.1.0.xlsx"), first.folder / "review.xlsx")
    second = again(first, {2: {"name": FIXED}, 3: {"accept": "○"}})
    assert second.column("status") == ["printed", "printed", "excluded", "printed", "excluded"]
    assert (second.rows[0]["name"], second.summary["to_review"]) == (FIXED, 0)


def test_an_untouched_review_changes_nothing(tmp_path):
    first = typeset(
        tmp_path, [DAMAGED, ("", TARO[1] + " 架空荘\n2号", "=1+1"), ("", HANAKO[1], "<b>_x0041_")]
    )
    second = again(first, {})
    assert (second.rows, second.findings) == (first.rows, first.findings)


def test_a_fix_lands_on_its_row_alone(tmp_path):
    rows = [(*row, f"id{at}") for at, row in enumerate([HANAKO, (TARO[0], TARO[1] + " ※置き配", DAMAGED[2])])]
    first = typeset(tmp_path, rows, (*HEADER, "ID"))
    second = again(first, {3: {"name": FIXED}})
    assert second.rows[0] == first.rows[0]
    assert second.rows[1].items() >= {"status": "printed", "name": FIXED, "ID": "id1"}.items()
    assert second.rows[1]["remarks"] == first.rows[1]["remarks"] != ""
    assert "髙橋太郎" in second.pages()["pages-0001.pdf"][1]


def test_a_formula_like_name_survives_a_fix_elsewhere_in_its_row(tmp_path):
    second = again(typeset(tmp_path, [("", TARO[1], "=1+1")]), {2: {"line2": "架空荘"}})
    assert (second.rows[0]["name"], second.rows[0]["line2"]) == ("'=1+1", "架空荘")


def test_joint_names_can_be_fixed(tmp_path):
    second = again(typeset(tmp_path, [(*TARO, "?子")], (*HEADER, "連名")), {2: {"joint_names": "花子/一郎"}})
    assert all(name in second.pages()["pages-0001.pdf"][0] for name in ("花子", "一郎"))
    third = run(second.folder / "cleaned.csv", tmp_path / "third")
    assert third.pages() == second.pages()


@pytest.mark.parametrize(
    ("mark", "status"), [("○", "printed"), (" YES ", "printed"), (1, "printed"), ("×", "held")]
)
def test_accepting_releases_a_held_row(tmp_path, mark, status):
    assert again(typeset(tmp_path, [DAMAGED]), {2: {"accept": mark}}).column("status") == [status]


def test_accepting_never_prints_an_empty_box_or_a_date(tmp_path):
    rows = [(*HANAKO[:2], "見本 \U0010fffd", ""), (TARO[0], "東京都世田谷区若林", TARO[2], "2001/2/3")]
    second = again(typeset(tmp_path, rows, (*HEADER, "番地")), {2: {"accept": "○"}, 3: {"accept": "○"}})
    assert second.column("status") == ["held", "printed"]
    assert second.rows[1]["line1"] == "東京都世田谷区若林1-2-3"


def test_a_typed_and_accepted_code_is_not_repaired_again(tmp_path):
    first = typeset(tmp_path, [("154-0024", *TARO[1:])])
    assert first.column("postal_code") == ["154-0023"]
    assert again(first, {2: {"postal_code": "154-0024", "accept": "○"}}).column("postal_code") == ["154-0024"]


def test_fixes_of_earlier_rounds_are_kept(tmp_path):
    first = typeset(tmp_path, [DAMAGED, (*HANAKO[:2], "見本 ?子")])
    third = again(again(first, {2: {"name": FIXED}}), {3: {"name": "見本 花子"}})
    assert (third.column("name"), third.summary["printed"]) == ([FIXED, "見本 花子"], 2)


def test_nobody_gets_two_pieces_and_no_opt_out_one_though_the_options_are_forgotten(tmp_path):
    optouts = write_list(tmp_path / "stop.csv", [HANAKO])
    rows = [(*TARO[:2], FIXED), DAMAGED, (*HANAKO[:2], "見本 ?子"), HANAKO]
    first = typeset(tmp_path, rows, suppress=optouts, dedupe=True)
    second = again(first, {3: {"name": FIXED, "accept": "○"}, 4: {"name": "見本 花子", "accept": "○"}})
    assert second.column("status") == ["printed", "excluded", "excluded", "excluded"]
    assert again(second, {}).column("status") == second.column("status")


def test_moving_an_opt_out_does_not_get_round_the_list(tmp_path):
    first = typeset(tmp_path, [("", *TARO[1:])], suppress=write_list(tmp_path / "stop.csv", [TARO]))
    assert again(first, {2: {"line1": HANAKO[1], "accept": "○"}}).column("status") == ["excluded"]


@pytest.mark.parametrize("other", [[HANAKO, DAMAGED], [DAMAGED], [DAMAGED, (*HANAKO[:2], "見本 桜子")]])
def test_another_list_is_refused(tmp_path, other):
    first = typeset(tmp_path, [DAMAGED, HANAKO])
    write_list(tmp_path / "list.csv", other)
    assert again(first, {2: {"name": FIXED}}).summary["code"] == "corrections_other_list"


def test_the_same_list_saved_another_way_is_taken(tmp_path):
    first = typeset(tmp_path, [DAMAGED, HANAKO])
    write_list(tmp_path / "list.csv", [DAMAGED, HANAKO], encoding="cp932")
    assert again(first, {2: {"name": FIXED}}, block_rows=1).summary["printed"] == 2


@pytest.mark.parametrize(
    ("change", "code"),
    [({"row": "3"}, "corrections_row_changed"), ({"accept": "後で"}, "corrections_accept_unclear")],
)
def test_an_unclear_review_is_refused(tmp_path, change, code):
    assert again(typeset(tmp_path, [DAMAGED, HANAKO]), {2: change}).summary["code"] == code


def test_a_file_that_is_no_review_is_refused(tmp_path):
    other = write_list(tmp_path / "other.csv", [TARO])
    assert typeset(tmp_path, [TARO], corrections=other).summary["code"] == "corrections_unreadable"


def test_a_review_that_is_too_long_keeps_the_held_rows(tmp_path, monkeypatch):
    monkeypatch.setitem(order.__globals__, "MAX_REVIEW_ROWS", 3)
    result = typeset(tmp_path, [*(("", *row[1:]) for row in people(5)), DAMAGED])
    assert [row["row"] for row in review_rows(result)] == ["2", "3", "7"]
    assert result.found("review_cut") == {"": "3 / 6"}


@pytest.mark.parametrize("row", [(*TARO[:2], "架空荘", TARO[2]), (*TARO[:2], "同上"), (*TARO[:2], "#N/A")])
def test_stray_cells_and_stand_ins_need_an_edit_and_not_only_a_tick(tmp_path, row):
    first = typeset(tmp_path, [HANAKO, row])
    for change in ({}, {"line2": "見本荘"}):
        assert again(first, {3: {"accept": "○", **change}}).column("status") == ["printed", "held"]
    assert again(first, {3: {"name": FIXED}}).column("status") == ["printed", "printed"]


@pytest.mark.parametrize(("mark", "status"), [("×", "excluded"), ("No", "excluded"), (False, "printed")])
def test_a_cross_leaves_a_doubtful_row_out_for_good(tmp_path, mark, status):
    second = again(typeset(tmp_path, [TARO, TARO]), {3: {"accept": mark}})
    assert second.column("status") == again(second, {}).column("status") == ["printed", status]


def test_an_edit_neither_settles_an_unclear_flag_nor_adds_an_honorific(tmp_path):
    first = typeset(
        tmp_path, [(*HANAKO, "", "可"), (*DAMAGED, "なし", "確認中")], (*HEADER, "敬称", "DM可否")
    )
    assert again(first, {3: {"name": FIXED}}).column("status") == ["printed", "held"]
    row = again(first, {3: {"name": FIXED, "accept": "○"}}).rows[1]
    assert (row["status"], row["honorific"]) == ("printed", "")


def test_a_row_is_as_high_as_its_messages(tmp_path):
    sheet = openpyxl.load_workbook(typeset(tmp_path, [("", *DAMAGED[1:])]).folder / "review.xlsx").active
    assert sheet.row_dimensions[2].height >= 15 * len(sheet["D2"].value.splitlines()) >= 30


@pytest.mark.parametrize("name", ["架空 太郎・花子", "架空 太郎様 花子様", "架空 太郎、架空 花子"])
def test_people_in_one_cell_are_joint_names_in_every_round(tmp_path, name):
    expected = typeset(tmp_path, [(*TARO, "花子")], (*HEADER, "連名")).pages()
    first = typeset(tmp_path, [("", TARO[1], name)])
    assert first.pages() == expected
    assert again(first, {2: {"postal_code": "1540023"}}).pages() == expected
    assert run(first.folder / "cleaned.csv", tmp_path / "cleaned").pages() == expected
