"""Opens the files of an update, zipped or not, and tells Japan Post's from e-Stat's."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pluto.address.postal.estat import is_merger_header, read_merger_rows
from pluto.address.postal.japan_post import read_postal_rows
from pluto.address.postal.rows import MergerRow, PostalData
from pluto.findings import Refusal
from pluto.tables import read_table

LARGEST_FILE = 100_000_000  # Five times the largest that Japan Post publishes.
_LINES_TO_HEADER = 10


def read_file(path: Path) -> Iterator[PostalData | list[MergerRow]]:
    """The rows of each CSV in the file. Japan Post's are dated as the archive or the file system dates them."""
    try:
        with path.open("rb") as file:
            zipped = file.read(2) == b"PK" and path.suffix.lower() != ".xlsx"
        if zipped:
            yield from _read_archive(path)
        elif path.stat().st_size > LARGEST_FILE:
            raise Refusal("postal_file_unreadable", name=path.name)
        else:
            yield _read_rows(path, path.name, date.fromtimestamp(path.stat().st_mtime))
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise Refusal("postal_file_unreadable", name=path.name) from error


def _read_archive(path: Path) -> Iterator[PostalData | list[MergerRow]]:
    with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
        members = [
            each for each in archive.infolist() if re.search(r"(?i)(?:^|/)[^./][^/]*\.csv$", each.filename)
        ]
        if not members or sum(member.file_size for member in members) > LARGEST_FILE:
            raise Refusal("postal_file_unreadable", name=path.name)
        for member in members:
            yield _read_rows(Path(archive.extract(member, folder)), path.name, date(*member.date_time[:3]))


def _read_rows(path: Path, name: str, day: date) -> PostalData | list[MergerRow]:
    rest = _cells(path, name)
    first = list(islice(rest, _LINES_TO_HEADER))
    if any(map(is_merger_header, first)):
        return read_merger_rows(chain(first, rest), name)
    return read_postal_rows(chain(first, rest), name, day)


def _cells(path: Path, name: str) -> Iterator[list[str]]:
    try:
        yield from read_table(path)
    except Refusal as error:  # Its advice is about address lists.
        raise Refusal("postal_file_unreadable", name=name) from error
