"""Dates as feeds and spreadsheets write them → the day in Japan."""

import re
import unicodedata
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from functools import lru_cache

JAPAN = timezone(timedelta(hours=9))
REIWA = 2018  # the year before 令和1
EXCEL_EPOCH = date(1899, 12, 30)

_YEAR_FIRST = re.compile(r"(?:(\d{4})|(?:令和|R)(\d\d?))\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_EXCEL_SERIAL = re.compile(r"([3-6]\d{4})(?:\.\d+)?")
_MONTH_NAMED = ("%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y")


@lru_cache(4096)
def read_date(text: str) -> date | None:
    """None if it is no date, or could be two (01/02/2027). A time without a zone is Japan's."""
    text = unicodedata.normalize("NFKC", text).strip()
    for read in (_iso, _numbers, _rfc_822, _month_named):
        try:
            if day := read(text):
                return day
        except (ValueError, OverflowError):
            continue
    return None


def _iso(text: str) -> date:
    return _in_japan(datetime.fromisoformat(text))


def _rfc_822(text: str) -> date:
    return _in_japan(parsedate_to_datetime(text))


def _in_japan(moment: datetime) -> date:
    # 9999-12-31 stands for "never", and nine hours later there is no date.
    return (moment.astimezone(JAPAN) if moment.tzinfo and moment.year < date.max.year else moment).date()


def _numbers(text: str) -> date | None:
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
