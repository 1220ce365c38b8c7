"""The people of a book: reading, adding, editing, deleting and ticking them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from pluto.book.columns import FLAGS, REMOVED
from pluto.book.database import IN_LIST, Conflict, Database, from_json, to_json
from pluto.book.settings import Settings
from pluto.book.undo import Journal
from pluto.findings import Finding, Refusal

BATCH = 2_000
LONGEST_PRINTED_CELL = 1_000
LONGEST_CELL = 32_000  # what a spreadsheet can take back


class Entry(Struct, gc=False):
    """One person as the book holds them. `cells` has a text for each column."""

    id: int
    cells: list[str]
    off: bool = False  # never printed
    seen: list[str] = []  # the findings that the user has accepted, as `seen_key` writes them
    notes: list[Finding] = []  # findings that only the imported file or a column of marks could show

    def obey(self, marks: list[Finding]) -> None:
        """Switch on or off as edited marks say. Their notes carry an opt-out over to the person's other rows."""
        kept = [note for note in self.notes if not note.code.startswith("print_flag_")]
        self.off, self.notes = bool(marks), kept + [mark for mark in marks if mark.code == "print_flag_off"]


def seen_key(finding: Finding) -> str:
    """With what was found, so that another fault of the same kind is shown again."""
    return f"{finding.code}:{finding.found}"


class People:
    def __init__(self, database: Database, journal: Journal, settings: Settings) -> None:
        self._database, self._journal, self._settings = database, journal, settings

    def __len__(self) -> int:
        return int(self._database.value("SELECT count(*) FROM people"))

    def ids(self) -> list[int]:
        return self._database.column("SELECT id FROM people ORDER BY id")

    def get(self, person: int) -> Entry | None:
        return next(self.each([person]), None)

    def each(self, ids: Sequence[int]) -> Iterator[Entry]:
        """Those of these people who exist, in this order."""
        padded = self._settings.columns.padded
        for start in range(0, len(ids), BATCH):
            for person, cells, off, seen, notes in self._database.rows(
                "SELECT people.* FROM json_each(?) each CROSS JOIN people ON people.id = each.value",
                to_json(ids[start : start + BATCH]),
            ):
                findings = [] if notes == "[]" else [Finding(*note) for note in from_json(notes)]
                yield Entry(person, padded(from_json(cells)), bool(off), from_json(seen), findings)

    def save(self, entries: Iterable[Entry], label: str, run: str | None = None) -> None:
        with self._journal.change(label, run) as change:
            change.put(
                "people",
                (
                    (one.id, to_json(one.cells), int(one.off), to_json(one.seen), to_json(one.notes))
                    for one in entries
                ),
            )

    def add(self, cells: list[str] | None = None) -> int:
        with self._journal.change("add") as change:
            person = change.next_id("people")
            self.save([Entry(person, cells or [])], "add")
        return person

    def edit(
        self, person: int, texts: Mapping[int, str], was: Mapping[int, str], run: str | None = None
    ) -> None:
        """Write cells, by column. `was` is what the writer last saw in them: anything else there is a conflict."""
        with self._journal.change("edit", run):
            entry, columns = self.get(person), self._settings.columns
            if entry is None:
                raise Conflict("book_person_gone")
            before = entry.cells.copy()
            for at, text in texts.items():
                if at >= len(columns) or before[at] not in (was[at], text):
                    raise Conflict("book_changed_elsewhere")
                if text and columns.all[at].role == REMOVED:
                    raise Conflict("book_changed_elsewhere")
                if len(text) > (limit := LONGEST_PRINTED_CELL if columns.all[at].role else LONGEST_CELL):
                    raise Refusal("book_cell_too_long", limit=f"{limit:,}")
                entry.cells[at] = text.encode(errors="replace").decode()
            if any(entry.cells[at] != before[at] for at in columns.having(*FLAGS)):
                entry.obey(columns.marks_against(entry.cells))
            if entry.cells != before:
                self.save([entry], "edit")

    def fill(self, ids: Sequence[int], column: int, text: str) -> None:
        """Write one text into a column of all these people."""
        with self._journal.change("fill"):
            columns = self._settings.columns
            if text and columns.all[column].role == REMOVED:
                raise Conflict("book_changed_elsewhere")
            entries = [entry for entry in self.each(ids) if entry.cells[column] != text]
            for entry in entries:
                entry.cells[column] = text[:LONGEST_PRINTED_CELL]
                if columns.all[column].role in FLAGS:
                    entry.obey(columns.marks_against(entry.cells))
            self.save(entries, "fill")

    def set_off(self, ids: Sequence[int], off: bool) -> None:
        with self._journal.change("off" if off else "on"):
            entries = [entry for entry in self.each(ids) if entry.off != off]
            for entry in entries:
                entry.off = off
            self.save(entries, "off")

    def delete(self, ids: Sequence[int]) -> None:
        with self._journal.change("delete") as change:
            for table in ("people", "ticks", "history", "returns", "adjustments"):
                change.delete(table, ids)

    def ticked(self) -> list[int]:
        return self._database.column("SELECT id FROM ticks ORDER BY id")

    def count_ticked(self) -> int:
        return int(self._database.value("SELECT count(*) FROM ticks"))

    def tick(self, ids: Sequence[int], on: bool) -> None:
        with self._journal.change("tick") as change:
            if on:
                sql = f"SELECT id FROM people WHERE id {IN_LIST} AND id NOT IN ticks"
                change.put("ticks", self._database.rows(sql, to_json(ids)))
            else:
                change.delete("ticks", ids)
