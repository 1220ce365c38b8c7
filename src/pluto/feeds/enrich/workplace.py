"""A posting's address fields → prefecture, city and town, by the same analysis as mail."""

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
_AROUND_LATIN_NAME = re.compile(r"^jp-|^0|[- ](?:to|fu|ken|prefecture)$")


class Workplace(NamedTuple):
    """The first four are in Japan Post's spelling, or None."""

    prefecture: str | None
    city: str | None
    town: str | None
    postal_code: str | None
    text: str | None  # the fields joined, as they were written


@cache
def analyzer() -> Analyzer:
    return Analyzer(AddressOptions.model_validate({}))


@lru_cache(4096)
def read_workplace(prefecture: str, city: str, street: str, whole: str, postal_code: str) -> Workplace:
    """`whole` is the address in one field. It also fills in for parts that say too little."""
    text = _join(_prefecture_called(prefecture) or prefecture, city, street)
    place = _analyze(text, postal_code)
    if whole and not (place.city and (street or not whole.startswith(text))):
        fuller = _analyze(whole if _PREFECTURE.match(whole) else _join(text, whole), postal_code)
        return fuller if fuller.prefecture or not text else place
    return place


def _analyze(text: str, postal_code: str) -> Workplace:
    if not text:
        return Workplace(None, None, None, None, None)
    address = analyzer().analyze(text.partition("\n")[0], postal_code)
    written = _PREFECTURE.match(text)
    # The prefecture decides the minimum wage, so a postal code (often the head office's) cannot overrule it.
    if address.city and (not written or written[0] == address.prefecture):
        town, code = address.town or None, address.postal_code or None
        return Workplace(address.prefecture, address.city, town, code, text)
    if city := _CITY_WITH_WARDS.match(text):
        return Workplace(*_WITH_WARDS[city[0]], None, None, text)
    written = written or _PREFECTURE.search(text)
    return Workplace(written[0] if written else _prefecture_called(text), None, None, None, text)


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
