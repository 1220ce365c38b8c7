"""The address fields of one workplace → its prefecture, city and postal code."""

import re
from functools import lru_cache
from typing import NamedTuple

from pluto.feeds.enrich.cities import PREFECTURE, WITH_WARDS, Located, locate, locate_city, prefecture_called
from pluto.text import fold_prose

ADDRESS_CHARACTERS = 100  # the city stands first
_POSTAL_CODE = re.compile(r"(?<![0-9])([0-9]{3})[^0-9]?([0-9]{4})(?![0-9])")


class Workplace(NamedTuple):
    """Where a job is done. The prefecture and the city are in Japan Post's spelling, or None."""

    prefecture: str | None
    city: str | None
    postal_code: str | None
    text: str | None  # the fields joined, as they were written


def read_workplace(prefecture: str, city: str, street: str, whole: str, postal_code: str) -> Workplace:
    """`whole` is the address in one field. It also fills in for parts that say too little."""
    prefecture, area, place = _area(prefecture, city)
    text = join_parts(prefecture, city, street) if street.startswith((prefecture, city)) else area + street
    if whole and not street:
        text = whole if PREFECTURE.match(whole) else join_parts(prefecture, city, whole)
    digits = _POSTAL_CODE.search(fold_prose(postal_code)) if postal_code else None
    code = f"{digits[1]}-{digits[2]}" if digits else None
    if text and (not place[1] or place[1] in WITH_WARDS):
        # 本社（東京都港区…）: the address starts at the prefecture.
        start = written.start() if (written := PREFECTURE.search(text)) else 0
        fuller = locate(text[start:].partition("\n")[0][:ADDRESS_CHARACTERS], code or "")
        place = fuller if fuller[1] or not place[0] else place
    return Workplace(place[0], place[1], code, text or None)


@lru_cache(8192)
def _area(prefecture: str, city: str) -> tuple[str, str, Located]:
    """Most feeds name the city in a field of its own, and there are few enough cities to remember them all."""
    prefecture = prefecture_called(prefecture) or prefecture
    area = join_parts(prefecture, city)
    if not city:
        return prefecture, area, (None, None)
    return prefecture, area, locate_city(prefecture, city) or locate(area[:ADDRESS_CHARACTERS], "")


def join_parts(*parts: str) -> str:
    """The parts of an address in a row, without what a later part repeats."""
    text = last = ""
    for part in filter(None, parts):
        if part.startswith(text):
            text = ""
        elif part.startswith(last):
            text = text.removesuffix(last)
        text, last = text + part, part
    return text
