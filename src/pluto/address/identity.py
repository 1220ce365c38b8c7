"""Tells whether two addresses are one destination."""

from pluto.address.characters import DASHES, NUMERALS, arabic
from pluto.address.folding import fold_name, place_key
from pluto.address.result import Address
from pluto.text import compile_late

_NUMERAL = compile_late(rf"[{NUMERALS}]{{1,8}}(?=[階号棟番])|(?<=第)[{NUMERALS}]{{1,8}}")
_BETWEEN_NUMBERS = compile_late(rf"(?<=\d)[\s{DASHES}]+(?=\d)")
_FILLER = compile_late(rf"[{DASHES}・.'()]|号室|(?<=\d)[号室]$")
_LOT_PROPER = compile_late(
    r"^([^-]*(?:-[^-]{1,2}(?![^-])){0,2})"
)  # up to a fourth number, or a long later one
_PLAIN = compile_late(rf"[^\s\d{NUMERALS}]++\d*+(?:号室)?")  # 架空ハイツ203


def address_key(address: Address) -> str:
    """Equal for the spellings of one place and room, different for other lots, buildings and rooms."""
    lot, beyond = lot_key(address)
    building = address.building if address.line2 or address.building in address.line1 else ""
    return lot + room_key(beyond, building)


def lot_key(address: Address) -> tuple[str, str]:
    """A cheap key that all the rooms on a lot share, and the numbers left over: -101 of 1-2-3-101."""
    city, town, aza, lot = address.city, address.town, address.aza, address.lot
    if not city or "京都市" in city:
        town += address.postal_code  # Kyoto's wards repeat town names.
    beyond = ""
    if lot.count("-") > 2 or "-" not in lot[-3:]:
        lot, beyond = _LOT_PROPER.split(lot, 1)[1:]
    return f"{address.prefecture}{city}{town}{aza and place_key(aza)}{lot}", beyond


def room_key(beyond: str, building: str) -> str:
    """What tells the destinations on one lot apart."""
    return f"{beyond}-{_building_key(building)}" if building else beyond


def _building_key(building: str) -> str:
    """Such that 1-2-3 with 101号室 comes out as 1-2-3-101."""
    if not _PLAIN.fullmatch(building):
        building = _NUMERAL.sub(lambda numeral: arabic(numeral[0]), _BETWEEN_NUMBERS.sub("/", building))
    return _FILLER.sub("", fold_name(building)).replace("/", "-").replace("階", "f").upper()
