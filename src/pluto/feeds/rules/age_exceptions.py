"""The six exceptions (例外事由) that allow an age limit, and whether one fits the limit that it is given for."""

import re
from enum import IntEnum
from typing import NamedTuple

from pluto.feeds.rules.clauses import around

LEAST_RETIREMENT = 60
OLDEST_YOUNG = 45  # 3号イ
SCARCE_BAND = range(30, 50)  # 3号ロ: five to ten years of it
LAWFUL_LOWER = (15, 16, 18, 20, 21)  # 2号: ages that other laws set
ADULT = 18
OF_THE_THIRD = ("イ", "ロ", "ハ", "ニ")

_NUMBERED = re.compile(
    r"(?:例外|省令|施行規則|事由)[^\n。]{0,14}?(?P<number>[1-3一二三]) ?号"
    r"[ の-]{0,2}\(?(?P<letter>[イロハニ二](?![ァ-ヶー]))?"
    r"|(?<!\d)3号の?(?P<third>[イロハニ])(?![ァ-ヶー])|(?<=[号イロハニ][・、,])(?P<also>[12])号"
)
_DENIED = re.compile(
    r"\)?(?:に|で)?は?(?:該当(?:しま?せん|しない|せず|なし|外|いたしません)|非該当|[当あ]たりません|[当あ]たらない"
    r"|ありません|ない|なく|適用(?:しません|されません|外|なし)|対象外)|[:( ]+(?:非該当|該当なし|なし)"
)
# A reason in words counts only beside the limit.
_IN_WORDS = {
    "1": re.compile("定年"),
    "イ": re.compile(r"キャリア形成(?:[^\n。]{0,6}(?:ため|為|観点)|(?=\n|$))"),
    "ロ": re.compile(r"(?:技能|ノウハウ)[^\n。]{0,8}継承"),
    "ハ": re.compile(r"表現の真実性|役(?:柄|の設定)"),
    "ニ": re.compile(r"就職氷河期|特定(?:の)?年齢層"),
}
_RETIREMENT = re.compile(r"定年[^\d\n。]{0,10}([5-8]\d)|([5-8]\d) ?[歳才]で?定年")
_PERFORMING = re.compile(
    r"俳優|女優|子役|役者|役を|役の|[^\W\d]役です|出演|演[劇技じ]|舞台(?![には裏])|エキストラ|タレント|ダンサー|アイドル|声優"
    r"|モデル(?:を?募集|として|の?お?仕事|撮影|[\s(。]|です|$)"
)
_SCHEME = re.compile(r"氷河期|助成金|奨励金|施策|中高年層|トライアル雇用|特定求職者")
_EXPERIENCE = re.compile(
    r"(?<!未)経験(?:者(?:のみ|限定|に限)|が?必須|[がの]?必要(?!な|は|あり)|\d+年以上)|\d年以上の[^\n。]{0,8}経験|要経験"
)
_FIXED_TERM = re.compile(r"(?:期間の定め|雇用期間の定め)[:は ]?(?:あり|有)|有期(?:雇用|契約)")


class Fit(IntEnum):
    """How well an exception fits a limit."""

    NOT_AT_ALL = 0
    DOUBTFULLY = 1
    WELL = 2


class AgeRange(NamedTuple):
    """The youngest and the oldest who may apply. An end that is open is None."""

    youngest: int | None
    oldest: int | None


def numbered_exceptions(text: str) -> set[str]:
    """Those that the text claims by number, as 1, 2, イ, ロ, ハ or ニ. One that it denies is not claimed."""
    claimed: set[str] = set()
    for found in _NUMBERED.finditer(text):
        if not _DENIED.match(around(found)[1]):
            number = (found["number"] or found["also"] or "3").translate(str.maketrans("一二三", "123"))
            letter = (found["letter"] or found["third"] or "").replace("二", "ニ")
            claimed.update([number] if number != "3" else [letter] if letter else OF_THE_THIRD)
    return claimed


def exceptions_in_words(beside: str) -> set[str]:
    return {name for name, reason in _IN_WORDS.items() if reason.search(beside)}


def best_fit(exceptions: set[str], ages: AgeRange, text: str, employment: str | None) -> Fit:
    open_ended = employment != "contract" and not _FIXED_TERM.search(text)
    fits = (
        _fit(one, ages, text) if open_ended or one in "2ハニ" else min(_fit(one, ages, text), Fit.DOUBTFULLY)
        for one in exceptions
    )
    return max(fits, default=Fit.NOT_AT_ALL)


def _fit(exception: str, ages: AgeRange, text: str) -> Fit:
    youngest, oldest = ages
    has_lower = youngest is not None and youngest > ADULT
    if exception == "ハ":
        return Fit.WELL if _PERFORMING.search(text) else Fit.NOT_AT_ALL
    if exception == "ニ" and _SCHEME.search(text):
        return Fit.WELL
    if exception == "ロ":
        is_band = (
            youngest in SCARCE_BAND and oldest in SCARCE_BAND and 4 <= (oldest or 0) - (youngest or 0) <= 10
        )
        return Fit.WELL if is_band else Fit.DOUBTFULLY
    if oldest is None:
        if exception == "ニ":
            return Fit.WELL if (youngest or 0) >= LEAST_RETIREMENT else Fit.DOUBTFULLY
        return (
            Fit.WELL if not has_lower or (exception == "2" and youngest in LAWFUL_LOWER) else Fit.DOUBTFULLY
        )
    if exception == "1":
        stated = [int(one or other) for one, other in _RETIREMENT.findall(text)]
        if oldest < LEAST_RETIREMENT - 5:
            return Fit.NOT_AT_ALL
        reaches = oldest >= max(min(stated, default=0), LEAST_RETIREMENT) - 1
        return Fit.WELL if reaches and not has_lower else Fit.DOUBTFULLY
    if exception == "イ":
        return Fit.DOUBTFULLY if has_lower or oldest > OLDEST_YOUNG or _EXPERIENCE.search(text) else Fit.WELL
    # 2号 and 3号ニ allow no upper limit.
    return Fit.DOUBTFULLY if exception == "ニ" and (youngest or 0) >= LEAST_RETIREMENT else Fit.NOT_AT_ALL
