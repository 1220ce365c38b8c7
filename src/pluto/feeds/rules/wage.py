"""最低賃金法: pay per hour against the prefecture's minimum on the day."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from datetime import date
from fractions import Fraction
from functools import cache
from pathlib import Path

from pluto.feeds.enrich.pay import Pay, read_pay
from pluto.feeds.enrich.workplace import Workplace
from pluto.findings import Finding
from pluto.text import fold_prose

Wages = Mapping[str, Mapping[date, int]]

BELOW, PERHAPS = "pay_below_minimum", "pay_perhaps_below_minimum"
UNPROTECTED = ("freelance", "volunteer")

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
_BY_PLACE = re.compile(
    r"(?:勤務地|勤務先|地域|エリア|店舗|配属先?)(?:など|等)?(?:に?よ[るりっ]|ごと|別|に応じ)"
)
_CITY_PARTS = re.compile(r"(?:.+郡)?(.{2,}?)[市区町村]")
_FROM_AMOUNT = re.compile(r"^\D+")
_SHORT_HOURS = re.compile("短時間|時短|週休[3-6]")


@cache
def default_wages() -> Wages:
    table = tomllib.loads(Path(__file__).with_name("minimum_wages.toml").read_text("utf-8"))
    return {
        name: {date.fromisoformat(day): yen for day, yen in rates.items()} for name, rates in table.items()
    }


class MinimumWage:
    """The rates in force on one day. Under None is the lowest, which holds wherever a job is."""

    def __init__(self, today: date, more: Wages) -> None:
        self.rates: dict[str | None, int] = {}
        self.outdated: set[str | None] = set()  # where a revision is due that the table lacks
        for prefecture, known in default_wages().items():
            rates = {**known, **more.get(prefecture, {})}
            if days := [day for day in rates if day <= today]:
                self.rates[prefecture] = rates[max(days)]
                if today >= _next_revision(max(rates)):
                    self.outdated |= {prefecture, None}
        if len(self.rates) == len(default_wages()):
            self.rates[None] = min(self.rates.values())

    def check_places(
        self, pay: Pay | None, text: str, places: Sequence[Workplace], employment: str | None, terms: str
    ) -> Finding | None:
        """Each place against its own minimum, and against its own rate if the pay's `text` gives it one."""
        text = fold_prose(text)
        own_rates, findings = _rates_by_place(text, places), []
        for place in sorted(places, key=lambda place: -self.rates.get(place.prefecture, 0)):
            if found := self.check(own_rates.get(place, pay), place.prefecture, employment, terms):
                findings.append(
                    found._replace(suggested=f"{found.suggested} {place.prefecture or ''}".strip())
                )
        if findings and pay and pay.high and not own_rates and _BY_PLACE.search(text):
            # 時給1,240円〜1,300円（勤務地による）: the top of the range may be for the dearest place.
            cheapest = min(places, key=lambda place: self.rates.get(place.prefecture, 0))
            top = pay._replace(low=pay.high)
            if not self.check(pay, cheapest.prefecture, employment, terms) and not any(
                self.check(top, place.prefecture, employment, terms) for place in places
            ):
                return findings[0]._replace(code=PERHAPS)
        return min(findings, key=lambda finding: finding.code != BELOW, default=None)

    def check(
        self, pay: Pay | None, prefecture: str | None, employment: str | None, terms: str
    ) -> Finding | None:
        """`terms` is the folded text that may state the hours."""
        if not pay or employment in UNPROTECTED:
            return None
        minimum = self.rates.get(prefecture)
        if minimum is None:
            return Finding("minimum_wage_unknown", prefecture or "")
        yen = (pay.high or 0 if pay.low is None else pay.low) - pay.overtime
        if pay.reduced:
            yen = min(yen, pay.reduced)
        if pay.hourly and pay.hourly < minimum:
            return _short(BELOW, pay.hourly, 1, minimum)
        if pay.unit == "hour":
            return _short(BELOW, yen, 1, minimum)
        months = 12 if pay.unit == "year" else 1
        if yen >= minimum * (12 if pay.unit == "day" else 200 * months):
            return None  # enough for any lawful hours, which spares reading them
        certain, likely = _hours(pay.unit, terms, employment == "full_time")
        return _short(BELOW, yen, certain * months, minimum) or _short(PERHAPS, yen, likely * months, minimum)


def _next_revision(last: date) -> date:
    """Rates are revised from each October, though a prefecture may be as late as spring."""
    return date(min(last.year + (last.month >= 8), date.max.year), 10, 1)


def _rates_by_place(text: str, places: Sequence[Workplace]) -> dict[Workplace, Pay]:
    """The rates of a pay text that names places: 東京：時給1,300円／大阪：時給1,240円."""
    names = {
        place: {(place.prefecture or "")[:-1], *_CITY_PARTS.findall(place.city or "")} - {""}
        for place in places
    }
    any_name = "|".join(sorted(set().union(*names.values()), key=len, reverse=True))
    if not any_name or not (first := re.search(any_name, text)):
        return {}
    # A place stands before its rate, unless the text starts with one: 時給1,300円(東京)、時給1,240円(大阪).
    is_after = re.search(r"\d", text[: first.start()]) and not re.search(
        rf"(?:{any_name})[^\d/、,\n]*\d[^/、,\n]*$", text
    )
    cut = (
        r"(?<=[)\n])|(?<=\D[/、,])(?=\D{0,4}\d)"
        if is_after
        else rf"(?<=[円~\d上)])(?=[^\d円~]*?(?:{any_name}))"
    )
    whole, rates = read_pay(text), {}
    parts = [
        (part, read_pay(part) or (whole and read_pay(f"{whole.unit} {_FROM_AMOUNT.sub('', part)}")))
        for part in re.split(cut, text)
    ]
    unnamed = [pay for part, pay in parts if pay and not re.search(any_name, part)]
    for place in places:
        own = [
            pay
            for part, pay in parts
            if pay and any(name in part.replace("東京都", "東京") for name in names[place])
        ]
        if own or unnamed:
            rates[place] = min(own or unnamed, key=lambda pay: pay.low or 0)
    return rates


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
