"""Tells whether two addresses are one destination."""

import re

from pluto.address.characters import DASHES, NUMERALS, arabic
from pluto.address.folding import Memo, fold_name, place_key
from pluto.address.result import Address

_NUMERAL = re.compile(rf"[{NUMERALS}]{{1,8}}+(?=[階号棟番])|(?<=第)[{NUMERALS}]{{1,8}}")
_PARTS = re.compile(rf"\d+|[^\W\d_{DASHES}]+")
_FILLER = re.compile(rf"(?<=\d)(?:号室|号|室)|(?<=[ァ-ヶ])[{DASHES}]|[・.']")


def _fold_building(building: str) -> str:
    text = _NUMERAL.sub(lambda numeral: arabic(numeral[0]), "-".join(map(fold_name, _apart(building))))
    return "".join(f"-{part}" for part in _PARTS.findall(_FILLER.sub("", text).replace("階", "f")))


def _apart(building: str) -> list[str]:
    """Folding drops spaces, but one between digits parts two numbers."""
    return re.split(r"(?<=\d)\s+(?=\d)", building)


_BUILDINGS = Memo(_fold_building)


def address_key(address: Address) -> str:
    """Equal for the spellings of one place and room, different for other lots, buildings and rooms."""
    code, prefecture, city, town, aza, lot, _, line2 = address[:8]
    if not town or prefecture == "京都府":
        town += code if city.startswith("京都市") or not city else ""  # Kyoto's wards repeat town names.
    return f"{prefecture}{city}{town}{aza and place_key(aza)}{lot}{line2 and _BUILDINGS[line2]}"
