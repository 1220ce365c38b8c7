"""Splits an address that is written as on an envelope: Google's Formatted column, or a vCard's LABEL."""

import re

from pluto.mail.lists import shapes, words
from pluto.mail.lists.rows.cleaning import tidy
from pluto.text import fold

CODE = rf"〒?\s*\d{{3}}\s*{shapes.DASH}?\s*\d{{4}}"
CITY = rf"{shapes.LETTER}{{1,12}}[市区町村郡]"
_is_code = re.compile(CODE).fullmatch
# 中央区, 東京都 104-0061: the line that an English setting puts under the street.
_last_line = re.compile(rf"(?:({CITY})[,、\s]+)?({shapes.PREFECTURE})(?:[,、\s]+({CODE}))?").fullmatch
_is_city = re.compile(f"{CITY},?").fullmatch
_is_latin = re.compile(r"[A-Za-z][A-Za-z .]+").fullmatch


def split_formatted(text: str) -> tuple[str, list[str], str]:
    """The postal code, the address's lines in Japanese order, and the country. What is not found stays in a line."""
    lines = [line for line in map(tidy, text.splitlines()) if line]
    if ":::" in text:
        return "", [" ".join(lines)], ""
    lines = [line for line in lines if fold(line) not in words.JAPAN or line.isdecimal()]
    country = lines.pop() if len(lines) > 1 and "".join(lines).isascii() and _is_latin(lines[-1]) else ""
    code = next(filter(_is_code, lines), "") if len(lines) > 1 else ""
    if code:
        lines.remove(code)
    if len(lines) > 1 and (last := _last_line(lines[-1])):
        city, prefecture, written = last.groups("")
        lines.pop()
        if not city and len(lines) > 1 and _is_city(lines[-1]):
            city = lines.pop().rstrip(",")
        # The building may stand above the street, too.
        lines.sort(key=lambda line: bool(shapes.has_building(line)))
        code, lines = code or written, [prefecture + city, *lines]
    return code, lines or [""], country
