"""Finds the PDFs of a finished job that hold some pieces, to print them again after a paper jam."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Refusal, UsageError
from pluto.results import SUMMARY, MailSummary
from pluto.tables import read_table, unguard
from pluto.text import fold, fold_width

RANGE = re.compile(r"([0-9]{1,9})(?:[-~〜ー−–]([0-9]{1,9}))?")


class Origin(NamedTuple):
    """Where a piece came from. `list` is empty in a job of one list."""

    piece: int
    list: str
    row: int


def find_pieces(folder: Path, ranges: Iterable[str]) -> dict[Path, set[int]]:
    """The running numbers that `ranges` name (`1200-1350`, `7,9`), under the PDF that has each."""
    summary, wanted = _finished(folder), set[int]()
    for text, first, last in _spans(ranges):
        if not 1 <= first <= last <= summary.printed:
            raise UsageError("reprint_range", value=text, last=summary.printed)
        wanted.update(range(first, last + 1))
    return _by_file(folder, summary, wanted)


def find_rows(folder: Path, ranges: Iterable[str], list_name: str = "") -> dict[Path, set[int]]:
    """The same for the pieces that these rows of a list gave. Rows in a range that were not printed are passed over."""
    summary = _finished(folder)
    names = {fold(one.name): one.name for one in summary.lists or ()}
    name = names.get(fold(list_name)) or names.get(fold(Path(list_name).name), "")
    if names and not name:
        raise UsageError("reprint_list_unknown", lists=", ".join(names.values()))
    printed = sorted((one.row, one.piece) for one in _origins(folder) if not names or one.list == name)
    wanted = set[int]()
    for text, first, last in _spans(ranges):
        span = printed[bisect_right(printed, (first, 0)) : bisect_right(printed, (last + 1, 0))]
        if not span:
            raise UsageError("reprint_rows_unprinted", value=text)
        wanted.update(piece for _, piece in span)
    return _by_file(folder, summary, wanted)


def origins_of(folder: Path, pieces: Collection[int]) -> list[Origin]:
    """The list and row of each piece. There are none to tell in a job of one list, or without its `cleaned.csv`."""
    if not (_finished(folder).lists and (folder / "cleaned.csv").is_file()):
        return []
    return sorted(one for one in _origins(folder) if one.piece in pieces)


def backs_of(folder: Path, found: dict[Path, set[int]]) -> dict[Path, set[int]]:
    """The same pieces under the files that have their backs, if the job wrote those separately."""
    summary = _finished(folder)
    backs = dict(zip(summary.files, summary.back_files or (), strict=False))
    return {folder / backs[path.name]: pieces for path, pieces in found.items() if backs}


def _finished(folder: Path) -> MailSummary:
    try:
        summary = MailSummary.model_validate_json((folder / SUMMARY).read_bytes())
    except (OSError, ValueError):
        raise Refusal("reprint_no_job", folder=folder) from None
    if not summary.files or not all((folder / name).is_file() for name in summary.files):
        raise Refusal("reprint_no_job", folder=folder)
    return summary


def _spans(ranges: Iterable[str]) -> Iterator[tuple[str, int, int]]:
    """Each range as typed, and its ends, which are 0 if it is none."""
    for text in fold_width(",".join(ranges)).replace("、", ",").split(","):
        match = RANGE.fullmatch(text.replace(" ", ""))
        yield (text, int(match[1]), int(match[2] or match[1])) if match else (text, 0, 0)


def _by_file(folder: Path, summary: MailSummary, pieces: Iterable[int]) -> dict[Path, set[int]]:
    found: dict[Path, set[int]] = {}
    for piece in sorted(pieces):
        name = summary.files[bisect_right(summary.first_pieces, piece) - 1]
        found.setdefault(folder / name, set()).add(piece)
    return found


def _origins(folder: Path) -> Iterator[Origin]:
    """From `cleaned.csv`, which a user may have sorted and saved again."""
    lines = read_table(folder / "cleaned.csv")
    header = next(lines, [])
    try:
        piece, row = header.index("piece"), header.index("row")
        name = header.index("list") if "list" in header else None
        for cells in lines:
            if any(cells) and cells[piece]:
                yield Origin(int(cells[piece]), "" if name is None else unguard(cells[name]), int(cells[row]))
    except (ValueError, IndexError):
        raise Refusal("reprint_source_unreadable", name="cleaned.csv") from None
