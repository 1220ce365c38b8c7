import html
import re

import openpyxl
import pytest
import xlsxwriter

import pluto
from pluto.mail.row_ids import name_lists
from tests.jobs import HANAKO, HEADER, TARO, command_in_process, page_texts, people, read_csv, run, write_list

JIRO = ("900-0015", "沖縄県那覇市久茂地1-1-1", "架空 次郎")
LOST = ("", "どこか", "架空 迷子")


@pytest.fixture
def lists(tmp_path):
    """Three lists with other headers, encodings and formats. TARO is on all, and HANAKO twice on the second."""
    members = write_list(tmp_path / "members.csv", [(*TARO, "A1"), (*JIRO, "A2")], (*HEADER, "会員番号"))
    shop = write_list(
        tmp_path / "通販, 秋.csv",
        [(one[2], one[1], one[0], "web") for one in (HANAKO, TARO, LOST, HANAKO)],
        ("お名前", "ご住所", "〒", "list"),
        "cp932",
    )
    with xlsxwriter.Workbook(tmp_path / "fair.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(
            [["展示会"], ["会員番号", *HEADER], ["C1", *TARO], ["C2", *next(people(1))]]
        ):
            sheet.write_row(at, 0, row)
    return [members, shop, tmp_path / "fair.xlsx"]


def places(rows, *more):
    return [(row["list"], row["row"], *(row[name] for name in more)) for row in rows]


def test_each_row_traces_back_and_the_earlier_list_wins(tmp_path, lists):
    result, shop = run(lists, tmp_path / "out", proof=True), lists[1].name
    assert places(result.rows, "status", "piece", "会員番号", "source list") == [
        ("members.csv", "2", "printed", "1", "A1", ""),
        ("members.csv", "3", "printed", "2", "A2", ""),
        (shop, "2", "printed", "3", "", "web"),
        (shop, "3", "excluded", "", "", "web"),
        (shop, "4", "held", "", "", "web"),
        (shop, "5", "printed", "4", "", "web"),
        ("fair.xlsx", "3", "excluded", "", "C1", ""),
        ("fair.xlsx", "4", "printed", "5", "C2", ""),
    ]
    assert set(places(result.findings, "code", "found")) >= {
        (shop, "3", "duplicate_excluded", "members.csv:2"),
        (shop, "5", "duplicate", f"{shop}:2"),
        ("fair.xlsx", "", "title_rows_skipped", "1"),
    }
    assert [(one["rows"], one["printed"], one["overlaps"]) for one in result.summary["lists"]] == [
        (2, 2, {}),
        (4, 2, {"members.csv": 1}),
        (2, 1, {"members.csv": 1}),
    ]
    assert "members.csv:2" in page_texts(result.folder / "proof.pdf")[0]


@pytest.mark.parametrize(("dedupe", "printed"), [(True, 4), (False, 7)])
def test_dedupe_can_reach_into_each_list_or_be_switched_off(tmp_path, lists, dedupe, printed):
    summary = pluto.check(iter(lists), tmp_path / "out", dedupe=dedupe, workers=1)
    assert (summary.printed, summary.lists[1].overlaps) == (printed, {"members.csv": 1})


def test_the_pages_are_those_of_the_lists_joined_whatever_the_blocks(tmp_path):
    rows, options = list(people(60)), {"presort": True, "barcode": True, "estimate": True}
    whole = run([write_list(tmp_path / "whole.csv", rows)], tmp_path / "whole", **options)
    parts = [write_list(tmp_path / f"{at}.csv", rows[at : at + 20]) for at in (0, 20, 40)]
    joined = run(parts, tmp_path / "joined", block_rows=7, **options)
    for name in ("pages-0001.pdf", "districts.csv", "declaration.csv"):
        assert (joined.folder / name).read_bytes() == (whole.folder / name).read_bytes()
    assert ("list" in whole.rows[0], "lists" in whole.summary) == (False, False)


def test_an_opt_out_on_any_list_and_a_stop_list_reach_all_lists(tmp_path, lists):
    late = write_list(tmp_path / "late.csv", [(*TARO, "○"), (*LOST, "")], (*HEADER, "DM不可"))
    stop = write_list(tmp_path / "stop.csv", [("A2",), ("C2",)], ("会員番号",))
    result = run([*lists, late], tmp_path / "out", pluto.check, suppress=stop, dedupe=True)
    assert [row["name"] for row in result.rows if row["status"] == "printed"] == [HANAKO[2]]
    assert ("members.csv", "2", "opted_out_elsewhere", "late.csv:2") in places(
        result.findings, "code", "found"
    )


