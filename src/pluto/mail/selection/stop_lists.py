"""Reads the sheets of a stop list into `OptOuts`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from pluto.address import Analyzer
from pluto.findings import Finding
from pluto.mail.lists import Listing, ListOptions, Mapping, open_optouts, recipient_reader
from pluto.mail.selection.identity import Unit
from pluto.mail.selection.optouts import OptOuts


class StopSheet(Struct):
    """How one sheet of a stop list is read. A job stores it as `stop-sheets/LIST-SHEET`."""

    name: str  # as findings give it
    mapping: Mapping
    shared: dict[str, int]  # its columns that the list has too, by `column_key`

    @classmethod
    def of(cls, name: str, listing: Listing) -> "StopSheet":
        return cls(name, listing.mapping, listing.shared)

    @property
    def columns(self) -> list[str]:
        """What its entries are compared on, besides names and addresses."""
        mapping = self.mapping
        has_staff = mapping.person.name_columns() and mapping.company
        keys = [key for key in self.shared if not (key == "department" and mapping.company)]
        return keys + ["company"] * bool(has_staff)

    def entries(self, rows: Iterable[tuple[int, list[str]]], analyzer: Analyzer, unit: Unit) -> OptOuts:
        optouts, read = OptOuts(columns=[self.columns]), recipient_reader(self.mapping, ListOptions())
        for row, cells in rows:
            entry, values = read(cells), {key: cells[column] for key, column in self.shared.items()}
            address = analyzer.analyze_lines(entry.address, entry.postal_code)
            optouts.enter((self.name, row), entry, address, values, unit)
        return optouts

    def unmatched(self, *, has_entries: bool) -> Finding:
        """For a sheet that matched no row. Whole addresses match however they are spelt, but little else does."""
        return Finding(
            "suppress_unused" if self.mapping.places and has_entries else "suppress_matches_nobody", self.name
        )


def read_stop_list(
    path: Path, header: Sequence[str], analyzer: Analyzer, unit: Unit = "person"
) -> tuple[OptOuts, list[Finding]]:
    """The entries of all its sheets, and warnings about it. `header` is that of the list to be mailed.

    Raises `Refusal` for a file that is no stop list. `OptOuts.add` joins several.
    """
    listings, findings = open_optouts(path, path.name, header)
    optouts = OptOuts()
    for name, listing in listings:
        optouts.add(StopSheet.of(name, listing).entries(listing.rows(), analyzer, unit))
    return optouts, findings + optouts.doubts()
