"""Finds what spreadsheets and old encodings do to a row."""

import datetime
import re

from pluto.findings import Finding
from pluto.mail.lists import shapes, words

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
_DATE = re.compile(rf"(?<!\d)(?:{'|'.join(DATE_FORMS)})(?!\d){TIME}", re.IGNORECASE)
# These are dates only as a whole cell.
_BARE_DATE = re.compile(rf"{YEAR}-1[0-2]-[1-3]\d{TIME}|{MONTH}/{DAY}|\d{{5}}")
# What is left of any of them once the address has been analysed and written to cleaned.csv.
_DATE_TRACE = re.compile(
    rf"(?<![\d-])(?:{YEAR}-{MONTH}-{DAY}|{MONTH}/{DAY}|\d{{5}})(?![\d-])|\d\d?{MONTH_NAME}(?![a-z])",
    re.IGNORECASE,
)
_NARROW = str.maketrans("０１２３４５６７８９／－．：", "0123456789/-.:")
_EPOCH = datetime.date(1899, 12, 30)
# 1-1-1 to 29-12-31 become these serial numbers. Real lots of five digits lie mostly below them.
SERIALS = range(36_526, 47_484)

# A shifted row keeps its stray cells behind this in its name, so that it is held until someone edits that.
SHIFT_MARK = "| "
DITTO = ("〃", "同上", "上に同じ")
LOST_CHARACTER = r"[〓\ufffd]|&#x?[0-9a-fA-F]+;"
SPREADSHEET_ERROR = r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NULL!|NUM!|SPILL!|###)"
_lost_in_name = re.compile(rf"[?？_＿■□]|{LOST_CHARACTER}").search
_lost = re.compile(LOST_CHARACTER).search
_error = re.compile(SPREADSHEET_ERROR).search
_is_number = re.compile(r"[\d\s.,/:〒()-]+|\S+@\S+\.\w+|TRUE|FALSE").fullmatch
# Whether a cell needs the checks below at all: a rare sign, -0, a dash by a letter, or five digits first.
suspect = re.compile(
    r"[-\d/.月#&?？〃同〓\ufffd](?:(?<![-\d])|(?<=-)[0A-Za-z]|(?<=[a-z]-)|(?<=^\d)[\d-]{4})"
).search


def check_name(name: str, findings: list[Finding]) -> None:
    if name in DITTO:
        findings.append(Finding("ditto_mark", name))
    elif _error(name):
        findings.append(Finding("cell_error", name))
    elif SHIFT_MARK in name:
        findings.append(Finding("row_shifted", name))
    elif _lost_in_name(name):
        findings.append(Finding("name_damaged", name))
    elif _is_number(name) or shapes.is_address(name) or _is_building(name):
        findings.append(Finding("name_implausible", name))


def _is_building(name: str) -> bool:
    """架空ハイツ is one, but ミホン ビル may be a Bill."""
    ending = name.endswith(words.BUILDINGS) and not shapes.is_kana(name)
    return ending or bool(shapes.has_digit(name) and shapes.has_building(name))


def check_text(text: str, findings: list[Finding]) -> None:
    """For an address or a company, in which a question mark may be meant."""
    if text in DITTO:
        findings.append(Finding("ditto_mark", text))
    elif _error(text):
        findings.append(Finding("cell_error", text))
    elif _lost(text):
        findings.append(Finding("text_damaged", text))
    elif "?" in text or "？" in text:
        findings.append(Finding("text_doubtful", text))


def check_lot(part: str, findings: list[Finding], *, held_before: bool = False) -> None:
    text = part.translate(_NARROW).removesuffix(".0")
    match = _DATE.search(text) or (_DATE_TRACE.search if held_before else _BARE_DATE.fullmatch)(text)
    if match and (not match[0].isdecimal() or int(match[0]) in SERIALS):
        findings.append(Finding("lot_became_date", part[match.start() : match.end()], _lot(match[0])))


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
