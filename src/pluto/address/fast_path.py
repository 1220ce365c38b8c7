"""The fast path for the usual row: a town with one code, that code, and a usual lot and building.

It gives exactly what the general path would, or nothing.
"""

from pluto.address.barcode import with_room
from pluto.address.postal.index import FIELD, PostalIndex
from pluto.address.result import Address
from pluto.address.usual import usual_rest
from pluto.findings import Finding


class FastPath:
    """Analyses the usual row."""

    def __init__(self, index: PostalIndex, *, apply: bool) -> None:
        self._index = index
        self._entry = index.entries.get
        self._apply = apply

    def read(self, text: str, postal_code: str) -> Address | None:
        code = f"{postal_code[:3]}-{postal_code[3:]}" if len(postal_code) == 7 else postal_code
        place = (self._entry(code) or self._index.entry(code)).split(FIELD)
        if len(place) != 3:
            return None
        prefecture, city, town = place
        name = f"{prefecture}{city}{town}"
        findings: tuple[Finding, ...] = ()
        if not text.startswith(name):
            if self._apply and text.startswith(written := city + town):
                text, findings = prefecture + text, (Finding("prefecture_added", written, name),)
            elif text.startswith(written := f"{prefecture}{city}大字{town}"):
                name, findings = written, (Finding("spelling_differs", written, name),)
            else:
                return None
        start = len(name)
        rest = usual_rest(text, start)
        if not rest:
            return None
        written, lot, line2 = rest
        line1, numbers = (name + written, with_room(lot, line2)) if line2 else (text, lot)
        barcode = f"{code[:3]}{code[4:]}{numbers}"
        return Address(
            code, prefecture, city, town, "", lot, line2, line1, line2, start, barcode, "", findings
        )
