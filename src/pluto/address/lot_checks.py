"""Checks the lot number: whether it is missing, doubtful, a date or unreadable."""

import re

from pluto.address.characters import UNREADABLE
from pluto.address.dates import date_for_lot
from pluto.address.lines import AddressLines
from pluto.address.lot import is_doubtful
from pluto.address.place import KnownPlace
from pluto.address.postal.areas import PostalArea
from pluto.address.split import AddressParts
from pluto.findings import Finding

NO_BARCODE = ("lot_is_date", "lot_doubtful", "address_unreadable")
"""The findings after which the numbers cannot be trusted, so that no barcode is made of them."""

_UNREADABLE = re.compile(f"[{UNREADABLE}]")


def check_lot(
    place: KnownPlace, parts: AddressParts, area: PostalArea | None, lines: AddressLines
) -> list[Finding]:
    """The findings about the lot. A business's own code, or a P.O. box, needs none."""
    findings = []
    if date := date_for_lot(parts.text, parts.place_end) or (
        parts.aza and date_for_lot(parts.text, parts.lot_start)
    ):
        findings.append(date)
    elif not parts.lot and (place.areas or parts.aza or parts.building):
        excused = "私書箱" in parts.text or (area and area.is_business)
        if not excused:
            findings.append(Finding("lot_missing", parts.text))
    elif parts.lot and is_doubtful(parts.text, parts.lot_start, parts.lot_end):
        findings.append(Finding("lot_doubtful", parts.text[parts.lot_start :]))
    if _UNREADABLE.search(lines.first + lines.second):
        findings.append(Finding("address_unreadable", f"{lines.first} {lines.second}".strip()))
    return findings
