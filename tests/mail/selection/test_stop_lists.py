"""A stop list matches on all that it gives."""

import pytest

from pluto.findings import Refusal
from tests.mail.selection.deciding import decide

HEADER = "No,会員番号,支店コード,郵便番号,住所,会社名,部署,氏名,メールアドレス,電話番号,会員区分,備考"
ROWS = (
    "1,A001,01,154-0023,東京都世田谷区若林1-2-3,株式会社架空商事,総務部,齋藤 一郎,a@example.com,03-0000-0001,一般,",
    "2,A002,02,530-0001,大阪府大阪市北区梅田2-4-9,例示工業株式会社,,齋藤 一郎,,06-0000-0002,法人,",
    "3,0003,01,154-0023,東京都世田谷区若林1-2-3,株式会社架空商事,営業部,見本 花子,c@example.com,,休眠,常連",
)
FIRST = "東京都世田谷区若林1-2-3"


def outcome(tmp_path, lines, header=HEADER, rows=ROWS):
    """A letter for each row: x if it is left out, ? for a warning."""
    (stop := tmp_path / "stop.csv").write_text(lines.replace("|", "\n"), "utf-8")
    decisions = decide(header, *rows, stop=stop)
    return "".join("x" if one.startswith("out") else "?" if "suppressed" in one else "." for one in decisions)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("氏名|斉藤 一郎", "xx."),
        ("会社名,氏名|株式会社架空商事,齋藤 一郎", "x.."),
        ("会社名,氏名|架空商事(株),斉藤一郎", "x.."),
        ("会社名,部署,氏名|架空商事,人事部,齋藤 一郎", "x.."),
        ("会社名,氏名|,齋藤 一郎", "xx."),
        ("会社名|架空商事", "x.x"),
        ("会社名,部署|架空商事,営業部", "..x"),
        (f"住所,会社名,部署|{FIRST},架空商事,営業部", "..x"),
        ("部署,氏名|総務部,齋藤 一郎", "x?."),
        ("郵便番号,氏名|5300001,齋藤 一郎", "?x."),
        ("都道府県,氏名|大阪府,齋藤 一郎", "?x."),
        ("〒|154-0023", "x.x"),
        ("会員番号|A002", ".x."),
        ("退会者一覧||会員No.|ａ００２", ".x."),
        ("会員ID,理由,受付日|3,本人希望,2026/4/1", "..x"),
        ("会員番号,理由|A002,本人 希望|3,住所 不明", ".xx"),
        ("会員番号,受付担当|A002,例示 次郎", ".x."),
        ("会員番号,登録者|A002,齋藤 一郎|,見本 花子", ".xx"),
        ("No,会員番号,会員区分,備考|1,A002,一般,電話にて", ".x."),
        ("支店コード,会員番号|02,A002|02,A001", "?x."),
        ("会員番号,氏名|A002,齋藤 一郎", ".x."),
        ("会員番号,氏名|A002,旧姓 一郎", ".?."),
        ("会員番号,氏名|A002,|,見本 花子", ".xx"),
        ("会員番号,メール|A002,b@example.com", ".x."),
        ("E-mail|C@Example.com", "..x"),
        ("TEL|600000002", ".x."),
        ("電話,氏名|０３（００００）０００１,齋藤 一郎", "x?."),
        ("会員区分|休眠", "..x"),
        ("No|2", ".x."),
        ("No,氏名,備考|1,見本 花子,喪中", "..x"),
        ("会員番号,住所,氏名|A002,東京都中央区銀座4-5-6,齋藤 一郎", ".x."),
        (f"会員番号,住所,氏名|Z9,{FIRST},斉藤 一郎", "x.."),
        (f"会員番号,住所|A001,{FIRST}", "x.?"),
        (f"住所,氏名|{FIRST},ミホン ハナコ", "?.?"),
        ("住所,会社名,氏名|東京都中央区銀座4-5-6,例示工業,齋藤 一郎", ".?."),
    ],
)
def test_an_entry_stands_for_all_that_it_gives(tmp_path, lines, expected):
    assert outcome(tmp_path, lines) == expected


def test_a_namesake_without_a_company_is_a_warning(tmp_path):
    assert outcome(tmp_path, "会社名,氏名|架空商事,齋藤 一郎", "住所,氏名", [f"{FIRST},齋藤 一郎"]) == "?"


@pytest.mark.parametrize("lines", ["顧客コード|A002", "A001|A002"])
def test_a_list_that_can_match_nobody_is_refused(tmp_path, lines):
    with pytest.raises(Refusal) as refusal:
        outcome(tmp_path, lines)
    assert refusal.value.code == "suppress_no_column"
