"""What is wrong with an address apart from its place and its code."""

import re

from pluto.address.characters import UNREADABLE
from pluto.address.dates import date_for_lot
from pluto.address.lines import Lines
from pluto.address.place import Place
from pluto.address.postal.areas import Area
from pluto.address.split import Parts
from pluto.findings import Finding

SPOILT = ("lot_is_date", "address_unreadable")
"""With these the numbers cannot be trusted, so no barcode is made of them."""

_UNREADABLE = re.compile(f"[{UNREADABLE}]")


def flaws(place: Place, parts: Parts, area: Area | None, lines: Lines) -> list[Finding]:
    """A business's own code, or a P.O. box, is delivered without a lot number."""
    findings = []
    if date := date_for_lot(parts.text, parts.place_end) or (
        parts.aza and date_for_lot(parts.text, parts.lot_start)
    ):
        findings.append(date)
    elif not parts.lot and (place.areas or parts.aza or parts.building):
        excused = "私書箱" in parts.text or (area and area.is_business)
        if not excused:
            findings.append(Finding("lot_missing", parts.text))
    if _UNREADABLE.search(lines.first + lines.second):
        findings.append(Finding("address_unreadable", f"{lines.first} {lines.second}".strip()))
    return findings
