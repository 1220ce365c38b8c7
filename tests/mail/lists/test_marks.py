"""Columns of marks are obeyed or reported, and never passed over."""

import pytest

from tests.mail.lists.reading import HEADER, ROW, codes, in_memory, read

SEND = """
年賀状 年賀 賀状 年賀はがき 今年の年賀状 年賀状送付 年賀状を出す 年賀状要否 暑中見舞い 寒中見舞 案内状 招待状
送付 発送 郵送 送る 出す 送付要否 発送要否 郵送希望 郵送可 送付区分 発送フラグ 送付対象者 DM ＤＭ dm可否
DM送付 DM発送可否 DM希望 DM受取可否 ダイレクトメール DM_OK カタログ送付 会報発送 宛名印刷 ラベル印刷 印刷
印刷する/しない 送る/送らない 送付(要/不要) 送付（○/×） DM(1:送る,0:送らない) 年賀状※送らない人は× Send
print_flag SendFlag
要送付 要DM 送る人 DM配信 DM(不要は×) 送付(×:不要)
""".split()
DO_NOT_SEND = """
DM不可 DM不要 DM拒否 DM停止 DM送付不可 DM発送停止 DM送付不要フラグ DM希望しない DM_NG DM(不要)
ダイレクトメール不要 年賀状不要 年賀状辞退 年賀状じまい 送らない 出さない 送付しない 送付対象外 送付除外
発送禁止 郵送NG 郵便物不要 案内不要 カタログ不要 印刷しない 印刷対象外 除外 除外フラグ 対象外 受取拒否
オプトアウト opt_out DoNotMail
送らない人 DM配信停止 非送付 DM(不要は○)
 do_not_send skip
""".split()
OTHER = """
参加 出欠 お歳暮 区分 フラグ チェック 確認 要否 対象 メルマガ メール送付 領収書 送付済 年賀状2025 年賀状(2025)
年賀状(受) 年賀状受取 昨年の年賀状 カタログ DM(1=不要) 印刷(1:しない) DM(0:送る,1:送らない) 備考 列1
""".split()
PAIRS = """
○/× 〇/✕ ◯/✖ ◎/✗ ●/☓ ⭕/❌ ⭕️/✖️ ✓/✘ ✅/❎ ☑/☐ Ｏ/Ｘ o/x まる/ばつ マル/バツ 要/不要 必要/不必要 可/不可
可/否 有/無 あり/なし する/しない 送る/送らない はい/いいえ 1/0 １/０ 1.0/0.0 TRUE/FALSE Yes/No Y/N OK/NG ○/-
○/― ○(手渡し)/×(喪中) ○送る/×不要 1:送る/2:送らない
""".split()


def with_marks(header, *marks, **options):
    return in_memory([*HEADER.split(","), header], *([*ROW.split(","), mark] for mark in marks), **options)


def printed(result):
    return [not one.excluded for one in result.recipients]


@pytest.mark.parametrize("header", SEND)
def test_a_header_that_means_send_is_obeyed(header):
    result = with_marks(header, "○", "×", "○")
    assert (printed(result), result.codes) == ([True, False, True], [])


@pytest.mark.parametrize("header", DO_NOT_SEND)
def test_a_header_that_means_do_not_send_is_obeyed(header):
    result = with_marks(header, "", "○", "1", "0")
    assert (printed(result), result.codes) == ([True, False, False, True], [])


@pytest.mark.parametrize("header", OTHER)
def test_any_other_column_of_marks_is_reported(header):
    result = with_marks(header, "○", "×")
    assert printed(result) == [True, True]
    (finding,) = result.findings
    assert header in finding.found
    assert "--column print=" in finding.message()
    assert printed(with_marks(header, "○", "×", column={"print": "D"})) == [True, False]
    assert with_marks(header, "○", "×", column={"ignore": "D"}).codes == []


@pytest.mark.parametrize("pair", PAIRS)
def test_marks_in_any_spelling(pair):
    yes, no = pair.split("/")
    result = with_marks("年賀状", yes, f" {no}　")
    assert list(map(codes, result.recipients)) == [[], ["print_flag_off"]]
    assert with_marks("参加", yes, no).codes == ["mark_column_unused"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("数量", "1,1,,0"),
        ("購入回数", "0,1"),
        ("性別", "1,0"),
        ("性別", "F,M"),
        ("血液型", "O,A,O"),
        ("ランク", "1,2,0"),
        ("区分", "1,1"),
        ("FAX", "-,なし,"),
        ("備考", "なし,ゴルフ仲間,"),
        ("発送", "0,12"),
    ],
)
def test_other_short_values_are_no_marks(header, cells):
    result = with_marks(header, *cells.split(","))
    assert (all(printed(result)), result.codes) == (True, [])


def test_marks_among_remarks_are_marks():
    assert with_marks("参加", "○", "△", "未定", "保留", "×").codes == ["mark_column_unused"]


def test_marks_that_begin_far_down_are_reported(tmp_path):
    rows = [f"{ROW},,0,"] * 1100 + [f"{ROW},×,1,株式会社見本"] * 250
    result = read(tmp_path, f"{HEADER},参加,確認,甲", *rows)
    assert result.codes == ["mark_column_unused", "company_column_unused"]
    assert read(tmp_path, f"{HEADER},参加,確認,甲", *rows[:1100]).codes == []


def test_of_several_occasions_the_user_chooses():
    header, rows = f"{HEADER},年賀状,暑中見舞い,DM不可", (f"{ROW},○,×,", f"{ROW},×,○,", f"{ROW},○,○,1")
    result = in_memory(header, *rows)
    assert (printed(result), result.codes) == ([True, True, False], ["mark_column_unused"])
    assert printed(in_memory(header, *rows, column={"print": "年賀状"})) == [True, False, False]


def test_naming_a_column_does_not_switch_opt_outs_off():
    header, rows = f"{HEADER},喪中,DM不可", (f"{ROW},○,", f"{ROW},,○", f"{ROW},,")
    assert printed(in_memory(header, *rows, column={"skip": "喪中"})) == [False, False, True]
    assert printed(in_memory(header, *rows, column={"skip": "喪中", "ignore": "DM不可"})) == [
        False,
        True,
        True,
    ]


def test_a_cross_under_do_not_send():
    assert codes(with_marks("DM不可", "×", "").recipients[0]) == ["print_flag_unclear"]
    result = with_marks("DM不可", "○", "×", "送る")
    assert (list(map(codes, result.recipients)), result.codes) == (
        [["print_flag_off"], [], []],
        ["skip_column_crossed"],
    )


def test_a_zero_among_crosses_may_be_a_circle():
    assert codes(with_marks("年賀状", "0", "×").recipients[0]) == ["print_flag_unclear"]
