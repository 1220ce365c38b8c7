"""Finds what spreadsheets and old encodings do to a row."""

import re

from pluto.address.dates import date_in_cell
from pluto.findings import Finding
from pluto.mail.lists import shapes, words
from pluto.text import SPREADSHEET_ERROR

# A shifted row keeps its stray cells behind this in its name, so that it is held until someone edits that.
SHIFT_MARK = "| "
DITTO = ("〃", "同上", "上に同じ")
LOST_CHARACTER = r"[〓\ufffd]|&#x?[0-9a-fA-F]+;"
_lost_in_name = re.compile(rf"[?？_＿■□]|{LOST_CHARACTER}").search
_lost = re.compile(LOST_CHARACTER).search
_error = re.compile(SPREADSHEET_ERROR).search
_is_number = re.compile(r"[\d\s.,/:〒()-]+|\S+@\S+\.\w+|TRUE|FALSE").fullmatch
# Whether a cell needs the checks below at all: a rare sign, -0, a dash by a letter, or a year or five digits first.
suspect = re.compile(
    r"[-\d/.月#&?？〃同〓\ufffd](?:(?<![-\d同])|(?<=同)[上じ]|(?<=－０)|(?<=-)[0A-Za-z]|(?<=[a-z]-)|(?<=^\d)\d{3}[\d-])"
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
    """Whether a name cell holds a building: 架空ハイツ does, but ミホン ビル may be a Bill."""
    ending = name.endswith(words.BUILDINGS) and not shapes.is_kana(name)
    return ending or bool(shapes.has_digit(name) and shapes.has_building(name))


def check_text(text: str, findings: list[Finding]) -> None:
    """Finds damage in an address or a company, where a question mark may be meant and is only a warning."""
    if text in DITTO:
        findings.append(Finding("ditto_mark", text))
    elif _error(text):
        findings.append(Finding("cell_error", text))
    elif _lost(text):
        findings.append(Finding("text_damaged", text))
    elif "?" in text or "？" in text:
        findings.append(Finding("text_doubtful", text))


def check_lot(part: str, findings: list[Finding], *, held_before: bool = False) -> None:
    if date := date_in_cell(part, cleaned=held_before):
        findings.append(date)
