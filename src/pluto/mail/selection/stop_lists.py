"""Reads a stop list from its file, outside a job."""

from collections.abc import Sequence
from pathlib import Path

from pluto.address import Analyzer
from pluto.findings import Finding
from pluto.mail.lists import ListOptions, open_optouts, recipient_reader
from pluto.mail.selection.identity import Unit
from pluto.mail.selection.optouts import OptOuts


def read_stop_list(
    path: Path, header: Sequence[str], analyzer: Analyzer, unit: Unit = "person"
) -> tuple[OptOuts, list[Finding]]:
    """The entries of all its sheets, and warnings about it. `header` is that of the list to be mailed.

    Raises `Refusal` for a file that is no stop list. `OptOuts.add` joins several.
    """
    listings, findings = open_optouts(path, path.name)
    optouts = OptOuts()
    for name, listing in listings:
        read = recipient_reader(listing.mapping, ListOptions())
        for row, cells in listing.rows():
            entry = read(cells)
            optouts.enter(name, row, entry, analyzer.analyze_lines(entry.address, entry.postal_code), unit)
    return optouts, findings + optouts.doubts()
