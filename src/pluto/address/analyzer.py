"""The steps of address analysis: clean, find the place, split, check the code, write the lines."""

import re
import unicodedata
from collections.abc import Sequence

from pluto.address.barcode import display_number
from pluto.address.characters import UNREADABLE
from pluto.address.code import read_code, take_code
from pluto.address.columns import join_columns
from pluto.address.dates import date_for_lot
from pluto.address.extenders import choose_extender
from pluto.address.lot import LOT, plain_lot
from pluto.address.options import AddressOptions
from pluto.address.place import Place, find_place
from pluto.address.postal.areas import Area, Kind
from pluto.address.postal.notes import Spot
from pluto.address.postal.store import load_index
from pluto.address.remarks import take_remarks
from pluto.address.result import Address
from pluto.address.split import building_line, find_lot, one_line
from pluto.address.tidy import read_tidy
from pluto.address.verify import Given, Verdict, verify
from pluto.findings import Finding

LONGEST_ADDRESS = 500

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_COUNTRY = re.compile(
    r"^(?:日本国?|(?i:japan))[\s、,，]+|^日本国?(?=.{2,3}[都道府県])(?!橋)|[\s、,，]+(?:日本|(?i:japan))$"
)
_UNREADABLE = re.compile(f"[{UNREADABLE}]")
_PO_BOX = re.compile(r"私書箱\s*第?\s*(\d{1,4})(?!\d)")
_LOOSE_SPACE = re.compile(r"(?<![\dA-Za-z,])\s+|\s+(?![\dA-Za-z])")
_NUMBER = re.compile(r"[0-9]{1,9}")


