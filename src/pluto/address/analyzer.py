"""The steps of address analysis: clean, find the place, split, check the code, write the lines."""

from collections.abc import Sequence

from msgspec.structs import replace

from pluto.address.barcode import barcode_data
from pluto.address.clean import clean, set_apart
from pluto.address.code import read_code
from pluto.address.columns import join_columns
from pluto.address.extenders import choose_extender
from pluto.address.flaws import SPOILT, flaws
from pluto.address.lines import write_lines
from pluto.address.lot import in_digits
from pluto.address.options import AddressOptions
from pluto.address.place import find_place
from pluto.address.postal.store import load_index
from pluto.address.remarks import gist
from pluto.address.result import Address
from pluto.address.split import one_line, split
from pluto.address.tidy import Tidy
from pluto.address.verify import verify
from pluto.findings import Finding

LONGEST_ADDRESS = 500


class Analyzer:
    """Checks addresses against the postal data. Making one loads the index, so make it once."""

    def __init__(self, options: AddressOptions) -> None:
        self._extend = choose_extender(options)
        self._index = load_index()
        self._apply = options.repair == "apply"
        self._tidy = Tidy(self._index, apply=self._apply).read
        self._keep_lines = options.keep_lines
        self.postal_data = self._index.tables.date

    def analyze(self, text: str, postal_code: str = "") -> Address:
        """Check, repair, split and clean one address."""
        return self._tidy(text, postal_code) or self._analyze(text, postal_code)

    def analyze_lines(self, lines: Sequence[str], postal_code: str = "") -> Address:
        """The same for an address that stands in several columns."""
        if len(lines) == 1:
            return self._tidy(lines[0], postal_code) or self._analyze(lines[0], postal_code)
        keep = self._keep_lines and bool(lines)
        text, findings = join_columns(lines[:-1] if keep else lines)
        address = self._analyze(text, postal_code, lines[-1]) if keep else self.analyze(text, postal_code)
        return replace(address, findings=findings + address.findings) if findings else address

    def _analyze(self, written: str, postal_code: str, own_line2: str | None = None) -> Address:
        if len(written) + len(own_line2 or "") > LONGEST_ADDRESS:
            whole = one_line(f"{written} {own_line2 or ''}")
            too_long = Finding("address_too_long", f"{whole[:40]}…")
            return Address(read_code(postal_code)[0], line1=whole, findings=(too_long,))
        text, cut, given, findings = clean(self._index, written, postal_code, own_line2)
        if not text:
            return Address(
                given.unrepaired, remarks=gist(findings), findings=(*findings, Finding("address_missing"))
            )

        place = find_place(self._index, text, given)
        parts = split(text, place.end, self._extend)
        # Set apart, what follows the lot may turn out to be a remark, or more of the lot.
        while cut is None and (apart := set_apart(parts, findings)):
            text = apart
            place = find_place(self._index, text, given)
            parts = split(text, place.end, self._extend)
        verdict = verify(given, place, parts)
        lines = write_lines(place.repaired, parts, cut, apply=self._apply)
        faults = flaws(place, parts, verdict.area, lines)

        code = verdict.code if self._apply else given.unrepaired
        area = verdict.area
        barcode = ""
        if area and area.code == code and not any(fault.code in SPOILT for fault in faults):
            barcode = barcode_data(area, f"{parts.aza} {in_digits(parts.lot)}{text[parts.lot_end :]}")
        return Address(
            code,
            *place.names,
            one_line(text[place.end if place.city else 0 : parts.lot_start]),
            parts.plain_lot,
            parts.building,
            lines.first,
            lines.second,
            lines.lot_start,
            barcode,
            gist(findings),
            (*findings, *place.findings, *verdict.findings, *faults),
            verdict.candidates,
        )
