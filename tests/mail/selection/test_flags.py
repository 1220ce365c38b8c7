"""Someone who has opted out on one row is not mailed through another."""

import pytest

from tests.mail.selection.deciding import decide

HEADER = "郵便番号,住所,氏名,連名,会社名,会員番号"
HOME, NEXT_DOOR = "154-0023,東京都世田谷区若林1-2-3", "154-0023,東京都世田谷区若林1-2-4"
FAR = "104-0061,東京都中央区銀座4-5-6"
SAITO = f"{HOME},齋藤 太郎,,,"
OUT, PERHAPS = "out opted_out_elsewhere=3", "in opted_out_perhaps=3"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (SAITO, OUT),
        (",世田谷区若林一丁目２番３号,齋藤太郎様,,,", OUT),
        (f"{HOME} 架空荘101,斎藤 太郎,,,", OUT),
        (f"{HOME}-101,斉藤　太郎,,,", OUT),
        (f"{HOME},齊藤 太朗,,,", OUT),
        (f"{HOME},齊藤 太郞,,,", OUT),
        (f"{HOME},太郎 斉藤,,,", OUT),
        (f"{HOME},斉藤 花子,太郎,,", OUT),
        (f"{HOME},斉藤 花子・太郎,,,", OUT),
        (f"{HOME},斉藤 太郎(会員),,見本商店,", OUT),
        (f"{HOME},サイトウ タロウ,,,", PERHAPS),
        (f"{NEXT_DOOR},斉藤 太郎,,,", PERHAPS),
        (f"{HOME},齋藤 花子,,,", "in"),
        (f"{FAR},齋藤 太郎,,,", "in"),
    ],
)
def test_however_the_other_row_is_spelt(other, expected):
    assert decide(f"{HEADER},DM不可", f"{other},", f"{SAITO},1") == [expected, "out"]


@pytest.mark.parametrize(
    ("flagged", "other", "expected"),
    [
        (f"{HOME},齋藤 花子,太郎,,", SAITO, OUT),
        (f"{HOME},齋藤,,,", SAITO, PERHAPS),
        (",,齋藤 太郎,,,", SAITO, PERHAPS),
        (f"{FAR},齋藤 太郎,,,0012", f"{SAITO}12", OUT),
        (f"{FAR},齋藤 太郎,,,12", f"{SAITO}13", "in"),
        (f"{FAR},齋藤 太郎,,見本商事,", f"{HOME},齋藤 太郎,,見本商事(株),", PERHAPS),
        (f"{FAR},,,見本商事,", f"{FAR},,,(株)見本商事,", OUT),
        (f"{FAR},,,見本商事,", f"{FAR},齋藤 太郎,,見本商事,", PERHAPS),
        (f"{FAR},,,見本商事,", f"{FAR},,,例示工業,", "in"),
        (f"{FAR},齋藤 太郎,,見本商事,", f"{FAR},,,見本商事,", "in"),
    ],
)
def test_whatever_the_row_that_opts_out_gives(flagged, other, expected):
    assert decide(f"{HEADER},DM不可", f"{other},", f"{flagged},1") == [expected, "out"]


@pytest.mark.parametrize(
    ("header", "yes", "no", "is_opt_out"),
    [
        ("DM可否", "○", "×", True),
        ("DM", "1", "0", True),
        ("送付不要", "", "○", True),
        ("郵送希望", "する", "しない", True),
        ("年賀状", "○", "辞退", True),
        ("印刷", "○", "拒否", True),
        ("印刷", "○", "×", False),
        ("印刷", "要", "不要", False),
        ("年賀状", "○", "×", False),
        ("送付対象", "1", "0", False),
        ("除外", "", "1", False),
        ("DM可", "○", "", False),
    ],
)
def test_not_this_time_is_only_a_warning(header, yes, no, is_opt_out):
    expected = "out opted_out_elsewhere=2" if is_opt_out else "in duplicate_not_printed=2"
    assert decide(f"{HEADER},{header}", f"{SAITO},{no}", f"{SAITO},{yes}") == ["out", expected]


def test_like_names_are_only_a_possible_duplicate():
    assert decide(HEADER, SAITO, f"{HOME},斉藤 太郎,,,", dedupe="person") == ["in", "in duplicate_perhaps=2"]