class Analyzer:
    """Checks addresses against the postal data. Making one loads the index, so make it once."""

    def __init__(self, options: AddressOptions) -> None:
        self._extend = choose_extender(options)
        self._index = load_index()
        self._simple = self._index.tables.simple
        self._apply = options.repair == "apply"
        self._keep_lines = options.keep_lines
        self.postal_data = self._index.tables.date

    def analyze(self, text: str, postal_code: str = "") -> Address:
        """Check, repair, split and clean one address."""
        code = f"{postal_code[:3]}-{postal_code[3:]}" if len(postal_code) == 7 else postal_code
        place = self._simple.get(code)
        return (place and read_tidy(text, code, place, self._apply)) or self._analyze(text, postal_code)

    def analyze_lines(self, lines: Sequence[str], postal_code: str = "") -> Address:
        """The same for an address that stands in several columns."""
        if len(lines) == 1:
            return self.analyze(lines[0], postal_code)
        if self._keep_lines and lines:
            text, findings = join_columns(lines[:-1])
            address = self._analyze(text, postal_code, lines[-1])
        else:
            text, findings = join_columns(lines)
            address = self.analyze(text, postal_code)
        return address._replace(findings=findings + address.findings) if findings else address

    def _analyze(self, text: str, written_code: str, own_line2: str | None = None) -> Address:
        if len(text) + len(own_line2 or "") > LONGEST_ADDRESS:
            finding = Finding("address_too_long", f"{text[:40]}…")
            return Address(
                read_code(written_code)[0], line1=one_line(text), line2=own_line2 or "", findings=(finding,)
            )
        findings: list[Finding] = []
        text, given = self._given(text, written_code, findings)
        text = _clean(text, findings)
        cut = None
        if own_line2 is not None and text:
            cut = len(text)
        if own_line2:
            text = f"{text}\n{_clean(own_line2, findings)}".strip()
        remarks = " ".join(filter(None, (each.suggested for each in findings if each.code == "remark_moved")))
        if not text:
            return Address(
                given.code, remarks=one_line(remarks), findings=(*findings, Finding("address_missing"))
            )

        place = _by_code_alone(text, given, self) or find_place(self._index, text, given.areas)
        lot_start, lot_end = find_lot(text, place.end, self._extend)
        aza, lot, building = (
            text[place.end : lot_start].strip(),
            text[lot_start:lot_end],
            building_line(text[lot_end:]),
        )
        plain = plain_lot(lot)
        spot = Spot(place.street, aza, lot, tuple(map(int, _NUMBER.findall(plain))), building)
        box = _PO_BOX.search(text) if "私書箱" in text else None
        if box and given.code.endswith("91") and not given.areas:
            verdict = Verdict(
                given.code,
                Area(given.code, "", "", "", Kind.PO_BOX),
                (Finding("po_box_unlisted", given.code),),
            )
        else:
            verdict = verify(given, place, spot, text[:lot_end])
        findings += (*place.findings, *verdict.findings)

        head = place.repaired if self._apply else text[: place.end]
        name, line1, line2 = self._lines(head, text, place.end, lot_start, lot_end, cut, building, findings)
        area = verdict.area
        own_code = area is not None and area.kind in (Kind.BUSINESS, Kind.PO_BOX)
        if date := date_for_lot(text, lot_start) or date_for_lot(text, place.end):
            findings.append(date)
            area = None
        elif not (lot or own_code or box) and (place.areas or aza or building):
            findings.append(Finding("lot_missing", text))
        if _UNREADABLE.search(line1 + line2):
            findings.append(Finding("address_unreadable", f"{line1} {line2}".strip()))
            area = area if own_code else None

        code = verdict.code if self._apply else "" if given.padded else given.code
        barcode = _barcode(area, text[place.end :], box) if area and area.code == code else ""
        prefecture, city = (place.city.prefecture, place.city.name) if place.city else ("", "")
        town = place.areas[0].town if place.areas else ""
        return Address(
            code,
            prefecture,
            city,
            town,
            one_line(aza if place.city else text[:lot_start]),
            plain,
            line1,
            line2,
            min(len(name), len(line1)),
            barcode,
            one_line(remarks),
            tuple(findings),
            verdict.candidates,
        )

    def _given(self, text: str, written: str, findings: list[Finding]) -> tuple[str, Given]:
        """The postal code, from its own column or else from the text."""
        written = written.strip()
        if written in self._simple:
            code, padded = written, False
        else:
            code, padded = read_code(written) if written else ("", False)
        text, inside = take_code(text.strip())
        if inside:
            other = read_code(inside)[0]
            differs = written and other != code
            findings.append(Finding("postal_codes_differ" if differs else "postal_code_moved", inside, other))
            if not self._index.areas(code):
                written, code, padded = inside, other, False
        return text, Given(written, code, padded, self._index.areas(code))

    def _lines(
        self,
        head: str,
        text: str,
        place_end: int,
        lot_start: int,
        lot_end: int,
        cut: int | None,
        building: str,
        findings: list[Finding],
    ) -> tuple[str, str, str]:
        """The place name, line 1 and line 2."""
        name = self._close_up(head + text[place_end:lot_start])
        if cut is None:
            rest = text[lot_end:]
            if rest and "".join(rest.split()) != "".join(building.split()):
                findings.append(Finding("punctuation_dropped", rest.strip(), building))
            return name, name + self._close_up(text[lot_start:lot_end]), building
        whole = head + text[place_end:]
        cut = whole.rfind("\n", 0, len(head)) if cut < place_end else cut + len(head) - place_end
        cut = len(head) if cut < 0 else cut
        end = len(head) + lot_end - place_end
        return name, one_line(self._close_up(whole[: min(cut, end)]) + whole[end:cut]), one_line(whole[cut:])

    def _close_up(self, text: str) -> str:
        if text.isprintable() and " " not in text:
            return text
        return one_line(_LOOSE_SPACE.sub("", text) if self._apply else text.replace("\n", ""))


def _clean(text: str, findings: list[Finding]) -> str:
    for pattern in (_INVISIBLE, _COUNTRY):
        if pattern.search(text):
            before, text = text, pattern.sub("", text)
            findings.append(Finding("punctuation_dropped", before, text))
    text, remarks = take_remarks(text.strip())
    findings += remarks
    return text


def _by_code_alone(text: str, given: Given, analyzer: Analyzer) -> Place | None:
    """An address that is only a lot, with a code that means one town."""
    if (
        len(given.areas) != 1
        or given.padded
        or not text[0].isdecimal()
        or re.search("[A-Za-z]{4}|[都道府県市区町村条線]", text)
    ):
        return None
    area = given.areas[0]
    if area.kind != Kind.TOWN or not LOT.match(text):
        return None
    name = area.prefecture + area.city + area.town
    return Place(
        analyzer._index.city_of(area),
        [area],
        "",
        0,
        name,
        [Finding("place_from_code", text, name + text)],
        [],
    )


def _barcode(area: Area, after_town: str, box: re.Match[str] | None) -> str:
    digits = area.code.replace("-", "")
    if area.kind == Kind.CATCH_ALL:
        return ""
    if area.kind == Kind.PO_BOX and box and digits.endswith("91"):  # A post office's boxes share such a code.
        return digits + unicodedata.normalize("NFKC", box[1])
    return digits if area.kind in (Kind.BUSINESS, Kind.PO_BOX) else digits + display_number(after_town)
