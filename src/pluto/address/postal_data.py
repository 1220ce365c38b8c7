"""The postal data as a whole: what a code means, which data is in use, and updating it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pluto.address.postal.bundled import bundled_date
from pluto.address.postal.store import load_index
from pluto.address.postal_code import read_code
from pluto.address.result import Candidate
from pluto.findings import Lang, phrase


class PostalStatus(NamedTuple):
    """Which postal data is in use."""

    date: str
    installed: bool
    """Whether an update supplied Japan Post's data. Otherwise it came with Pluto."""
    town_rows: int
    business_rows: int
    newer_bundled: str
    """The date of the data that came with Pluto, if that is newer than the update's."""
    merger_rows: int
    """The size of e-Stat's list of mergers; 0 if none is loaded."""
    last_merger: str
    """The date of the latest change in that list."""

    def describe(self, lang: Lang) -> str:
        """A few lines for a user to read."""
        source = phrase("postal.installed" if self.installed else "postal.bundled", lang)
        counts = {"towns": f"{self.town_rows:,}", "businesses": f"{self.business_rows:,}"}
        lines = [phrase("postal.status", lang, date=self.date, source=source, **counts)]
        mergers = "postal.mergers" if self.merger_rows else "postal.no_mergers"
        lines.append(phrase(mergers, lang, rows=f"{self.merger_rows:,}", date=self.last_merger))
        if self.newer_bundled:
            lines.append(phrase("postal.bundled_is_newer", lang, date=self.newer_bundled))
        return "\n".join(lines)


def lookup(postal_code: str) -> list[Candidate]:
    """The places that a postal code means, however it is written; none if it is unknown."""
    areas = load_index().areas(read_code(postal_code)[0])
    return list(dict.fromkeys(Candidate(*area[:4], area.note) for area in areas))


def postal_status() -> PostalStatus:
    """The date, source and size of the postal data in use."""
    tables = load_index().tables
    newer = bundled_date() if tables.installed and bundled_date() > tables.date else ""
    sizes = tables.town_rows, tables.business_rows
    return PostalStatus(tables.date, tables.installed, *sizes, newer, tables.merger_rows, tables.last_merger)


def update_postal_data(paths: Sequence[Path]) -> PostalStatus:
    """Installs Japan Post's KEN_ALL and JIGYOSYO, and e-Stat's list of mergers: any of them, zipped or not.

    This takes some seconds. A bad file raises a `Problem` and changes nothing.
    An `Analyzer` that was made before keeps the data that it had.
    """
    from pluto.address.postal.update import update_from_files

    update_from_files(paths)
    return postal_status()