def test_a_column_can_be_named_for_the_lists_that_have_it_or_for_one(tmp_path):
    first = write_list(tmp_path / "a.csv", [(*TARO, "別名 一")], (*HEADER, "通称"))
    second = write_list(tmp_path / "b.csv", [(*HANAKO, "別名 二")], (*HEADER, "芸名"))

    def names(**column):
        return run([first, second], tmp_path / "out", pluto.check, column=column).column("name")

    assert names(name="通称") == ["別名 一", HANAKO[2]]
    assert names(**{"B.csv:name": "D"}) == [TARO[2], "別名 二"]
    for wrong in ({"name": "なし"}, {"c.csv:name": "D"}):
        with pytest.raises(pluto.UsageError, match="none of the lists"):
            names(**wrong)
    with pytest.raises(pluto.UsageError, match=r"The list b\.csv: .*通称"):
        run([first, second], tmp_path / "out", sender_name="{通称}")


def test_a_correction_lands_on_its_own_lists_row(tmp_path):
    pair = [write_list(tmp_path / f"{name}.csv", [(*LOST[:2], f"架空 {name}")]) for name in "甲乙"]
    book = openpyxl.load_workbook(run(pair, tmp_path / "out", pluto.check, lang="en").folder / "review.xlsx")
    header, first, second = book.active.rows
    assert [[cell.value for cell in line[:2]] for line in (header, first, second)] == [
        ["list", "row"],
        ["甲.csv", "2"],
        ["乙.csv", "2"],
    ]
    second[[cell.value for cell in header].index("line1")].value = TARO[1]
    book.save(fixed := tmp_path / "fixed.xlsx")
    assert run(pair, tmp_path / "again", pluto.check, corrections=fixed).column("status") == [
        "held",
        "printed",
    ]
    assert pluto.check(pair[::-1], tmp_path / "again", corrections=fixed).code == "corrections_other_list"
    second[0].value = "甲.csv"
    book.save(fixed)
    assert pluto.check(pair, tmp_path / "again", corrections=fixed).code == "corrections_row_changed"


def test_the_report_counts_each_list_and_shows_the_estimate(tmp_path, lists):
    result = run(lists, tmp_path / "out", pluto.check, discount="kubun", lang="en")
    page = (result.folder / "report.html").read_text("utf-8")
    text = " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())
    for words in (
        "通販, 秋.csv 4 2 1 1 1 also in members.csv",
        "Row fair.xlsx:3",
        "Estimated postage: ¥425",
        "1,995 more would reach it",
        "declaration.csv",
    ):
        assert words in text


def test_a_fault_names_its_list(tmp_path, lists):
    (tmp_path / "empty.csv").touch()
    summary = pluto.typeset([*lists, tmp_path / "empty.csv"], tmp_path / "out", lang="en")
    assert (summary.status, summary.message[:19]) == ("refused", "The list empty.csv:")
    for wrong, message in (
        (lists[0], "given twice"),
        ("-", "can be a pipe"),
        (tmp_path / "no.csv", "no.csv"),
    ):
        with pytest.raises(pluto.UsageError, match=message):
            pluto.typeset([*lists, wrong], tmp_path / "out")


def test_one_bad_list_is_not_hidden_by_the_good_ones(tmp_path):
    good, bad = (
        write_list(tmp_path / "good.csv", people(30)),
        write_list(tmp_path / "bad.csv", [TARO, *[LOST] * 4]),
    )
    result = run([good, bad], tmp_path / "out", pluto.check)
    assert ("bad.csv", "", "most_rows_fail", "4 / 5") in places(result.findings, "code", "found")


def test_lists_of_one_name_go_by_their_folders():
    names = name_lists(["2025/east/list.csv", "2026/east/list.csv", "west/list.csv", "west/more.csv"])
    assert names == ("2025/east/list.csv", "2026/east/list.csv", "west/list.csv", "more.csv")


def test_the_commands_count_each_list_and_reprint_by_its_rows(tmp_path, lists):
    out = tmp_path / "out"
    done = command_in_process("typeset", *lists, "-o", out, "--presort", "--lang", "en", "--workers", 1)
    assert "fair.xlsx: 2 rows = 1 printed + 0 held + 1 excluded / 1 also in members.csv" in done.stdout
    assert (
        command_in_process(
            "reprint", out, "2-4", "--list", lists[1].name, "-o", tmp_path / "again.pdf"
        ).returncode
        == 0
    )
    (text,) = page_texts(tmp_path / "again.pdf")
    assert "見本花子" in text
    assert places(read_csv(tmp_path / "again.csv")) == [(lists[1].name, "2")]
    refused = command_in_process("reprint", out, "2", "--rows", "--lang", "en")
    assert (refused.returncode, "members.csv" in refused.stderr) == (2, True)
