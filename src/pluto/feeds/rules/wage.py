"""最低賃金法: pay per hour against the prefecture's minimum on the day."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date
from fractions import Fraction
from functools import cache
from pathlib import Path

from pluto.feeds.enrich.pay import Pay
from pluto.feeds.enrich.workplace import Workplace
from pluto.findings import Finding

Wages = Mapping[str, Mapping[date, int]]

# Without stated hours, pay is estimated over these, which is enough for a warning only.
USUAL_DAY, USUAL_DAYS_A_MONTH = 8, 20
# A full-time job has no fewer hours than this, so pay that falls short even over these is rejected.
SHORTEST_FULL_DAY, FEWEST_DAYS_A_MONTH = 6, 20

_LENGTH = r"(\d{1,3}(?:\.\d\d?)?) ?(?:時間|h)(?:(\d\d?)分|(半))?"  # 7.5時間, 7時間45分, 7時間半
_FROM = rf"(?:{_LENGTH}|(\d(?:\.\d)?)(?=[~-]\d))"  # the 4 of 4~8時間
_DAILY = re.compile(rf"(?:実働|実労働時間|所定労働時間|(?<!\d)1日|勤務時間)[:/ は]*(?:1日)?{_FROM}")
_WORKED = re.compile(rf"(?<![\d.]){_LENGTH}(?:勤務|労働)")  # 8時間勤務
_PAID_FOR = re.compile(rf"日給(?:[\d,.万千円~ ]*)[(/] ?{_LENGTH}")  # 日給8,000円(8時間)
_MONTHLY = re.compile(rf"月(?:間|平均|の|あたり|所定|労働時間|[: ])*{_LENGTH}")
_CLOCK = r"(\d\d?)(?::|時)(\d\d)?分?"
_SHIFT = re.compile(rf"{_CLOCK} ?[~-] ?翌?{_CLOCK}")  # 9:00~18:00
_BREAK = re.compile(rf"休憩(?:時間)?[: ]*(?:{_LENGTH}|(\d{{2,3}})分)")
_DAYS_OFF = re.compile(r"年間休日[: ]*(\d{2,3})日")
_DAYS_A_WEEK = re.compile(r"週([1-6])(?:日(?!休)|[~-]\d日|勤務)")
_SHORT_HOURS = re.compile("短時間|時短|週休[3-6]")


@cache
def default_wages() -> Wages:
    table = tomllib.loads(Path(__file__).with_name("minimum_wages.toml").read_text("utf-8"))
    return {
        name: {date.fromisoformat(day): yen for day, yen in rates.items()} for name, rates in table.items()
    }


class MinimumWage:
    """The rates in force on one day."""

    def __init__(self, today: date, more: Wages) -> None:
        self._rates: dict[str | None, int] = {}
        for prefecture, known in default_wages().items():
            rates = {**known, **more.get(prefecture, {})}
            if days := [day for day in rates if day <= today]:
                self._rates[prefecture] = rates[max(days)]
        if len(self._rates) == len(default_wages()):
            self._rates[None] = min(self._rates.values())  # wherever the job is, it must pay this

    def check(self, pay: Pay | None, place: Workplace, employment: str | None, terms: str) -> Finding | None:
        """`terms` is the folded text that may state the hours."""
        if not pay or employment in ("freelance", "volunteer"):
            return None
        minimum = self._rates.get(place.prefecture)
        if minimum is None:
            return Finding("minimum_wage_unknown", place.prefecture or "")
        yen = (pay.high or 0 if pay.low is None else pay.low) - pay.overtime
        if pay.reduced:
            yen = min(yen, pay.reduced)
        if pay.hourly and pay.hourly < minimum:
            return _short("pay_below_minimum", pay.hourly, 1, minimum)
        if pay.unit == "hour":
            return _short("pay_below_minimum", yen, 1, minimum)
        months = 12 if pay.unit == "year" else 1
        if yen >= minimum * (12 if pay.unit == "day" else 200 * months):
            return None  # enough for any lawful hours, which spares reading them
        certain, likely = _hours(pay.unit, terms, employment == "full_time")
        return _short("pay_below_minimum", yen, certain * months, minimum) or _short(
            "pay_perhaps_below_minimum", yen, likely * months, minimum
        )


def _short(code: str, yen: int, hours: Fraction | int, minimum: int) -> Finding | None:
    if yen >= minimum * hours:
        return None
    found = f"¥{yen:,}/h" if hours == 1 else f"¥{yen:,} ÷ {float(hours):.4g} h = ¥{yen // hours:,}/h"
    return Finding(code, found, f"¥{minimum:,}/h")


def _hours(unit: str, terms: str, full_time: bool) -> tuple[Fraction | int, Fraction | int]:
    """The hours of a day, or else of a month: the fewest that the posting can mean, and the likely number."""
    full_time = full_time and not _SHORT_HOURS.search(terms)
    stated = _daily_hours(terms)
    certain, likely = stated or SHORTEST_FULL_DAY * full_time, stated or USUAL_DAY
    if unit == "day":
        return certain, likely
    # Fewer hours a month than 100 are overtime: 残業は月平均20時間.
    if monthly := [hours for found in _MONTHLY.findall(terms) if 100 <= (hours := _length(*found)) <= 200]:
        return min(monthly), min(monthly)
    if days_off := _DAYS_OFF.search(terms):
        days = Fraction(365 - int(days_off[1]), 12)
    elif weekly := _DAYS_A_WEEK.findall(terms):
        days = Fraction(4 * int(min(weekly)))
    else:
        return certain * FEWEST_DAYS_A_MONTH * full_time, likely * USUAL_DAYS_A_MONTH
    return certain * days, likely * days


def _daily_hours(terms: str) -> Fraction | None:
    """Of several shifts, the shortest."""
    lengths = [_length(*found[:3]) or Fraction(found[3] or 0) for found in _DAILY.findall(terms)]
    lengths += [_length(*found) for found in _WORKED.findall(terms) + _PAID_FOR.findall(terms)]
    if not lengths and (pauses := _BREAK.findall(terms)):
        pause = max(_length(*found[:3]) or Fraction(int(found[3] or 0), 60) for found in pauses)
        for hour, minute, end_hour, end_minute in _SHIFT.findall(terms):
            minutes = (int(end_hour) - int(hour)) * 60 + int(end_minute or 0) - int(minute or 0)
            lengths.append(Fraction(minutes % (24 * 60), 60) - pause)
    return min((hours for hours in lengths if 1 <= hours <= 12), default=None)


def _length(hours: str, minutes: str, half: str) -> Fraction:
    return Fraction(hours or 0) + Fraction(int(minutes or 0) + 30 * bool(half), 60)
