"""Brings a list's rows into a book, with every column.

Cells are copied as they stand. Where the list's columns do not match the book's, or the engine must choose among
them row by row (a home and an office address), what the engine reads is written into the book's own columns.
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from pluto.address import AddressOptions, Analyzer
from pluto.book.columns import ADDRESS, BETWEEN_PEOPLE, FLAGS, NAMES, WORDS, Columns
from pluto.book.database import to_json
from pluto.book.draft import Draft
from pluto.book.history import WrittenHistory
from pluto.book.people import BATCH, Entry, People
from pluto.book.settings import Settings
from pluto.book.undo import Change, Journal
from pluto.findings import Finding, Level, Refusal
from pluto.mail.lists import Listing, ListOptions, Recipient, map_columns, recipient_reader
from pluto.mail.lists.columns.sample import letter
from pluto.mail.lists.fields import NAME_FIELDS, REGION
from pluto.mail.lists.orders import REPEATS_ROW
from pluto.tables import unguard
from pluto.text import fold_tight

# Roles that are read together, and so are either all copied or all written anew.
GROUPS = {
    "place": ("postal_code", *ADDRESS, "country"),
    "name": NAME_FIELDS,
    **{
        role: (role,) for role in ("honorific", "joint", "company", "department", "title", "reading", "group")
    },
}
MOST_PEOPLE = 1_000_000  # so that an export fits a worksheet
OFFICE = ("company", "department", "title")
_LEFT_OUT = ("print_flag_off", "order_item_repeated", "excluded_earlier")


class Imported(NamedTuple):
    added: list[int]
    repeated: int  # rows that the book already had, cell for cell
    late_warnings: list[Finding]  # about the list as a whole, which a preview of its top could not show


def import_list(
    draft: Draft,
    journal: Journal,
    settings: Settings,
    people: People,
    progress: Callable[[int], None] = lambda rows: None,
    *,
    undoable: bool = True,
) -> Imported:
    """All of the list, or nothing."""
    listing = draft.open()
    early = len(listing.findings)
    with journal.change("import" if undoable else None) as change:
        conversion = _Conversion(listing, draft, settings.columns)
        present = {_content(entry) for entry in people.each(people.ids())}
        first, added, count = change.next_id("people"), list[int](), 0
        rows, had = listing.rows(), len(people)
        while batch := list(islice(rows, BATCH)):
            histories = conversion.take_histories([cells for _, cells in batch])
            entries = converted = [conversion.entry(cells) for _, cells in batch]
            entries = [entry for entry in entries if _content(entry) not in present] if present else entries
            for entry in entries:
                entry.id = first + len(added)
                added.append(entry.id)
            if had + len(added) > MOST_PEOPLE:
                raise Refusal("book_too_many", limit=f"{MOST_PEOPLE:,}")
            people.save(entries, "import")
            _keep_histories(change, conversion.columns, zip(converted, histories, strict=False))
            progress(count := count + len(batch))
        settings.set_columns(conversion.final_columns())
    return Imported(added, count - len(added), listing.findings[early:])


def _keep_histories(
    change: Change, columns: Columns, histories: Iterable[tuple[Entry, WrittenHistory | None]]
) -> None:
    """Those of the entries that were added, and so have an id."""
    if kept := [(entry, history) for entry, history in histories if history and entry.id]:
        change.put("history", [(entry.id, history.marks) for entry, history in kept])
        change.put("returns", [
            (one.id, columns.text(one.cells, "postal_code", between="-"), columns.text(one.cells, *ADDRESS))
            for one, history in kept
            if history.is_returned
        ])  # fmt: skip


def _content(entry: Entry) -> int:
    return hash((to_json(entry.cells).rstrip('",]'), entry.off))


class _Conversion:
    """Turns the list's rows into entries. `columns` are the book's, with those that the list adds."""

    def __init__(self, listing: Listing, draft: Draft, book: Columns) -> None:
        self._read = recipient_reader(listing.mapping, draft.options)
        self._chosen = _chosen_by_row(listing)
        self._source = source = _source_columns(listing, draft.meanings(listing), self._chosen)
        self._reshaped = {group for group in GROUPS if len(book) and not _fits(source, book, group)}
        self.columns, self._targets = _joined(book, source, self._reshaped)
        self._analyzer = Analyzer(AddressOptions(repair="suggest"))
        options = ListOptions(column=self.columns.overrides())
        self._read_own = recipient_reader(map_columns(self.columns.names, (), options)[0], options)
        self._history = listing.header.index(WORDS["history"]) if WORDS["history"] in listing.header else None
        self._spent = [at for own, at in self._targets if own == self._history and at >= len(book)]

    def take_histories(self, rows: list[list[str]]) -> list[WrittenHistory | None]:
        """Takes the marks that an export wrote out of these rows."""
        if (at := self._history) is None:
            return []
        histories = [WrittenHistory.read("".join(row[at : at + 1])) for row in rows]
        for row, history in zip(rows, histories, strict=True):
            if history:
                row[at] = ""
            elif any(row[at : at + 1]):
                self._spent = []
        return histories

    def final_columns(self) -> Columns:
        """Without a new column that held nothing but history."""
        return self.columns.without(self._spent[0]) if self._spent else self.columns

    def entry(self, row: list[str]) -> Entry:
        if "'" in "".join(row):
            row = list(map(unguard, row))
        recipient, cells = self._read(row), [""] * len(self.columns)
        for at, target in self._targets:
            cells[target] = row[at] if at < len(row) else ""
        if self._chosen or self._reshaped:
            self._write(cells, self._source.padded(row), recipient)
        notes = [one for one in recipient.findings if one.level >= Level.WARNING or one.code in _LEFT_OUT]
        if notes:
            known = {finding.code for finding in self._read_own(cells.copy()).findings}
            notes = [note for note in notes if note.code not in known]
        if extra := [cell for cell in row[len(self._source) :] if cell and not cell.startswith(REPEATS_ROW)]:
            cells = self._with_overflow(cells, extra)
        return Entry(0, cells, recipient.excluded, [], notes)

    def _write(self, cells: list[str], row: list[str], recipient: Recipient) -> None:
        columns, source = self.columns, self._source
        for group in self._chosen | self._reshaped:
            if group == "place":
                self._write_place(cells, recipient)
            elif group == "name":
                text = source.text(row, "surname", "given_name") or source.text(row, "name")
                columns.put_name(cells, recipient.name if group in self._chosen else text)
            elif group not in self._chosen:
                between = BETWEEN_PEOPLE if group == "joint" else " "
                cells[columns.having(group)[0]] = source.text(row, group, between=between)
            elif group == "joint":
                cells[columns.having(group)[0]] = BETWEEN_PEOPLE.join(
                    name if honorific == recipient.honorific == "様" else name + honorific
                    for name, honorific in recipient.joint
                )
            else:
                cells[columns.having(group)[0]] = getattr(recipient, group)

    def _write_place(self, cells: list[str], recipient: Recipient) -> None:
        self.columns.put_code(cells, recipient.postal_code)
        parts = [part for part in recipient.address if part]
        if len(parts) < 2 and not self.columns.having(*REGION):
            self.columns.put_address(cells, (), "".join(parts), "")
            return
        to = self._analyzer.analyze_lines(recipient.address, recipient.postal_code)
        line2 = " ".join(filter(None, (to.line2, to.remarks)))
        self.columns.put_address(cells, (to.prefecture, to.city, to.town), to.line1, line2)
        self.columns.put_code(cells, recipient.postal_code or to.postal_code)

    def _with_overflow(self, cells: list[str], extra: list[str]) -> list[str]:
        """Cells beyond the list's last column are kept together in one."""
        if WORDS["overflow"] not in self.columns.names:
            self.columns = self.columns.with_column(WORDS["overflow"])
        cells = self.columns.padded(cells)
        cells[self.columns.names.index(WORDS["overflow"])] = ",".join(extra)
        return cells


