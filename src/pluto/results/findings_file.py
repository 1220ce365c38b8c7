"""CSV output: blocks write lines, and the last stage joins them under a header."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from pluto.findings import Finding, Lang, Level
from pluto.tables import csv_line

FINDING_COLUMNS = ("level", "code", "message", "found", "suggested")


def finding_line(place: Sequence[str], finding: Finding, lang: Lang, level: Level | None = None) -> str:
    """A line of `findings.csv`. `place` is its first cells, and `level` overrides the catalogue's."""
    level = finding.level if level is None else level
    return csv_line([*place, str(level), finding.code, finding.message(lang), *finding[1:]]) + "\r\n"


def write_csv(file: BinaryIO, header: Sequence[str], parts: Iterable[bytes]) -> None:
    """UTF-8 with a BOM, without which Excel misreads it."""
    file.write(f"{csv_line(header)}\r\n".encode("utf-8-sig"))
    for part in parts:
        file.write(part)
