"""Cleans single cells: spaces, invisible characters, and what programs write around a value or instead of none."""

import re
from collections.abc import Callable
from functools import cache

from pluto.findings import Finding
from pluto.mail.lists import words
from pluto.mail.lists.rows import damage, honorifics

# Joiners and variation selectors stay: they are part of how a name is written.
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
NOTHING = {spelling for word in words.NOTHING for spelling in (word, word.upper())} | {"None", "NaN", "－"}
_CODE_AS_TEXT = re.compile(r"""'(.*)|="(.*)"|(\d+)\.0+|(\d{1,3}(?:,\d{3})+)""")

# Spaces and invisible characters, and what dates, damage, notes and abbreviations are written with.
ODD = r"\x00-\x2f:?a-z\x7f-\xad\u1680\u2000-\u2060\u3000〃〓㈠-㍿月（）【※喪逝－？\ufeff\ufffd"
WORD = rf"[^{ODD}]++"
# No date, NULL or ditto mark. The first test lets a line that starts with a kanji skip the second.
SOUND_START = rf"(?:(?=[^!-ヿ無同上０-９－])|(?!\d{{4}}|{words.any_of([*NOTHING, *damage.DITTO])}(?![^\t])))"
CLEAN_LINE = rf"(?:{SOUND_START}{WORD}(?:(?: |-(?=[1-9])|－(?!０)){WORD})*+)?"  # 若林1-2-3 架空荘
CLEAN_CODE = r"(?:[0-9]{3}-?[0-9]{2,4})?"
# Without an honorific at its end, which an English one would be too.
CLEAN_OFFICE = rf"{CLEAN_LINE}(?<![{honorifics.LAST_LETTERS}A-Z])"


def is_clean_office(company: str, department: str, title: str) -> bool:
    """A quick test that the three have no odd space, honorific, abbreviation, note or damage."""
    return _clean_office().fullmatch(f"{company}\t{department}\t{title}") is not None


@cache
def _clean_office() -> re.Pattern[str]:
    """It takes milliseconds to compile, which a list without companies is spared."""
    return re.compile("\t".join([CLEAN_OFFICE] * 3))


def clean_address_test(lines: int) -> Callable[[str], object]:
    """A quick test that a postal code and so many lines, parted by tabs, need none of the cleaning below."""
    return re.compile("\t".join([CLEAN_CODE, *[CLEAN_LINE] * lines])).fullmatch


def tidy(text: str) -> str:
    """One line with single ASCII spaces. The characters are left as the customer wrote them."""
    if not text.isprintable():  # no white space is printable but the ASCII space
        text = text.replace("\u3000", " ")
        text = " ".join((text if text.isprintable() else _INVISIBLE.sub("", text)).split())
    elif " " in text:
        text = " ".join(text.split())
    return "" if text in NOTHING else text


def clean_code(text: str) -> str:
    """A postal code without what programs wrap it in: '0950045, ="0950045", 950045.0, 950,045."""
    text = tidy(text)
    wrapped = None if text[3:4] == "-" else _CODE_AS_TEXT.fullmatch(text)
    return "".join(wrapped.groups("")).replace(",", "") if wrapped else text


def clean_part(text: str, findings: list[Finding]) -> str:
    """One tidy line of an address, with findings on any damage."""
    if damage.suspect(text := tidy(text)):
        damage.check_lot(text, findings)
        damage.check_text(text, findings)
    return text
