"""Tells whether two addresses are one destination."""

import re

from pluto.address.characters import DASHES, NUMERALS, arabic
from pluto.address.folding import fold_name, place_key
from pluto.address.result import Address

_NUMERAL = re.compile(rf"[{NUMERALS}]{{1,8}}(?=[階号棟番])|(?<=第)[{NUMERALS}]{{1,8}}")
_BETWEEN_NUMBERS = re.compile(rf"(?<=\d)[\s{DASHES}]+(?=\d)")
_FILLER = re.compile(rf"[{DASHES}・.'()]|号室|(?<=\d)[号室]$")
_PLAIN = re.compile(rf"[^\s\d{NUMERALS}]++\d*+(?:号室)?").fullmatch  # 架空ハイツ203


def address_key(address: Address) -> str:
    """Equal for the spellings of one place and room, different for other lots, buildings and rooms."""
    code, prefecture, city, town, aza, lot, building, line1, line2 = address[:9]
    if not city or city.startswith("京都市"):
        town += code  # Kyoto's wards repeat town names.
    key = f"{prefecture}{city}{town}{aza and place_key(aza)}{lot}"
    if building and (line2 or building in line1):
        return f"{key}-{_building_key(building)}"
    return key


def _building_key(building: str) -> str:
    """Such that 1-2-3 with 101号室 comes out as 1-2-3-101."""
    if not _PLAIN(building):
        building = _NUMERAL.sub(lambda numeral: arabic(numeral[0]), _BETWEEN_NUMBERS.sub("/", building))
    return _FILLER.sub("", fold_name(building)).replace("/", "-").replace("階", "f").upper()
