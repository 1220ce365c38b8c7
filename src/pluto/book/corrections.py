"""Writes what the engine knows into a person's cells: a repair, a candidate, the place of a code."""

from pluto.address import Address, AddressOptions, Analyzer, Candidate, lookup
from pluto.book.columns import ADDRESS, Columns
from pluto.findings import Finding, catalogue
from pluto.mail.row import SetRow

DATE_FOR_LOT = "lot_is_date"


class Corrector:
    """Its methods return new cells. It repairs even where the book's options only suggest."""

    def __init__(self, columns: Columns, options: AddressOptions) -> None:
        self._columns = columns
        self._repairing = Analyzer(options.model_copy(update={"repair": "apply"}))

    def repaired(self, outcome: SetRow) -> Address:
        return self._repairing.analyze_lines(outcome.recipient.address, outcome.recipient.postal_code)

    def accept(self, cells: list[str], outcome: SetRow, finding: Finding) -> list[str]:
        """The cells with this finding's repair, and as they were if it has none."""
        cells, columns = cells.copy(), self._columns
        if finding.code == DATE_FOR_LOT:
            for at in columns.having(*ADDRESS) if finding.suggested and "/" not in finding.suggested else ():
                cells[at] = cells[at].replace(finding.found, finding.suggested)
            return cells
        if catalogue()[finding.code].topic != "address" or not finding.suggested:
            return cells
        address = self.repaired(outcome)
        if finding.suggested == address.postal_code:
            columns.put_code(cells, address.postal_code)
        elif finding.suggested in address.line1 + address.line2:
            self._put(cells, address)
        return cells

    def choose(self, cells: list[str], outcome: SetRow, place: Candidate) -> list[str]:
        """The cells with this place and its code. What follows the place name stays."""
        cells, address = cells.copy(), outcome.address
        self._columns.put_code(cells, place.postal_code)
        if place[1:4] != (address.prefecture, address.city, address.town) and place.town:
            rest = address.line1[address.lot_start :] if address.lot else ""
            aza = address.aza if address.town else ""  # without a known town, it is the unknown name itself
            line2 = " ".join(filter(None, (address.line2, address.remarks)))
            self._columns.put_address(cells, place[1:4], "".join(place[1:4]) + aza + rest, line2)
        return cells

    def places_for_code(self, cells: list[str]) -> list[Candidate]:
        return lookup(self._columns.text(cells, "postal_code", between="-"))

    def without_code(self, outcome: SetRow) -> Address:
        """What the address alone comes to: its code, or else the candidates for one."""
        return self._repairing.analyze_lines(outcome.recipient.address, "")

    def _put(self, cells: list[str], address: Address) -> None:
        """Remarks and a code that stood in the address are the user's too, and stay."""
        line2 = " ".join(filter(None, (address.line2, address.remarks)))
        self._columns.put_address(
            cells, (address.prefecture, address.city, address.town), address.line1, line2
        )
        if not self._columns.text(cells, "postal_code") and any(
            one.code == "postal_code_moved" for one in address.findings
        ):
            self._columns.put_code(cells, address.postal_code)
