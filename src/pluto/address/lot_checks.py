"""Checks the lot number: whether it is missing, doubtful, a date or unreadable."""

from pluto.address.characters import UNREADABLE
from pluto.address.dates import date_for_lot
from pluto.address.lot import is_doubtful
from pluto.address.place import KnownPlace
from pluto.address.postal.areas import PostalArea
from pluto.address.split import AddressParts
from pluto.findings import Finding
from pluto.text import compile_late

NO_BARCODE = ("lot_is_date", "lot_doubtful", "address_unreadable")
"""The findings after which the numbers cannot be trusted, so that no barcode is made of them."""

_UNREADABLE = compile_late(f"[{UNREADABLE}]")


def check_lot(
    place: KnownPlace, parts: AddressParts, area: PostalArea | None, line1: str, line2: str
) -> list[Finding]:
    """The findings about the lot. A business's own code, or a P.O. box, needs none."""
    findings = [] if parts.usual else _check_numbers(place, parts, area)
    if _UNREADABLE.search(line1 + line2):
        findings.append(Finding("address_unreadable", f"{line1} {line2}".strip()))
    return findings


def _check_numbers(place: KnownPlace, parts: AddressParts, area: PostalArea | None) -> list[Finding]:
    text = parts.text
    if date := date_for_lot(text, parts.place_end) or (parts.aza and date_for_lot(text, parts.lot_start)):
        return [date]
    if not parts.lot:
        excused = "私書箱" in text or (area and area.is_business)
        named = place.areas or parts.aza or parts.building
        return [Finding("lot_missing", text)] if named and not excused else []
    if is_doubtful(text, parts.lot_start, parts.lot_end):
        return [Finding("lot_doubtful", text[parts.lot_start :])]
    return []
