"""What is wrong with an address apart from its place and its code."""

import re

from pluto.address.characters import DASHES, UNREADABLE
from pluto.address.dates import date_for_lot
from pluto.address.lines import Lines
from pluto.address.place import Place
from pluto.address.postal.areas import Area
from pluto.address.split import Parts
from pluto.findings import Finding

SPOILT = ("lot_is_date", "lot_doubtful", "address_unreadable")
"""With these the numbers cannot be trusted, so no barcode is made of them."""

_UNREADABLE = re.compile(f"[{UNREADABLE}]")
_ODD_LOT = re.compile(
    rf"""^[0０{DASHES}]+$  # 0-0-0, to get past a form
      | 丁目\s*\d+丁目  # from two columns
    """,
    re.VERBOSE,
)
_ODD_SEQUEL = re.compile(
    rf"""(?<=\d)[一_＿=＝→]\d  # 1一2一3: something else typed for a dash
      | [{DASHES}][○×✕]++(?!\w)  # 1-2-×
    """,
    re.VERBOSE,
)
_CUT_SHORT = re.compile(rf"\d+(?:(?:丁目|[{DASHES}])\d+)?[{DASHES}]")  # 1-2-


def is_doubtful(text: str, start: int, end: int) -> bool:
    """Whether the lot `text[start:end]` is surely not what was meant, although nothing says what was."""
    return bool(
        _ODD_LOT.search(text[start:end]) or _ODD_SEQUEL.match(text, end) or _CUT_SHORT.fullmatch(text, start)
    )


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
    elif parts.lot and is_doubtful(parts.text, parts.lot_start, parts.lot_end):
        findings.append(Finding("lot_doubtful", parts.text[parts.lot_start :]))
    if _UNREADABLE.search(lines.first + lines.second):
        findings.append(Finding("address_unreadable", f"{lines.first} {lines.second}".strip()))
    return findings
