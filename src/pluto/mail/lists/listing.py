"""Opens a list: finds its sheet and its mapping, then streams its data rows."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from pluto.findings import Finding, Problem, Refusal
from pluto.mail.lists import marks, shapes, whole_file
from pluto.mail.lists.columns.mapper import map_sample, map_stop_list
from pluto.mail.lists.columns.overrides import named_headers
from pluto.mail.lists.columns.sample import HEADER_WITHIN, SAMPLE_ROWS, ListSample, Row
from pluto.mail.lists.columns.shared import column_key, identifies_person, shared_columns
from pluto.mail.lists.columns.unread import UnreadColumns
from pluto.mail.lists.mapping import Mapping
from pluto.mail.lists.options import ListOptions
from pluto.mail.lists.orders import mark_further_items
from pluto.tables import Worksheet, ends_in_mid_line, limits, read_sheets, unguard

PRINTED_CELL_CHARACTERS = 1_000
_NOT_A_LIST = (
    "list_empty",
    "address_column_missing",
    "name_column_missing",
    "column_not_found",
    "suppress_no_column",
)


class Listing:
    """A list that is open. `findings` concern the whole file, and are complete once `rows()` has run out.

    Given `stopping`, the header of the list to be mailed, it is a stop list, and `shared` has the columns of both.
    """

    def __init__(
        self, path: Path, sheet: Worksheet, options: ListOptions, stopping: Sequence[str] | None = None
    ) -> None:
        self._path, self.sheet, self._is_stop_list = path, sheet, stopping is not None
        self._rest = _filled_rows(sheet)
        top = list(islice(self._rest, SAMPLE_ROWS))
        if not top:
            raise Refusal("list_empty")
        for row in top:
            _check_limits(row, [])
        named = named_headers(options.column) if stopping is None else _shared_headers(top, stopping)
        self._sample = sample = ListSample(top, named, whole=len(top) < SAMPLE_ROWS)
        self.header = sample.header  # as written: empty where a column has no name
        self.mapping: Mapping
        self.shared: dict[str, int] = {}
        self._unread: UnreadColumns | None = None
        if stopping is None:
            self.mapping, self.findings, self._unread = map_sample(sample, options)
        else:
            self.shared = shared_columns(sample.header, stopping)
            self.mapping, self.findings = map_stop_list(sample, self.shared)
        self.is_guessed = any(finding.code.startswith("columns_guessed") for finding in self.findings)
        self._top = self._recipients_above() + sample.rows
        if not self._top and stopping is None:
            raise Refusal("list_empty")
        self._settle_flags()

    def rows(self) -> Iterator[Row]:
        """The number and the cells of each data row. Call it once."""
        rows = self._data_rows()
        if self._unread and not self._sample.whole:
            rows = self._unread.watch(rows, self.findings)
        if self.mapping.status is not None:
            rows = ((number, list(map(unguard, cells))) for number, cells in rows)
        if self.mapping.order is not None:
            rows = mark_further_items(rows, self.mapping)
        if self._is_stop_list and len(self.mapping.places) > 1:
            rows = _once_for_each_place(rows, self.mapping)
        return rows

    def _data_rows(self) -> Iterator[Row]:
        header, width = self._sample.header_row, self.mapping.named
        printed = self.mapping.printed_columns()
        last: Row | None = None
        short = last_short = 0
        for row in chain(self._top, self._rest):
            cells = row[1]
            if cells == header:  # files were joined, or the header is repeated for each page
                continue
            if len(cells) != width:
                if len(cells) < width:
                    short, last_short = short + 1, row[0]
                    cells += [""] * (width - len(cells))
                elif len(cells) == self._sample.usual_length and not any(cells[width:]):
                    del cells[width:]  # every line is padded, so this is no sign of a shift
            if len("".join(cells)) > PRINTED_CELL_CHARACTERS or len(cells) > limits.COLUMNS:
                _check_limits(row, printed)
            last = row
            yield row
        if last is not None and not self._is_stop_list and not self.sheet.of_cards:
            alone_short = not self.sheet.name and short == 1 and last_short == last[0]
            unended = alone_short and ends_in_mid_line(self._path)
            self.findings += whole_file.check_ends(
                self.mapping, self._top, last, short=alone_short, unended=unended
            )

    def _settle_flags(self) -> None:
        """Decides what each flag's blanks mean. The first mark may come far down, and change that for every row."""
        sample, flags = self._sample, self.mapping.flags
        seen = [
            {cell for _, cells in self._top for cell in cells[flag.column : flag.column + 1]}
            for flag in flags
        ]
        for flag, texts in zip(flags, seen, strict=True):
            marks.settle(flag, texts)
        still_open = [
            pair for pair in zip(flags, seen, strict=True) if not pair[0].skips and pair[0].blank != "doubt"
        ]
        if still_open and not sample.whole:
            for _, cells in islice(_filled_rows(self.sheet), len(sample.above), None):
                if cells != sample.header_row:
                    for flag, texts in still_open:
                        texts.update(cells[flag.column : flag.column + 1])
            for flag, texts in still_open:
                marks.settle(flag, texts)
        self.findings += marks.doubts(self.mapping.flags, self.mapping.header)

    def _recipients_above(self) -> list[Row]:
        """Reports the other rows above the data, so that none vanishes unseen."""
        recipients = [row for row in self._sample.above if self._is_recipient(row[1])]
        if skipped := [row for row in self._sample.above if row not in recipients]:
            has_address = any(shapes.is_address(cell.strip()) for _, cells in skipped for cell in cells)
            code = "address_above_header" if has_address else "title_rows_skipped"
            self.findings.append(Finding(code, ", ".join(str(number) for number, _ in skipped)))
        return recipients

    def _is_recipient(self, cells: list[str]) -> bool:
        """Whether a row above the header, or above the first good address, is data that must not be lost."""

        def texts(columns: list[int]) -> list[str]:
            return [text for column in columns if column < len(cells) and (text := cells[column].strip())]

        mapping = self.mapping
        names = texts(mapping.person.name_columns() + mapping.company)
        address = "".join(texts([column for place in mapping.places for column in place.columns()]))
        if self._sample.has_header:
            return bool(names) and shapes.is_address(address)
        return len(texts(mapping.printed_columns())) > 1 or any(map(shapes.is_full_name, names))


