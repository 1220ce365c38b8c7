"""Recognises a lot number that a spreadsheet has turned into a date."""

import datetime
import re

from pluto.findings import Finding
from pluto.text import compile_late

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = r"(?:1[0-2]|0?[1-9])"
DAY = r"(?:3[01]|[12]\d|0?[1-9])"
YEAR = r"(?:19|20)\d\d"
MONTH_NAME = "(?:" + "|".join(MONTHS) + ")"
TIME = r"(?:[ T]\d\d?:\d\d(?::\d\d)?)?"
# No lot is written in these ways, so they count wherever they stand in an address.
DATE_FORMS = (
    rf"{YEAR}/{MONTH}/{DAY}",  # 2001/2/3
    rf"{MONTH}/{DAY}/(?:{YEAR}|\d\d)",  # 1/2/2003
    rf"{DAY}[/.]{MONTH}[/.]{YEAR}",  # 13.02.2001
    rf"(?:{YEAR}年|(?:平成|令和|昭和)\d\d?年)?{MONTH}月{DAY}日",  # 1月2日
    rf"{YEAR}年{MONTH}月",  # 2045年3月
    rf"{YEAR}-(?:0[1-9]-{DAY}|{MONTH}-0[1-9])",  # 2001-02-03
    rf"(?<![a-z])[hrs]\d\d?\.{MONTH}\.{DAY}",  # H13.2.3
    rf"\d\d?-{MONTH_NAME}(?:-\d{{2,4}})?(?![a-z])",  # 2-Jan
    rf"(?<![a-z]){MONTH_NAME}-\d\d",  # Jan-35
)
_DATE = compile_late(rf"(?<!\d)(?:{'|'.join(DATE_FORMS)})(?!\d){TIME}", re.IGNORECASE)
# These are dates only as a whole cell.
_BARE_DATE = compile_late(rf"{YEAR}-1[0-2]-[1-3]\d{TIME}|{MONTH}/{DAY}|\d{{5}}")
# What is left of any of them once the address has been analysed and written to cleaned.csv.
_DATE_TRACE = compile_late(
    rf"(?<![\d-])(?:{YEAR}-{MONTH}-{DAY}|{MONTH}/{DAY}|\d{{5}})(?![\d-])|\d\d?{MONTH_NAME}(?![a-z])",
    re.IGNORECASE,
)
_AT_LOT = compile_late(rf"\s*({_DATE.pattern}|\d{{5}}(?=(?:\.0)?(?:\s|$)))", re.IGNORECASE)
_NARROW = str.maketrans("０１２３４５６７８９／－．：", "0123456789/-.:")
_EPOCH = datetime.date(1899, 12, 30)
# 1-1-1 to 29-12-31 become these serial numbers. Real lots of five digits lie mostly below them.
SERIALS = range(36_526, 47_484)


def date_for_lot(text: str, start: int) -> Finding | None:
    """The finding for a date at `start`, where the lot should be."""
    match = _AT_LOT.match(text, start)
    return match and _finding(match[1])


def date_in_cell(cell: str, *, cleaned: bool = False) -> Finding | None:
    """The same for one of a list's address cells, or for one of `cleaned.csv`."""
    text = cell.translate(_NARROW).removesuffix(".0")
    match = _DATE.search(text) or (_DATE_TRACE.search if cleaned else _BARE_DATE.fullmatch)(text)
    return match and _finding(cell[match.start() : match.end()])


def _finding(date: str) -> Finding | None:
    if date.isdecimal() and int(date) not in SERIALS:
        return None
    return Finding("lot_is_date", date, _lot(date.translate(_NARROW)))


def _lot(date: str) -> str:
    """What was typed to get this date."""
    date = re.sub(r"[ T]\d+:.*", "", date).lower()
    if date.isdecimal():
        date = f"{_EPOCH + datetime.timedelta(int(date))}"
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    if name := re.search(MONTH_NAME, date):
        month = MONTHS.index(name[0]) + 1
        # Jan-35 was 1-35, 2-Jan was 1-2, and 3-Feb-01 was 1-2-3.
        numbers = [month, *numbers] if len(numbers) == 1 else [numbers[1], month, numbers[0]]
    elif date.startswith(("h", "平成")):
        numbers[0] += 1988
    lot = "-".join(str(number % 100 if len(numbers) == 3 else number) for number in numbers)
    if len(numbers) == 3 and 1932 <= numbers[0] < 2000 and numbers[2] == 1:  # 1-35 is taken for January 1935
        return f"{lot} / {numbers[1]}-{numbers[0] % 100}"
    # 1-2 gets the year in which it was typed, which a workbook then shows.
    return f"{lot} / {numbers[1]}-{numbers[2]}" if len(numbers) == 3 and 2015 <= numbers[0] < 2050 else lot
