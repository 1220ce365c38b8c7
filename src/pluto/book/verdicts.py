"""Turns a batch of people into their rows of `checks` and `findings`. It needs no book, so another process can help."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import msgpack

from pluto.address import address_key, fold_name
from pluto.book.columns import Columns
from pluto.book.database import to_json
from pluto.book.engine import Engine
from pluto.book.keys import Keys
from pluto.book.people import Entry, seen_key
from pluto.book.running import end_with_parent
from pluto.book.search import fold_for_search
from pluto.findings import Finding, Level
from pluto.mail import Ticket
from pluto.mail.lists import column_key, identifies_person
from pluto.mail.row import SetRow
from pluto.mail.selection import OptOuts, identify
from pluto.mail.selection.identity import OPTED_OUT, loose
from pluto.pipeline.local import collect_rarely

Standing = Literal["printed", "held", "off", "opted_out", "returned"]

AT_ONCE = 100  # each step runs over this many rows, which then stay in the processor's cache


class PeopleBatch(NamedTuple):
    """`ids` include people who have been deleted, and so have no entry."""

    ids: list[int]
    entries: list[Entry]
    adjustments: dict[int, Keys]
    returns: dict[int, tuple[str, str]]  # the postal code and the address that mail came back from


class CheckedBatch(NamedTuple):
    ids: list[int]
    checks: list[tuple[Any, ...]]
    findings: list[tuple[Any, ...]]


def verdicts_of(batch: PeopleBatch, engine: Engine, optouts: OptOuts | None) -> CheckedBatch:
    checks, findings, readings = [], [], engine.columns.having("reading")
    numbered = [
        (name, at) for at, name in enumerate(engine.columns.names) if identifies_person(column_key(name))
    ]
    for entry, row in _set_rows(batch, engine):
        returned = batch.returns.get(entry.id)
        if returned and address_key(row.address) == address_key(
            engine.analyzer.analyze(returned[1], returned[0])
        ):
            standing: Standing = "off" if entry.off else "returned"
        else:
            standing, found = _judge(entry, row, engine, optouts)
            for one in found:
                findings.append(
                    (entry.id, *one, int(one.level), bool(entry.seen) and seen_key(one) in entry.seen, None)
                )
        numbers = {name: entry.cells[at] for name, at in numbered} if numbered else None
        checks.append(_check_row(entry, row, standing, readings, numbers))
    return CheckedBatch(batch.ids, checks, findings)


def _set_rows(batch: PeopleBatch, engine: Engine) -> Iterator[tuple[Entry, SetRow]]:
    for start in range(0, len(batch.entries), AT_ONCE):
        entries = batch.entries[start : start + AT_ONCE]
        yield from zip(entries, engine.check_all(entries, batch.adjustments), strict=True)


def _judge(
    entry: Entry, row: SetRow, engine: Engine, optouts: OptOuts | None
) -> tuple[Standing, list[Finding]]:
    """Whoever is left out anyway needs nobody's time, and has only the findings that say why."""
    if entry.off:
        return "off", [note for note in entry.notes if note.level < Level.WARNING]
    found = row.findings
    if entry.notes:
        notes = [
            note for note in entry.notes if note.level >= Level.WARNING and seen_key(note) not in entry.seen
        ]
        found = list(dict.fromkeys((*notes, *found)))
    if optouts and (
        stop := optouts.match(row.recipient, row.address, dict(zip(engine.header, entry.cells, strict=False)))
    ):
        if stop.level < Level.WARNING:
            return "opted_out", [stop]
        found = [*found, stop]
    return "held" if found and any(one.level >= Level.ERROR for one in found) else "printed", found


def _check_row(
    entry: Entry, row: SetRow, standing: Standing, readings: list[int], numbers: dict[str, str] | None
) -> tuple[Any, ...]:
    who, to, cells = row.recipient, row.address, entry.cells
    identity = identify(entry.id, who, to, held=standing != "printed", cells=numbers)
    name = who.name or who.company or who.department
    address = f"{to.line1} {to.line2}" if to.line2 else to.line1
    written = "\0".join(filter(None, cells))
    # First what the name is sorted by; then what was checked, where the cells do not say it so; then the cells.
    order = "".join([cells[at] for at in readings]) or name
    checked = [text for text in (name, to.postal_code, to.line1) if text not in written and text != order]
    haystack = fold_for_search("\0".join([order, to.postal_code.replace("-", ""), *checked, written]))
    lot = identity.lot >> 1 or None  # SQLite's integers are signed
    # Flags are numbers, since sqlite3 looks for an adapter for each bool.
    return (
        entry.id, standing, name, haystack.partition("\0")[0], to.postal_code, address, int(bool(to.barcode)), lot,
        to_json(identity), haystack.replace("\0", "\n"), loose(fold_name(who.name)), int(identity.flag == OPTED_OUT),
    )  # fmt: skip


def second_process(engine: Engine, optouts: OptOuts | None) -> ProcessPoolExecutor:
    """One more process with the same engine, for `submit`. More would take a book past its memory."""
    tools = engine.ticket, engine.folder, engine.columns, optouts
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _load, tools)


def submit(process: ProcessPoolExecutor, batch: PeopleBatch) -> Future[bytes]:
    """Batches travel as MessagePack, which takes a fraction of pickle's time."""
    return process.submit(_verdicts_there, msgpack.encode(batch))


def received(submitted: Future[bytes]) -> CheckedBatch:
    return msgpack.decode(submitted.result(), type=CheckedBatch)


_loaded: list[tuple[Engine, OptOuts | None]] = []


def _load(ticket: Ticket, folder: Path, columns: Columns, optouts: OptOuts | None) -> None:
    end_with_parent()
    collect_rarely()
    _loaded.append((Engine(ticket, folder, columns), optouts))


def _verdicts_there(batch: bytes) -> bytes:
    return msgpack.encode(verdicts_of(msgpack.decode(batch, type=PeopleBatch), *_loaded[0]))