def open_list(path: Path, options: ListOptions) -> Listing:
    """The first sheet that is a list."""
    sheets = read_sheets(path, options.sheet)
    problems: list[Problem] = []
    listings: list[Listing] = []
    for sheet in sheets:
        try:
            listings.append(Listing(path, sheet, options))
        except Problem as problem:
            if problem.code not in _NOT_A_LIST and not listings:
                raise
            problems.append(problem)
        # A cover sheet with the sender's address passes for a list too, but only by guessing.
        if listings and not listings[-1].is_guessed:
            break
    if not listings:
        raise _most_telling(problems)
    listing = min(listings, key=lambda listing: listing.is_guessed)
    if unread := [sheet.name for sheet in sheets if sheet is not listing.sheet and any(_filled_rows(sheet))]:
        listing.findings.append(Finding("sheets_unread", ", ".join(unread), listing.sheet.name))
    if listing.sheet.hides_rows:
        listing.findings.append(Finding("rows_hidden"))
    return listing


def open_optouts(
    path: Path, file: str, header: Sequence[str]
) -> tuple[list[tuple[str, Listing]], list[Finding]]:
    """A stop list's sheets, each with the name that findings give it, and warnings about what is not read.

    `header` is that of the list to be mailed.
    """
    sheets, listings, unread = read_sheets(path), list[tuple[str, Listing]](), list[str]()
    problems: list[Problem] = []
    for sheet in sheets:
        name = file.encode(errors="replace").decode() + (f"[{sheet.name}]" if sheets[1:] else "")
        try:
            listing = Listing(path, sheet, ListOptions(), header)
        except Problem as problem:
            if problem.code not in _NOT_A_LIST:
                raise
            problems.append(problem)
            unread += [name] if problem.code != "list_empty" else []
            continue
        listings.append((name, listing))
        unread += [f"{name}:{one.found}" for one in listing.findings if one.code == "address_above_header"]
    if not listings:
        raise _most_telling(problems)
    return listings, [Finding("suppress_part_unread", part) for part in unread]


def _shared_headers(top: list[Row], header: Sequence[str]) -> set[str]:
    """The cells at a stop list's top that head a column of the list too, or one of customer numbers."""
    keys = set(map(column_key, header)) - {""}
    cells = {cell for _, cells in top[:HEADER_WITHIN] for cell in cells if cell}
    return {cell for cell in cells if (key := column_key(cell)) in keys or identifies_person(key)}


def _most_telling(problems: list[Problem]) -> Problem:
    return next((problem for problem in problems if problem.code != "list_empty"), problems[0])


def _filled_rows(sheet: Worksheet) -> Iterator[Row]:
    for row in enumerate(sheet.rows(), 0 if sheet.of_cards else 1):
        if (cells := row[1]) and (cells[0].strip() or "".join(cells).strip()):
            yield row


def _check_limits(row: Row, printed: list[int]) -> None:
    number, cells = row
    if len(cells) > limits.COLUMNS:
        raise Refusal("table_too_many_columns", row=number, limit=f"{limits.COLUMNS:,}")
    for limit, texts in (
        (PRINTED_CELL_CHARACTERS, [cells[column] for column in printed]),
        (limits.CELL_CHARACTERS, cells),
    ):
        if max(map(len, texts), default=0) > limit:
            raise Refusal("table_cell_too_long", row=number, limit=f"{limit:,}")


def _once_for_each_place(rows: Iterator[Row], mapping: Mapping) -> Iterator[Row]:
    """A stop list's rows, repeated for each address that they have: at home and at the office."""
    columns = [{*place.postal_code, *place.text_columns()} for place in mapping.places]
    everywhere = set[int]().union(*columns)
    for number, cells in rows:
        for own in [own for own in columns if any(cells[column].strip() for column in own)] or [everywhere]:
            yield number, ["" if c in everywhere and c not in own else cell for c, cell in enumerate(cells)]
