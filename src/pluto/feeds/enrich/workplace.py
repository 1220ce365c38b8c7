"""A posting's address fields → prefecture and city, by the same analysis as mail."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from pluto.address import AddressOptions, Analyzer
from pluto.feeds.enrich.text import fold

_PLACES = tomllib.loads(Path(__file__).with_name("places.toml").read_text("utf-8"))
# 東京都 under 東京都, 東京, tokyo and its JIS code, 13.
_PREFECTURES: dict[str, str] = {
    alias: name
    for code, (name, latin) in enumerate(_PLACES["prefectures"].items(), 1)
    for alias in (name, name[:-1], latin, str(code))
}
_PREFECTURE = re.compile("|".join(_PLACES["prefectures"]))
_WITH_WARDS: dict[str, tuple[str, str]] = {
    alias: (found[0], name[found.end() :])
    for name in _PLACES["cities_with_wards"]
    if (found := _PREFECTURE.match(name))
    for alias in (name, name[found.end() :])
}
_CITY_WITH_WARDS = re.compile("|".join(_WITH_WARDS))
ADDRESS_CHARACTERS = 100  # the city stands first
_NOWHERE = (None, None)
_POSTAL_CODE = re.compile(r"(?<![0-9])([0-9]{3})[^0-9]?([0-9]{4})(?![0-9])")
_AROUND_LATIN_NAME = re.compile(r"^jp-|^0|[- ](?:to|fu|ken|prefecture)$")


class Workplace(NamedTuple):
    """The prefecture and the city are in Japan Post's spelling, or None."""

    prefecture: str | None
    city: str | None
    postal_code: str | None
    text: str | None  # the fields joined, as they were written


@cache
def analyzer() -> Analyzer:
    return Analyzer(AddressOptions.model_validate({}))


def read_workplace(prefecture: str, city: str, street: str, whole: str, postal_code: str) -> Workplace:
    """`whole` is the address in one field. It also fills in for parts that say too little."""
    prefecture, area, place = _area(prefecture, city)
    text = _join(prefecture, city, street) if street.startswith((prefecture, city)) else area + street
    if whole and not street:
        text = whole if _PREFECTURE.match(whole) else _join(prefecture, city, whole)
    digits = _POSTAL_CODE.search(fold(postal_code)) if postal_code else None
    code = f"{digits[1]}-{digits[2]}" if digits else None
    if text and (not place[1] or place[1] in _WITH_WARDS):
        # 本社（東京都港区…）: the address starts at the prefecture.
        start = written.start() if (written := _PREFECTURE.search(text)) else 0
        fuller = _locate(text[start:].partition("\n")[0][:ADDRESS_CHARACTERS], code or "")
        place = fuller if fuller[1] or not place[0] else place
    return Workplace(place[0], place[1], code, text or None)


@lru_cache(8192)
def _area(prefecture: str, city: str) -> tuple[str, str, tuple[str | None, str | None]]:
    """Most feeds name the city in a field of its own, and there are few enough cities to remember them all."""
    prefecture = _prefecture_called(prefecture) or prefecture
    area = _join(prefecture, city)
    return prefecture, area, _locate(area[:ADDRESS_CHARACTERS], "") if city else _NOWHERE


@lru_cache(8192)
def _locate(text: str, postal_code: str) -> tuple[str | None, str | None]:
    address, written = analyzer().analyze(text, postal_code), _PREFECTURE.match(text)
    # The prefecture decides the minimum wage, so a postal code (often the head office's) cannot overrule it.
    if address.city and (not written or written[0] == address.prefecture):
        return address.prefecture, address.city
    if city := _CITY_WITH_WARDS.match(text):
        return _WITH_WARDS[city[0]]
    written = written or _PREFECTURE.search(text)
    return written[0] if written else _prefecture_called(text), None


def _prefecture_called(name: str) -> str | None:
    return _PREFECTURES.get(name) or _PREFECTURES.get(_AROUND_LATIN_NAME.sub("", fold(name).lower()))


def _join(*parts: str) -> str:
    """The parts in a row, without what a later part repeats."""
    text = last = ""
    for part in filter(None, parts):
        if part.startswith(text):
            text = ""
        elif part.startswith(last):
            text = text.removesuffix(last)
        text, last = text + part, part
    return text
