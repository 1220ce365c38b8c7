"""Finds the prefecture and the city that a text names."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from pluto.address import AddressOptions, Analyzer
from pluto.address.postal.store import load_index
from pluto.text import fold_prose

Located = tuple[str | None, str | None]  # prefecture and city, in Japan Post's spelling

_PLACES = tomllib.loads(Path(__file__).with_name("places.toml").read_text("utf-8"))
# 東京都 under 東京都, 東京, tokyo and its JIS code, 13.
_PREFECTURES: dict[str, str] = {
    alias: name
    for code, (name, latin) in enumerate(_PLACES["prefectures"].items(), 1)
    for alias in (name, name[:-1], latin, str(code))
}
PREFECTURE = re.compile("|".join(_PLACES["prefectures"]))
SHORT_PREFECTURE = re.compile("|".join(name[:-1] for name in _PLACES["prefectures"]))
WITH_WARDS = {
    name[found.end() :]: found[0]
    for name in _PLACES["cities_with_wards"]
    if (found := PREFECTURE.match(name))
}
GAP = r"[\s,，、/／・>＞]*+"  # between the parts of one address
LONGEST_CITY = 12
_AROUND_LATIN_NAME = re.compile(r"^jp-|^0|[- ](?:to|fu|ken|prefecture)$")
_BEFORE_CITY = re.compile(
    rf"(?:〒? ?\d{{3}}.?\d{{4}})?\s*(?:({PREFECTURE.pattern})|({SHORT_PREFECTURE.pattern}))?{GAP}"
)
_COUNTY = re.compile(r"^.+?郡(?=.+[町村]$)")


@cache
def analyzer() -> Analyzer:
    return Analyzer(AddressOptions.model_validate({}))


def prefecture_called(name: str) -> str | None:
    return _PREFECTURES.get(name) or _PREFECTURES.get(_AROUND_LATIN_NAME.sub("", fold_prose(name).lower()))


def city_at(text: str, start: int, prefecture: str | None) -> tuple[str, str, int] | None:
    """The prefecture, name and end of the city that is spelt out here. Without `prefecture`, it must be unique."""
    cities = _cities()
    for end in range(min(len(text), start + LONGEST_CITY), start + 1, -1):
        named = [one for one in cities.get(text[start:end], ()) if prefecture in (None, one[0])]
        if len(named) == 1:
            return *named[0], end
    return None


def locate_city(prefecture: str, city: str) -> Located | None:
    """What `locate` gives for names that are exactly Japan Post's, without the analysis."""
    return (prefecture, city) if (prefecture, city) in _cities().get(city, ()) else None


@lru_cache(8192)
def locate(text: str, postal_code: str) -> Located:
    """By the same analysis as mail. A workplace may also stop at a city that has wards, or at the prefecture."""
    address, written = analyzer().analyze(text, postal_code), PREFECTURE.match(text)
    # The prefecture decides the minimum wage, so a postal code (often the head office's) cannot overrule it.
    if address.city and (not written or written[0] == address.prefecture):
        return address.prefecture, address.city
    lead = _BEFORE_CITY.match(text)
    assert lead
    city = city_at(text, lead.end(), _PREFECTURES.get(lead[1] or lead[2]))
    if city := city or (lead[2] and city_at(text, lead.start(2), None)) or None:  # 大阪市 starts with 大阪
        return city[:2]
    written = written or PREFECTURE.search(text)
    return written[0] if written else prefecture_called(text), None


@cache
def _cities() -> dict[str, list[tuple[str, str]]]:
    """A city's name, also without its county → each prefecture and city that it can mean."""
    cities: dict[str, list[tuple[str, str]]] = {name: [(within, name)] for name, within in WITH_WARDS.items()}
    for prefecture, name in ((city.prefecture, city.name) for city in load_index().cities):
        for spelling in {name, _COUNTY.sub("", name)}:
            cities.setdefault(spelling, []).append((prefecture, name))
    return cities
