"""Pay text → a unit and a range in yen."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from pluto.feeds.enrich.currency import foreign_amount, foreign_currency
from pluto.text import fold_prose

MAX_YEN = 10**10
LEAST_HOURLY = 600  # a smaller sum by the hour is an allowance

_UNIT_WORDS = {
    "month": r"日給月給|月 ?給|月収|月額|月俸|基本給|^1?[ヶかカ]?月(?:あたり)?:?$|monthly|month",
    "hour": r"時間給|時 ?給|時間額|(?<![\d.])1時間(?:あたり|当たり|につき)?|hourly|hour",
    "day": r"日 ?給|日当|日額|日収|^1(?:日|勤務)(?:あたり|につき)?:?$|daily|day",
    "year": r"年 ?収|年俸|年棒|年給|年額|yearly|annual|year",
}
_UNIT_CODES = {"時": "時給", "時間": "時給", "日": "日給", "月": "月給", "年": "年収"}
_UNIT_CODES |= {"HUR": "HOUR", "MON": "MONTH", "ANN": "YEAR"}  # schema.org's unitCode
_UNIT_AFTER = {"hour": "1?時間?|h(?:ou)?r?", "day": "1?日|day", "month": "1?ヶ?月|month", "year": "年|year"}


def _either(words: dict[str, str]) -> str:
    return "(?:" + "|".join(f"(?P<{unit}>{pattern})" for unit, pattern in words.items()) + ")"


NUMBER = r"\d{1,10}(?:[,、]\d{3}(?!\d)|\.\d{3}(?![\d万]))*(?:\.\d{1,4})?"  # 1,300 and 25.5
AMOUNT = rf"(?<![\d,.])(?>{NUMBER}(?: ?万(?:{NUMBER}千?)?|千)?)"  # 25万5000, 8千
NOT_MONEY = r"(?! ?(?:[\d時分日名人回歳年ヶかカケ%:h]))"  # 8時間, 3ヶ月, 9:00
DASH = r"[~\-−–—―ー‐]|から|to"
_RANGE = (
    rf"(?P<up_to>(?:~|最大|最高|上限|max) ?)?[¥\\]?(?P<low>{AMOUNT}){NOT_MONEY} ?(?P<yen>円|yen|jpy)?"
    rf"(?:(?P<open> ?(?:以上|より|スタート))?(?P<dash> ?(?:{DASH}))?"  # 1,300円以上, 1,300円~
    rf"(?:(?(dash)|(?(open)(?=[^円]*円(?:以下|未満|まで))|(?!)))"
    rf" ?(?:[時日月年][給収俸] ?)?[¥\\]?(?P<high>{AMOUNT}){NOT_MONEY} ?円?)?)(?P<at_most>まで|以下)?"
)
_UNIT = re.compile(_either(_UNIT_WORDS))
_AMOUNTS = re.compile(_RANGE)
_PER = re.compile(rf" ?(?:/|per |an? |\() ?{_either(_UNIT_AFTER)}(?![a-z\d払平])")  # 1,300円/時
_SCALED = re.compile(rf"({NUMBER})(?: ?(万)(?:({NUMBER})(千)?)?|(千))?")
_THOUSANDS = re.compile(r"[,、]|\.(?=\d{3}(?!\d))")
_REDUCED = re.compile(r"(?:研修|試用|見習|高校生)(?!い?(?:期間)?(?:終了)?後)")
_NOT_THE_RATE = re.compile(r"例|モデル|平均|深夜|早朝|残業(?!なし)|時間外|22時")
_EXTRA_BEFORE = re.compile(r"(?:\+(?!b\))|プラス|手当|交通費|賞与|昇給|祝い?金|残業代|歩合)[^\d円]{0,6}$")
_EXTRA_AFTER = re.compile(r"\s?(?:up|アップ|増|加算|プラス|減|ダウン|引)")
_LESS_BEFORE, _LESS_AFTER = re.compile(r"(?:[-−▲△]|マイナス) ?$"), re.compile(r" ?(?:減|ダウン|引|マイナス)")
_SPACED = re.compile(r"(?<![\d,.:])\d{1,3}(?:,?[ \u2009\u202f]\d{3})+(?![\d,.万])")  # 1, 300円
_ITEM = re.compile(r"[(\[【]\d[)\]】]|[①-⑳]")  # 時給(1)1300円(2)1400円
_OKU = re.compile(r"(?<![\d.])(\d\d?)億(?:(\d{1,4})万)?")  # 1億2000万
_DIGITS = "〇一二三四五六七八九"
_IN_KANJI = re.compile(
    rf"(?<![\d万{_DIGITS}十百千])[{_DIGITS}十百千]{{1,8}}(?=[万円])|(?<=万)[{_DIGITS}十百千]{{1,8}}"
)
_OVERTIME = re.compile(r"(?:固定|みなし|見込み?|定額)(?:残業|時間外)")
_INCLUDED = re.compile(r"含(?!まな|まず|みません|まれ[なま]?[いせ])|(?<!見)込|うち|内訳")
_DENIED = re.compile(r"[^\d。\n]{0,6}(?:な[しい]|無|ありません)")
_YUAN = r"[\d,.万~¥ (]{0,30}(?:rmb|cny|人民元)"  # it has the yen's sign
_IN_YEN = re.compile(rf"(?i){AMOUNT} ?(?:円|yen|jpy)|(?:[¥\\]|jpy) ?\d(?!{_YUAN})|[十百千万]円")
_CONVERTED = re.compile(r"\d.*(?:約|換算|日本円)[^\d]{0,4}$")
_YEN = re.compile(rf"({AMOUNT}) ?円")


class Pay(NamedTuple):
    """An open end is None: 1,300円〜 has no `high`."""

    unit: str
    low: int | None
    high: int | None
    reduced: int | None = None  # a lower rate in the same unit: in training, at school, on another shift
    overtime: int = 0  # fixed overtime pay that `low` includes
    hourly: int | None = None  # the lowest rate by the hour beside another unit: 試用期間中は時給1,200円


@lru_cache(4096)
def read_pay(text: str) -> Pay | None:
    """The ordinary rate in yen. Examples, allowances and premiums are passed over. No unit is guessed."""
    if currency_of(text):
        return None
    text = fold_prose(text)
    text = _plain_numbers(foreign_amount().sub("¤", text) if foreign_currency(text) else text)
    ordinary, reduced, others = list[Pay](), list[Pay](), list[Pay]()
    unit, start = None, 0
    for found in _AMOUNTS.finditer(text):
        before, start = text[start : found.start()], found.end()
        named = [*_UNIT.finditer(before)]
        per = _PER.match(text, start)
        label = named[-1] if named else per
        unit = label.lastgroup if label else unit
        is_reduced = _REDUCED.search(before) and not re.search("同|変(?:わら|更な|動な)", before)
        since_unit = before[named[-1].end() :] if named else before
        if is_reduced and ordinary and (_LESS_BEFORE.search(before) or _LESS_AFTER.match(text, start)):
            if ordinary[-1].unit == unit and (usual := ordinary[-1].low):  # 研修中は50円減
                reduced.append(ordinary[-1]._replace(low=usual - _yen(found["low"])))
            continue
        if not unit or not (label or is_reduced or before.endswith("①")) or _EXTRA_AFTER.match(text, start):
            continue
        if _EXTRA_BEFORE.search(since_unit):
            continue
        if pay := _pay(unit, found):
            part = ordinary and label and label[0] == "基本給"  # of the rate before it
            example = part or _NOT_THE_RATE.search(before) or text.startswith(("可", "も可"), start)
            (reduced if is_reduced else others if example else ordinary).append(pay)
    if not (rates := ordinary or reduced or others):
        return None
    pay = rates[0]
    # A far smaller sum near 研修, or among the other rates, is an allowance.
    lower = [
        one.low
        for one in reduced + ordinary
        if one.unit == pay.unit and one.low and pay.low and pay.low / 2 < one.low < pay.low
    ]
    hourly = [
        one.low
        for one in reduced + ordinary
        if one.unit == "hour" != pay.unit and one.low and one.low >= LEAST_HOURLY
    ]
    return Pay(*pay[:3], min(lower, default=None), _overtime(text, pay), min(hourly, default=None))


@lru_cache(4096)
def currency_of(text: str) -> str | None:
    """The currency, as written, of pay that is not in yen.

    The rate decides: 月給30万円（約2,000ドル） is in yen, and USD 5,200（約78万円） is not.
    """
    text = fold_prose(text)
    if not (currency := foreign_currency(text)):
        return None
    foreign = foreign_amount().search(text)
    for yen in _IN_YEN.finditer(foreign_amount().sub(lambda found: "¤" * len(found[0]), text)):
        before = text[: yen.start()]
        if _EXTRA_BEFORE.search(before):
            continue
        if not foreign or yen.start() < foreign.start():
            return currency if _CONVERTED.search(before) and not _UNIT.search(before[-6:]) else None
        return None if _EXTRA_BEFORE.search(text, 0, foreign.start()) else currency
    is_allowance = foreign and _EXTRA_BEFORE.search(text, 0, foreign.start())
    return None if is_allowance and foreign and re.search(r"\d", text[: foreign.start()]) else currency


def pay_text(unit: str, low: str, high: str) -> str:
    """Separate columns as the text that `read_pay` reads."""
    unit = _UNIT_CODES.get(unit, unit)
    return f"{unit} {low}" if low == high else f"{unit} {low}～{high}"


def has_fixed_overtime(text: str) -> str | None:
    """The words that say so."""
    for found in _OVERTIME.finditer(text):
        if not _DENIED.match(text, found.end()):
            return found[0]
    return None


def _plain_numbers(text: str) -> str:
    """In lower case, with amounts in the digits that `AMOUNT` reads, and ① for any item's number."""
    text = _IN_KANJI.sub(lambda found: str(kanji_number(found[0])), _ITEM.sub("①", text.lower()))
    text = _OKU.sub(lambda found: f"{int(found[1]) * 10_000 + int(found[2] or 0)}万", text)
    return _SPACED.sub(lambda found: re.sub(r"\D", "", found[0]), text)


