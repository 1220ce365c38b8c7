import csv
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.findings import Level

LINES = Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines()
CASES = [line for line in LINES if line and not line.startswith("#")]
TOWN = "東京都世田谷区若林"


def fields(text):
    return [field.strip() for field in text.split("|")]


def codes(address):
    return [finding.code for finding in address.findings]


def table(shared, name):
    with (shared / "data/addresses" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("case", CASES)
def test_case(analyzer, case):
    (code, text), (want_code, line1, line2, findings) = map(fields, case.split("=>"))
    got = analyzer.analyze(text, code)
    assert got.postal_code == (code if want_code == "=" else want_code)
    assert (got.line1, got.line2) == (text if line1 == "=" else line1, line2)
    assert codes(got) == findings.split()


@pytest.mark.parametrize("case", CASES)
def test_suggesting_reports_the_same_and_adds_nothing(analyzer, suggester, case):
    code, text = fields(case.split("=>")[0])
    got = suggester.analyze(text, code)
    assert set(got.findings) >= set(analyzer.analyze(text, code).findings)
    assert not Counter(got.line1 + got.line2) - Counter(text + " ")
    if len(code) == 8:
        assert got.postal_code == code


def test_a_wrong_code_that_is_only_reported_gets_no_barcode(suggester):
    assert suggester.analyze(f"{TOWN}1-2-3", "104-0061").barcode == ""


def test_suggesting_keeps_spaces_and_never_fuses_columns(suggester):
    assert suggester.analyze("東京都 世田谷区 若林 1-2-3").line1 == "東京都 世田谷区 若林 1-2-3"
    assert suggester.analyze_lines([TOWN, "1", "2", "3"]).line1 == f"{TOWN}1 2 3"


def test_the_parts(analyzer):
    got = analyzer.analyze("青森県弘前市大字大川字中桜川十八番地10 架空荘2")
    assert (got.prefecture, got.city, got.town, got.aza, got.lot) == (
        "青森県",
        "弘前市",
        "大川",
        "字中桜川",
        "18-10",
    )
    assert got.line1[got.lot_start :] == "十八番地10"


def test_a_repair_shows_before_and_after(analyzer):
    (finding,) = analyzer.analyze("兵庫県篠山市網掛100", "669-2205").findings
    assert (finding.found, finding.suggested) == ("兵庫県篠山市網掛", "兵庫県丹波篠山市網掛")
    assert finding.level == Level.WARNING


def test_a_town_that_may_be_mistyped_gives_both_readings(analyzer):
    got = analyzer.analyze("栃木県宇都宮市西刑部水12")
    assert [candidate.town for candidate in got.candidates[:2]] == ["西刑部町", "西"]


@pytest.mark.parametrize(("rest", "numbers"), [("4-9-9八丁堀ビル6階", "4-9-9-8-6"), ("6一番町ビル", "6-1")])
def test_a_numeral_in_the_building_does_not_join_the_lot_in_the_barcode(analyzer, rest, numbers):
    assert analyzer.analyze(TOWN + rest, "154-0023").barcode == f"1540023{numbers}"


def test_candidates_are_ranked_and_shown(analyzer):
    got = analyzer.analyze("東京都新宿区三栄町2-8", "160-0008")
    assert got.candidates[0].town == "四谷三栄町"
    assert got.findings[0].suggested.startswith("160-0008 東京都新宿区四谷三栄町")


@pytest.mark.parametrize(
    ("cell", "lot"),
    [
        ("2001/2/3", "1-2-3"),
        ("2001-02-03 00:00:00", "1-2-3"),
        ("36925", "1-2-3"),
        ("1月2日", "1-2"),
        ("2-Jan", "1-2"),
    ],
)
def test_a_date_for_a_lot_is_held(analyzer, cell, lot):
    got = analyzer.analyze_lines([TOWN, cell], "154-0023")
    assert [(each.level, each.suggested) for each in got.findings] == [(Level.ERROR, lot)]
    assert got.barcode == ""


@pytest.mark.parametrize("code", ["", "234-0054", "154-0023"])
def test_an_address_may_break_off_anywhere(analyzer, code):
    text = "神奈川県横浜市港南区港南台1丁目2番3号"
    for end in range(1, text.index("1") + 1):
        got = analyzer.analyze(text[:end], code)
        assert max(finding.level for finding in got.findings) >= Level.WARNING


def test_an_endless_address_is_held_whole(analyzer):
    got = analyzer.analyze("あ" * 1000)
    assert (got.line1, codes(got)) == ("あ" * 1000, ["address_too_long"])


@pytest.mark.parametrize(
    ("cells", "lines"),
    [
        (["東京都", "世田谷区", "若林", "1-2-3", ""], (f"{TOWN}1-2-3", "")),
        (["東京都", "東京都世田谷区", "世田谷区若林1-2-3", "101"], (f"{TOWN}1-2-3", "101")),
        ([f"{TOWN}1丁目", "2-3", "架空ハイツ\r\n101"], (f"{TOWN}1丁目2-3", "架空ハイツ 101")),
        ([f"{TOWN}1-2-3 架空荘2", "架空荘2"], (f"{TOWN}1-2-3", "架空荘2")),
        ([TOWN, "若林1-2-3"], (f"{TOWN}1-2-3", "")),
        ([TOWN, "世田谷区若林1-2-3"], (f"{TOWN}1-2-3", "")),
        ([f"{TOWN}1丁目", "1丁目2-3"], (f"{TOWN}1丁目2-3", "")),
        ([f"{TOWN}1", "2-3"], (f"{TOWN}1 2-3", "")),
        ([TOWN, "1", "2", "3"], (f"{TOWN}1 2 3", "")),
        ([f"{TOWN}1-2-3", "日本"], (f"{TOWN}1-2-3", "")),
        (["", f"{TOWN}1-2-3", "nan"], (f"{TOWN}1-2-3", "")),
    ],
)
def test_columns_are_joined_and_split_afresh(analyzer, cells, lines):
    got = analyzer.analyze_lines(cells, "154-0023")
    assert (got.line1, got.line2) == lines
    assert all(finding.level < Level.WARNING for finding in got.findings)


@pytest.mark.parametrize(
    ("cells", "lines"),
    [
        ([TOWN, "1-2-3 架空荘101"], (TOWN, "1-2-3 架空荘101")),
        (["世田谷区若林1-2-3 架空荘", "101 TEL03-0000-0000"], (f"{TOWN}1-2-3 架空荘", "101")),
        (["世田谷区", "若林1-2-3-101"], ("東京都世田谷区", "若林1-2-3-101")),
        ([f"{TOWN}1-2-3 架空荘101", ""], (f"{TOWN}1-2-3 架空荘101", "")),
    ],
)
def test_the_customers_split_can_be_kept(keeper, cells, lines):
    got = keeper.analyze_lines(cells, "154-0023")
    assert (got.line1, got.line2, got.barcode) == (*lines, "15400231-2-3-101")


HEADS = [
    TOWN,
    "世田谷区若林",
    "東京都世田谷区大字若林",
    "若林",
    "東京都世田谷区若木",
    "東京都 架空区 若林",
    "架空県見本市",
    "",
]
LOTS = ["1-2-3", "５番地", "3丁目4番5号", "一丁目二番", "12ー3", "字架空12"]
WORDS = "1 305 ２０ - ー 丁目 番地 号室 階 F の 二 北 架空 ハイツ B棟 第 ( ) 、"
WORDS += " ※ TEL 03-0000-0000 不在 なし 様方 髙 𠮷 ｶﾞ 耕地"
PIECES = st.sampled_from([*WORDS.split(), " ", "　", "\n", "\U000e0100"])
ADDRESSES = st.tuples(
    st.sampled_from(HEADS), st.sampled_from(LOTS), st.lists(PIECES, max_size=5).map("".join)
).map("".join)
CODES = st.sampled_from(["154-0023", "1540023", "", "104-0061", "154-0000", "100-8792", "12"])
ONLY_REPORTING = {"spelling_differs", "lot_missing", "town_unknown", "address_unknown", "address_mismatch"}


@settings(max_examples=400)
@given(ADDRESSES | st.text(max_size=40), CODES)
def test_no_character_vanishes_without_a_finding(analyzer, text, code):
    got = analyzer.analyze(text, code)
    reported = "".join(each.found for each in got.findings if each.code not in ONLY_REPORTING)
    assert not Counter("".join(text.split())) - Counter(got.line1 + got.line2 + reported)


@settings(max_examples=400)
@given(ADDRESSES, CODES)
def test_analysing_the_output_again_changes_nothing(analyzer, text, code):
    first = analyzer.analyze(text, code)
    again = analyzer.analyze_lines([first.line1, first.line2], first.postal_code)
    assert (again.postal_code, again.line1, again.line2) == (first.postal_code, first.line1, first.line2)
    assert again.remarks == ""


def test_forms_that_broke_other_parsers(suggester, analyzer, shared):
    for row in table(shared, "reported.tsv"):
        got = suggester.analyze(row["address"], row["postal_code"])
        assert (got.line1, got.line2) == (row["line1"], row["line2"])
        assert (
            analyzer.analyze(row["address"], row["postal_code"]).postal_code.replace("-", "")
            == row["postal_code"]
        )


def test_public_remarks(analyzer, shared):
    for row in table(shared, "remarks.tsv"):
        got = analyzer.analyze(row["address"], row["postal_code"])
        assert (got.line1, got.line2, got.remarks) == (row["line1"], row["line2"], row["remarks"])


def test_japan_posts_barcode_examples(analyzer, shared):
    rows = [row for row in table(shared, "barcodes.tsv") if row["postal_code"] != "2280024"]  # abolished
    assert [analyzer.analyze(row["address"], row["postal_code"]).barcode for row in rows] == [
        row["expected_data"] for row in rows
    ]


def test_real_addresses_split_as_their_publishers_did(analyzer, shared):
    rows = [row for row in table(shared, "real.tsv") if row["line1"]]
    results = [analyzer.analyze(row["address"], row["postal_code"]) for row in rows]

    def letters(text):
        return sorted(filter(str.isalnum, text.replace("ー", "").replace("ｰ", "")))

    right = sum(
        letters(got.line2 + got.remarks) == letters(row["line2"])
        for got, row in zip(results, rows, strict=True)
    )
    assert right / len(rows) > 0.9985
