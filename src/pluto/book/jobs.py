"""Print runs. Each is a folder beside the book, with a job that the command and the service take too."""

import csv
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from pluto import pdf
from pluto.book.audience import Selection
from pluto.book.book import Book
from pluto.book.checking import Progress
from pluto.book.columns import WORDS
from pluto.book.engine import job_header, job_row
from pluto.book.exporting import write_workbook
from pluto.book.files import RUNS_FOLDER
from pluto.book.history import token
from pluto.book.keys import Keys
from pluto.book.people import BATCH
from pluto.book.search import fold_for_search
from pluto.book.tickets import ticket_text
from pluto.mail.reprint import find_pieces
from pluto.results import SUMMARY, MailSummary
from pluto.tables import unguard
from pluto.tables.guarding import FORMULA_START

STAMP = "%Y-%m-%d %H%M%S.%f"
RUNS_KEPT = 20
TICKET, ABOUT = "job.toml", "about.json"

_is_formula = re.compile(rf"\0[{FORMULA_START}][^\0]").search


class RunNote(Struct, frozen=True):
    """`about.json`: what a run was for, and its sheet's `size` in mm. A press sheet has no `paper`."""

    title: str
    year: int
    paper: str
    size: tuple[float, float]
    has_back: bool
    greeting: bool = False
    format: Literal[1] = 1


class PrintRun(NamedTuple):
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def started(self) -> datetime:
        return datetime.strptime(self.id, STAMP)

    @property
    def job(self) -> Path:
        return self.folder / "job"

    @property
    def result(self) -> Path:
        return self.folder / "result"

    def about(self) -> RunNote:
        return msgspec.json.decode((self.folder / ABOUT).read_bytes(), type=RunNote)

    def summary(self) -> MailSummary:
        return MailSummary.model_validate_json((self.result / SUMMARY).read_bytes())

    def pieces(self) -> Iterator[tuple[int, int, str]]:
        """The running number, the person and the name of each printed piece."""
        for row in self._printed():
            yield int(row["piece"]), int(row[WORDS["number"]]), row["name"] or row["company"]

    def overtaken(self, book: Book) -> list[tuple[int, str]]:
        """The number and name of each piece whose person has since moved, changed name, or is to get none.

        The checks must be fresh.
        """
        about, rows, found = self.about(), self._printed(), []
        while batch := {int(row[WORDS["number"]]): row for row in islice(rows, BATCH)}:
            listed = book.search.listed(list(batch))
            for person, row in batch.items():
                name, now = unguard(row["name"] or row["company"] or row["department"]), listed.get(person)
                address = " ".join(unguard(row[line]) for line in ("line1", "line2") if row[line])
                if (
                    now is None
                    or now.status not in ("printed", "held")  # what holds may be another design
                    or (about.greeting and token(about.year, "mourning") in now.marks)
                    or (now.name, now.postal_code, now.address) != (name, row["postal_code"], address)
                ):
                    found.append((int(row["piece"]), name))
        return found

    def find(self, name: str, most: int) -> list[tuple[int, str]]:
        """The running numbers of the pieces for people of this name."""
        wanted = fold_for_search(name)
        found = ((number, who) for number, _, who in self.pieces() if wanted in fold_for_search(who))
        return list(islice(found, most))

    def reprint(self, ranges: str, path: Path) -> int:
        """Write the pieces with these running numbers again, and return how many they are."""
        found = find_pieces(self.result, [ranges])
        with path.open("wb") as file:
            pdf.reprint(list(found.items()), file)
        return sum(map(len, found.values()))

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _printed(self) -> Iterator[dict[str, str]]:
        with (self.result / "cleaned.csv").open(encoding="utf-8-sig", newline="") as file:
            yield from (row for row in csv.DictReader(file) if row["status"] == "printed")


def finished_runs(book: Book) -> list[PrintRun]:
    """The newest first."""
    return [run for run in _runs(book) if _is_whole(run)]


def new_run(book: Book, selection: Selection, progress: Progress = lambda done, total: None) -> PrintRun:
    """Save the job for these people. The oldest runs make way."""
    run = PrintRun(book.path.parent / RUNS_FOLDER / book.path.stem / datetime.now().strftime(STAMP))
    composer = book.tickets.engine(book.tickets.for_job()).composer
    paper, sheet = composer.places.paper.title.get("ja", ""), composer.imposition.size
    paper = "" if composer.imposition.stacked else paper
    title, has_back = book.designs.current().name, composer.design.has_back
    about = RunNote(title, selection.year, paper, sheet, has_back, selection.greeting)
    try:
        write_job(book, selection.printed, run.job, progress)
        (run.folder / ABOUT).write_bytes(msgspec.json.encode(about))
    except BaseException:
        run.discard()
        raise
    for old in _runs(book)[RUNS_KEPT:]:
        old.discard()
    return run


def _is_whole(run: PrintRun) -> bool:
    """The user may have moved or deleted any of its files."""
    try:
        return (
            bool(run.started and run.about() and run.summary().files)
            and (run.result / "cleaned.csv").is_file()
        )
    except (OSError, ValueError, msgspec.MsgspecError):
        return False


def write_job(
    book: Book, ids: Sequence[int], folder: Path, progress: Progress = lambda done, total: None
) -> None:
    """The list, `job.toml`, and the files that it names."""
    with book.database.transaction():
        keys = _job_keys(book)
        book.files.write_into(folder, book.tickets.named_files(keys))
        (folder / TICKET).write_text(ticket_text(keys), "utf-8")
        # An apostrophe before a cell would be printed, so a list with a cell like a formula becomes a workbook.
        if not _write_csv(folder / "list.csv", _rows(book, ids, progress)):
            (folder / "list.csv").unlink()
            write_workbook(folder / "list.xlsx", _rows(book, ids, progress))


def _job_keys(book: Book) -> Keys:
    """The book has left duplicates out already, and always by the order in which people were entered."""
    return book.tickets.for_job() | {"dedupe": False}


def _rows(book: Book, ids: Sequence[int], progress: Progress) -> Iterator[list[str]]:
    adjustments = book.designs.adjustments(book.designs.current().id)
    yield job_header(columns := book.settings.columns)
    for entry in book.people.each(ids):
        progress(0, 0)  # a chance to stop
        yield job_row(columns, entry, adjustments.get(entry.id))


def _write_csv(path: Path, rows: Iterable[list[str]]) -> bool:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        for row in rows:
            if _is_formula("\0" + "\0".join(row)):
                return False
            writer.writerow(row)
    return True


def _runs(book: Book) -> list[PrintRun]:
    folders = (book.path.parent / RUNS_FOLDER / book.path.stem).glob("????-??-?? ??????.??????")
    return [PrintRun(folder) for folder in sorted(folders, reverse=True)]
