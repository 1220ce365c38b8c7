"""CSV output: blocks write lines, and the last stage joins them under a header."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import BinaryIO

from pluto.findings import Finding, Lang, Level, entry_of
from pluto.tables import csv_line

FINDING_COLUMNS = ("level", "code", "message", "found", "suggested")


def finding_line(place: Sequence[str], finding: Finding, lang: Lang, level: Level | None = None) -> str:
    """A line of `findings.csv`. `place` is its first cells, and `level` overrides the catalogue's."""
    own_level, *cells = finding_cells(finding, lang)
    return csv_line([*place, own_level if level is None else str(level), *cells]) + "\r\n"


def finding_cells(finding: Finding, lang: Lang) -> tuple[str, str, str, str, str]:
    """The cells under `FINDING_COLUMNS`."""
    code, found, suggested = finding
    return _level_name(code), code, finding.message(lang), found, suggested


@cache
def _level_name(code: str) -> str:
    return str(entry_of(code).level)


def write_csv(file: BinaryIO, header: Sequence[str], parts: Iterable[bytes]) -> None:
    """UTF-8 with a BOM, without which Excel misreads it."""
    file.write(f"{csv_line(header)}\r\n".encode("utf-8-sig"))
    for part in parts:
        file.write(part)
