"""Reads Japan Post's own files: KEN_ALL in either edition and JIGYOSYO, zipped or not."""

import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from pluto.address.postal.rows import PostalData, PostalRow
from pluto.findings import Refusal
from pluto.tables import read_table

LARGEST_FILE = 100_000_000  # Five times the largest that Japan Post publishes.
_TOWN_COLUMNS, _BUSINESS_COLUMNS = 15, 13
_PREFECTURES = 47
_CODE = re.compile("[0-9]{7}")
_NAMES = re.compile(r"[^\t\n|]*")


def read_file(path: Path) -> Iterator[PostalData]:
    """The rows of each CSV in the file, dated as the archive or the file system dates it."""
    try:
        with path.open("rb") as file:
            zipped = file.read(2) == b"PK"
        if zipped:
            yield from _read_archive(path)
        elif path.stat().st_size > LARGEST_FILE:
            raise Refusal("postal_file_unreadable", name=path.name)
        else:
            yield _read_csv(path, path.name, date.fromtimestamp(path.stat().st_mtime))
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise Refusal("postal_file_unreadable", name=path.name) from error


def _read_archive(path: Path) -> Iterator[PostalData]:
    with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
        members = [
            each for each in archive.infolist() if re.search(r"(?i)(?:^|/)[^./][^/]*\.csv$", each.filename)
        ]
        if not members or sum(member.file_size for member in members) > LARGEST_FILE:
            raise Refusal("postal_file_unreadable", name=path.name)
        for member in members:
            yield _read_csv(Path(archive.extract(member, folder)), path.name, date(*member.date_time[:3]))


def _read_csv(path: Path, name: str, day: date) -> PostalData:
    towns, businesses = [], []
    for line, cells in enumerate(_cells(path, name), 1):
        if len(cells) == _TOWN_COLUMNS and _CODE.fullmatch(cells[2]) and _are_names(cells[6:9]):
            towns.append(PostalRow(cells[2], sys.intern(cells[6]), sys.intern(cells[7]), cells[8]))
        elif len(cells) == _BUSINESS_COLUMNS and _CODE.fullmatch(cells[7]) and _are_names(cells[3:6]):
            businesses.append(
                PostalRow(cells[7], sys.intern(cells[3]), sys.intern(cells[4]), cells[5], cells[10] == "1")
            )
        elif any(cells):
            raise Refusal("postal_file_unknown", name=name, line=line)
    # A monthly difference, one prefecture's file or a cut-off copy would make most addresses unknown.
    count = len({row.prefecture for row in towns or businesses})
    if count < _PREFECTURES:
        raise Refusal("postal_file_partial", name=name, count=count)
    return PostalData(day.isoformat(), list(_rejoined(towns)), businesses)


def _cells(path: Path, name: str) -> Iterator[list[str]]:
    try:
        yield from read_table(path)
    except Refusal as error:  # Its advice is about address lists.
        raise Refusal("postal_file_unreadable", name=name) from error


def _are_names(cells: list[str]) -> bool:
    return bool(cells[0] and cells[1] and _NAMES.fullmatch("".join(cells)))


def _rejoined(rows: Iterable[PostalRow]) -> Iterator[PostalRow]:
    """Joins the rows over which the Shift_JIS edition continues a long note; only its open bracket shows that."""
    begun = ""
    for row in rows:
        town = begun + row.town
        begun = town if town.count("（") > town.count("）") else ""
        if not begun:
            yield row._replace(town=town)
