"""Finds the PDFs of a finished job that hold some pieces, to print them again after a paper jam."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path

from pluto.findings import Refusal, UsageError
from pluto.results import SUMMARY, MailSummary
from pluto.text import fold_width

RANGE = re.compile(r"([0-9]{1,9})(?:[-~〜ー−–]([0-9]{1,9}))?")


def find_pieces(folder: Path, ranges: Iterable[str]) -> dict[Path, set[int]]:
    """The running numbers that `ranges` name (`1200-1350`, `7,9`), under the PDF that has each."""
    try:
        summary = MailSummary.model_validate_json((folder / SUMMARY).read_bytes())
    except (OSError, ValueError):
        raise Refusal("reprint_no_job", folder=folder) from None
    if not summary.files or not all((folder / name).is_file() for name in summary.files):
        raise Refusal("reprint_no_job", folder=folder)
    wanted = set[int]()
    for text in fold_width(",".join(ranges)).replace("、", ",").split(","):
        match = RANGE.fullmatch(text.replace(" ", ""))
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= summary.printed:
            raise UsageError("reprint_range", value=text, last=summary.printed)
        wanted.update(range(first, last + 1))
    found: dict[Path, set[int]] = {}
    for piece in sorted(wanted):
        found.setdefault(folder / summary.files[bisect_right(summary.first_pieces, piece) - 1], set()).add(
            piece
        )
    return found


def backs_of(folder: Path, found: dict[Path, set[int]]) -> dict[Path, set[int]]:
    """The same pieces under the files that have their backs, if the job wrote those separately."""
    summary = MailSummary.model_validate_json((folder / SUMMARY).read_bytes())
    backs = dict(zip(summary.files, summary.back_files or (), strict=False))
    return {folder / backs[path.name]: pieces for path, pieces in found.items() if backs}
