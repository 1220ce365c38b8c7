"""Dates as feeds and spreadsheets write them → the day in Japan."""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from functools import lru_cache

from pluto.text import fold_width

JAPAN = timezone(timedelta(hours=9))
REIWA = 2018  # the year before 令和1
EXCEL_EPOCH = date(1899, 12, 30)

_YEAR = r"(?:(\d{4})|(?:令和|R)(\d\d?))\s*[-/.年]\s*"
_YEAR_FIRST = re.compile(rf"{_YEAR}(\d\d?)\s*[-/.月]\s*(\d\d?)(?!\d)")
_END_OF_MONTH = re.compile(rf"{_YEAR}(\d\d?)月(?:末|いっぱい|まで|$)")
_ISO_IN_JAPAN = re.compile(r"\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\+09:00)?", re.ASCII)
_ZONED = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d [\d:.]+) ?(?:UTC|GMT|Z|([+-][\d:]{4,5}))")
_STAMP = re.compile(r"(20\d{6})\d{4,6}")  # 20261225093000
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")  # in seconds or milliseconds
_PERIOD = re.compile(r"[~〜～]|から| - ")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_EXCEL_SERIAL = re.compile(r"([3-6]\d{4})(?:\.\d+)?")
_MONTH_NAMED = ("%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%a, %d %b %Y")


def read_date(text: str) -> date | None:
    """None if it is no date, or could be two (01/02/2027). A time without a zone is Japan's."""
    if _ISO_IN_JAPAN.fullmatch(text):  # times of day are too many to remember
        text = text[: len("2026-12-25")]
    return _read_date(text)


@lru_cache(4096)
def _read_date(text: str) -> date | None:
    text = fold_width(text).strip().replace("令和元", "令和1")
    if not text:
        return None
    for read in (_iso, _numbers, _rfc_822, _month_named):
        try:
            if day := read(text):
                return day
        except (ValueError, OverflowError):
            continue
    return None


@lru_cache(4096)
def read_last_day(text: str) -> date | None:
    """Of a period (2026/12/01〜2026/12/31), the end."""
    return read_date(_PERIOD.split(text)[-1])


def _iso(text: str) -> date:
    if text.isdigit() and len(text) != len("20261225"):
        raise ValueError  # `fromisoformat` takes any character, even a digit, for the T
    return _in_japan(datetime.fromisoformat(text))


def _rfc_822(text: str) -> date:
    return _in_japan(parsedate_to_datetime(text))


def _in_japan(moment: datetime) -> date:
    # 9999-12-31 stands for "never", and nine hours later there is no date.
    return (moment.astimezone(JAPAN) if moment.tzinfo and moment.year < date.max.year else moment).date()


def _numbers(text: str) -> date | None:
    if found := _ZONED.fullmatch(text):
        return _iso(f"{found[1]}-{found[2]}-{found[3]}{found[4] or 'Z'}")
    if found := _STAMP.fullmatch(text):
        return _iso(found[1])
    if found := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(found[1]), JAPAN).date()
    if found := _END_OF_MONTH.match(text):
        year, month = int(found[1] or REIWA + int(found[2])), int(found[3])
        return date(year, month, monthrange(year, month)[1])
    if found := _YEAR_FIRST.match(text):
        return date(int(found[1] or REIWA + int(found[2])), int(found[3]), int(found[4]))
    if found := _YEAR_LAST.match(text):
        month, day = sorted((int(found[1]), int(found[2])))
        return date(int(found[3]), month, day) if day > 12 or day == month else None
    if found := _EXCEL_SERIAL.fullmatch(text):
        return EXCEL_EPOCH + timedelta(int(found[1]))
    return None


def _month_named(text: str) -> date | None:
    for form in _MONTH_NAMED:
        try:
            return datetime.strptime(text, form).date()
        except ValueError:
            continue
    return None
