"""The steps of address analysis: clean, find the place, split, check the code, write the lines."""

from collections.abc import Sequence

from msgspec.structs import replace

from pluto.address.barcode import barcode_data
from pluto.address.cleaning import CleanedText, clean, clean_building, join_columns
from pluto.address.extenders import choose_extender
from pluto.address.fast_path import FastPath
from pluto.address.lines import write_lines
from pluto.address.lot_checks import NO_BARCODE, check_lot
from pluto.address.options import AddressOptions
from pluto.address.place import KnownPlace, find_place
from pluto.address.postal.store import load_index
from pluto.address.postal_code import read_code
from pluto.address.remarks import remarks_text
from pluto.address.result import Address
from pluto.address.split import AddressParts, one_line, split
from pluto.address.verify import CodeVerdict, doubt, verify
from pluto.findings import Finding

LONGEST_ADDRESS = 500


class Analyzer:
    """Checks addresses against the postal data. Making one loads the index, so make it once."""

    def __init__(self, options: AddressOptions) -> None:
        self._extend = choose_extender(options)
        self._index = load_index()
        self._apply = options.repair == "apply"
        self._fast_path = FastPath(self._index, self._extend, apply=self._apply).read
        self._keep_lines = options.keep_lines
        self.postal_data = self._index.tables.date

    def analyze(self, text: str, postal_code: str = "") -> Address:
        """Check, repair, split and clean one address."""
        return self._fast_path(text, postal_code) or self._general_path(text, postal_code)

    def analyze_lines(self, lines: Sequence[str], postal_code: str = "") -> Address:
        """Check, repair, split and clean an address that stands in several columns."""
        if len(lines) == 1:
            return self._fast_path(lines[0], postal_code) or self._general_path(lines[0], postal_code)
        keep = self._keep_lines and bool(lines)
        text, findings = join_columns(lines[:-1] if keep else lines)
        address = (
            self._general_path(text, postal_code, lines[-1]) if keep else self.analyze(text, postal_code)
        )
        return replace(address, findings=findings + address.findings) if findings else address

    def _general_path(self, written: str, postal_code: str, own_line2: str | None = None) -> Address:
        if len(written) + len(own_line2 or "") > LONGEST_ADDRESS:
            return _too_long(f"{written} {own_line2 or ''}", postal_code)
        cleaned = clean(self._index, written, postal_code, own_line2)
        if not cleaned.text:
            return _missing(cleaned)
        place = find_place(self._index, cleaned.text, cleaned.given)
        if (place.findings or not place.areas) and (address := self._by_reading(cleaned, place)):
            return address
        parts = split(cleaned.text, place.end, self._extend)
        # Once cleaned, what follows the lot may turn out to be more of the lot.
        while not parts.usual and cleaned.cut is None and (text := clean_building(parts, cleaned.findings)):
            if parts.aza or not (parts.lot and place.areas):
                place = find_place(self._index, text, cleaned.given)
            parts = split(text, place.end, self._extend)
        return self._assemble(cleaned, place, parts, verify(cleaned.given, place, parts))

    def _by_reading(self, cleaned: CleanedText, mended: KnownPlace) -> Address | None:
        """The address, if it is a place in Japan in romaji or kana. A town found by repair yields to no guess."""
        if not mended.may_be_spelt_out(cleaned.text):
            return None
        from pluto.address.readings import transcribe

        given = cleaned.given
        found = transcribe(self._index, cleaned.text, given.areas, mended)
        if not found or (mended.areas and mended.end and not found.sure):
            return None
        text, place, lot_start, _ = found
        written = one_line(cleaned.text)
        if not place.city:
            verdict = doubt("reading_unresolved", given, written, given.areas + place.near)
            findings = (*cleaned.findings, *verdict.findings)
            address = Address(verdict.code, remarks=remarks_text(findings), findings=findings)
            return replace(address, line1=written, lot_start=len(written), candidates=verdict.candidates)
        parts = split(text, place.end, lambda text, start: lot_start)
        address = self._assemble(replace(cleaned, cut=None), place, parts, verify(given, place, parts))
        return address if self._apply else replace(address, line1=written, line2="", lot_start=len(written))

    def _assemble(
        self, cleaned: CleanedText, place: KnownPlace, parts: AddressParts, verdict: CodeVerdict
    ) -> Address:
        """Writes the lines and the barcode, and gathers the findings of every step."""
        area, city = verdict.area, place.city
        line1, line2, lot_start = write_lines(place.repaired, parts, cleaned.cut, self._apply)
        faults = check_lot(place, parts, area, line1, line2)
        code = verdict.code if self._apply else cleaned.given.unrepaired
        trusted = not (faults and any(fault.code in NO_BARCODE for fault in faults))
        findings = (*cleaned.findings, *place.findings, *verdict.findings, *faults)
        aza = parts.aza if city else parts.text[: parts.lot_start]
        return Address(
            code,
            city.prefecture if city else "",
            city.name if city else "",
            place.areas[0].town if place.areas else "",
            aza and one_line(aza),
            parts.plain_lot,
            parts.building,
            line1,
            line2,
            lot_start,
            barcode_data(area, parts) if area and area.code == code and trusted else "",
            remarks_text(findings) if findings else "",
            findings,
            verdict.candidates,
        )


def _too_long(text: str, postal_code: str) -> Address:
    whole = one_line(text)
    finding = Finding("address_too_long", f"{whole[:40]}…")
    return Address(read_code(postal_code)[0], line1=whole, findings=(finding,))


def _missing(cleaned: CleanedText) -> Address:
    findings = (*cleaned.findings, Finding("address_missing"))
    return Address(cleaned.given.unrepaired, remarks=remarks_text(findings), findings=findings)
