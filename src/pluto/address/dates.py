"""Recognises a lot number that a spreadsheet has turned into a date."""

import re
from datetime import date, timedelta

from pluto.findings import Finding

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "|".join(_MONTHS)
_DATE = re.compile(
    rf"""\s*(?:
        (?:19|20)\d\d(?:[/年]|-(?=0\d-\d\d|\d\d-0\d|\d\d-\d\d[\sT]00:))  # 2001/2/3, 2001-02-03
        \d\d?[-/月]\d\d?
      | \d\d?/\d\d?/(?:19|20)\d\d  # 1/2/2003
      | (?:\d\d?月\d\d?日|\d\d?-(?:{_MONTH})\b|(?:{_MONTH})-\d\d?)  # 1月2日, 2-Jan
      | (?P<serial>3[7-9]\d\d\d|369\d\d|4[0-7]\d\d\d)(?:\.0)?(?=\s|$)  # days since 1900, for 2001 to 2031
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)


def date_for_lot(text: str, start: int) -> Finding | None:
    """The finding for a date at `start`, with the lot number that was probably typed."""
    found = _DATE.match(text, start)
    if not found:
        return None
    numbers = [int(number) for number in re.findall(r"\d+", found[0])]
    if found["serial"]:
        day = date(1899, 12, 30) + timedelta(numbers[0])
        numbers = [day.year, day.month, day.day]
    elif month := re.search(_MONTH, found[0].lower()):
        numbers.insert(0, _MONTHS.index(month[0]) + 1)
    return Finding("lot_is_date", found[0].strip(), "-".join(str(number % 100) for number in numbers))