def _chosen_by_row(listing: Listing) -> set[str]:
    """The groups for which no fixed set of columns says what the engine reads."""
    mapping, chosen = listing.mapping, set[str]()
    place = mapping.places[0]
    in_order = place.parts == sorted(place.parts, key=lambda part: (ADDRESS.index(part[0]), part[1]))
    is_plain = in_order and place.text_columns() == place.columns() and place.kind is None
    if (
        len(mapping.places) > 1
        or mapping.otherwise
        or not is_plain
        or (place.side == "home" and mapping.company)
    ):
        chosen |= {"place", *OFFICE}
    if mapping.otherwise:
        chosen |= {"name", "honorific", "joint"}
    if mapping.joint_at_home or any(len(person.columns()) > 1 for person in mapping.joint):
        chosen.add("joint")
    return chosen


def _source_columns(listing: Listing, meanings: list[str], chosen: set[str]) -> Columns:
    """The list's own columns. Those from which the engine chooses are only kept."""
    copied = {role for group, roles in GROUPS.items() if group not in chosen for role in roles}
    is_cleaned = {"status", "line1"} <= set(
        listing.header
    )  # under those names it would be read as a result again
    columns = Columns()
    for at, (name, meaning) in enumerate(zip(listing.header, meanings, strict=True)):
        role = meaning if meaning in copied or meaning in FLAGS else ""
        if not name or (is_cleaned and role):
            name = NAMES[role] if role else WORDS["unnamed"].format(letter=letter(at))
        columns = columns.with_column(unguard(name), role)
    return columns


def _fits(source: Columns, book: Columns, group: str) -> bool:
    """Whether each of the list's columns of this group has a column of the same role in the book."""
    return all(len(source.having(role)) <= len(book.having(role)) for role in GROUPS[group])


def _joined(book: Columns, source: Columns, reshaped: set[str]) -> tuple[Columns, list[tuple[int, int]]]:
    """The book's columns with the list's further ones, and where each copied column goes."""
    if not len(book):
        return source.completed(), [(at, at) for at in range(len(source))]
    targets = [
        pair
        for group in GROUPS.keys() - reshaped
        for role in GROUPS[group]
        for pair in zip(source.having(role), book.having(role), strict=False)
    ]
    kept = {fold_tight(book.names[at]): at for at in book.having("", *FLAGS)}
    for at in source.having("", *FLAGS):
        if (name := fold_tight(source.names[at])) not in kept:
            kept[name], book = len(book), book.with_column(*source.all[at][:2])
        targets.append((at, kept[name]))
    return book, targets