def _pay(unit: str, found: re.Match[str]) -> Pay | None:
    low, high = _yen(found["low"]), _yen(found["high"]) if found["high"] else None
    if high and "万" in found["high"] and not found["yen"] and low * 10_000 <= high:
        low = _yen(found["low"] + "万")  # 25~30万円
    if not 0 < max(low, high or 0) <= MAX_YEN or (low < 100 and not found["yen"] and not high):
        return None
    if high is not None:
        return Pay(unit, min(low, high), max(low, high)) if 2 * high > low else Pay(unit, low, None)
    if found["up_to"] or (found["at_most"] and not found["dash"]):
        return Pay(unit, None, low)
    return Pay(unit, low, None if found["open"] or found["dash"] else low)


def _yen(amount: str) -> int:
    found = _SCALED.fullmatch(amount)
    assert found
    first, man, rest, rest_thousands, thousands = found.groups()
    if not man:
        return int(Decimal(_THOUSANDS.sub("", first)) * (1000 if thousands else 1))
    more = Decimal(_THOUSANDS.sub("", rest or "0")) * (1000 if rest_thousands else 1)
    return int(Decimal(re.sub(r"[,、]|\.(?=.*\.)", "", first)) * 10_000 + more)


def kanji_number(numeral: str) -> int:
    """二十五 as 25, and 一三〇〇 as 1300."""
    total = digits = 0
    for character in numeral:
        if character in _DIGITS:
            digits = 10 * digits + _DIGITS.index(character)
        else:
            total, digits = total + (digits or 1) * {"十": 10, "百": 100, "千": 1000}[character], 0
    return total + digits


def _overtime(text: str, pay: Pay) -> int:
    found = _OVERTIME.search(text)
    if not found or pay.unit != "month" or not pay.low:
        return 0
    clause = re.split(r"[。\n]", text[found.start() :])[0]
    amount = _YEN.search(clause)
    before = text[: found.start()]
    itemised = re.search(r"円[^円]*\([^)]*基本給[^)]*$", before)  # 25万円(基本給20万円+固定残業代5万円)
    included = _INCLUDED.search(before[-4:] + clause) and not before.rstrip().endswith("+")
    if not amount or not (itemised or included):
        return 0
    return yen if 2 * (yen := _yen(amount[1])) < pay.low else 0
