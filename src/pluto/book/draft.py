"""A list that is about to be imported: its first rows, and what each column is taken to mean."""

from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from pluto.book.columns import role_by_header
from pluto.findings import Finding, Problem
from pluto.mail.lists import Listing, ListOptions, column_meanings, open_list, reassign_column
from pluto.mail.lists.columns.sample import SAMPLE_ROWS, ListSample
from pluto.tables import read_sheets

SHOWN_ROWS = 8
OWN_ROLES = ("reading", "group")  # which the engine does not know
# The user can mend these by saying what the columns mean.
_ABOUT_COLUMNS = ("address_column_missing", "name_column_missing", "columns_ambiguous", "addresses_ambiguous")


@dataclass(frozen=True)
class Preview:
    """`problem` says why the list cannot be imported as its columns are now understood."""

    sheets: list[str]
    sheet: str
    header: list[str]  # empty texts where the list has no header
    meanings: list[str]  # a role of the book, a field such as `skip`, or nothing
    rows: list[list[str]]
    has_two_addresses: bool
    findings: list[Finding]
    problem: Problem | None = None


@dataclass(frozen=True)
class Draft:
    """The file is only ever read."""

    path: Path
    options: ListOptions = field(default_factory=ListOptions)
    own_roles: dict[int, str] = field(default_factory=dict)  # the user's word on `OWN_ROLES`, by column

    def open(self) -> Listing:
        return open_list(self.path, self.options)

    def preview(self) -> Preview:
        """Raises a `Problem` for a file that is no list at all."""
        sheets = read_sheets(self.path)
        names = [sheet.name for sheet in sheets]
        try:
            listing = self.open()
        except Problem as problem:
            if problem.code not in _ABOUT_COLUMNS and not (self.options.column or self.options.sheet):
                raise
            return self._unmapped(names, problem)
        header = listing.header
        rows = [cells[: len(header)] for _, cells in islice(listing.rows(), SHOWN_ROWS)]
        mapping = listing.mapping
        return Preview(
            names, listing.sheet.name, header, self.meanings(listing), rows,
            len(mapping.places) > 1, listing.findings,
        )  # fmt: skip

    def meanings(self, listing: Listing) -> list[str]:
        fields = listing.mapping.fields()
        return self._with_own_roles(listing.header, [fields.get(at, "") for at in range(len(listing.header))])

    def with_meaning(self, shown: Preview, column: int, meaning: str) -> "Draft":
        fields = ["" if one in OWN_ROLES else one for one in shown.meanings]
        options = reassign_column(fields, self.options, column, "" if meaning in OWN_ROLES else meaning)
        own = self.own_roles | {column: meaning if meaning in OWN_ROLES else ""}
        return replace(self, options=options.model_copy(update={"sheet": shown.sheet or None}), own_roles=own)

    def with_sheet(self, sheet: str) -> "Draft":
        return Draft(self.path, ListOptions(sheet=sheet))

    def with_send_to(self, side: str) -> "Draft":
        return replace(self, options=self.options.model_copy(update={"send_to": side}))

    def _unmapped(self, names: list[str], problem: Problem) -> Preview:
        sheets = read_sheets(self.path, self.options.sheet)
        for sheet in sheets:
            filled = (row for row in enumerate(sheet.rows(), 1) if "".join(row[1]).strip())
            if top := list(islice(filled, SAMPLE_ROWS)):
                break
        else:
            return Preview(names, sheets[0].name, [], [], [], False, [], problem)
        sample = ListSample(top, whole=False)
        width = len(sample.header)
        rows = [(cells + [""] * width)[:width] for _, cells in sample.rows]
        meanings = self._with_own_roles(sample.header, column_meanings(sample.header, rows, self.options))
        two = problem.code == "addresses_ambiguous"
        return Preview(names, sheet.name, sample.header, meanings, rows[:SHOWN_ROWS], two, [], problem)

    def _with_own_roles(self, header: list[str], fields: list[str]) -> list[str]:
        meanings = [
            meaning or self.own_roles.get(at, role_by_header(name))
            for at, (name, meaning) in enumerate(zip(header, fields, strict=False))
        ]
        groups = [at for at, meaning in enumerate(meanings) if meaning == "group"]
        for at in sorted(groups, key=lambda at: at not in self.own_roles)[1:]:
            meanings[at] = ""
        return meanings
