"""Keeps updates and the index on disk, and rebuilds the index whenever what it was made from has changed."""

import os
import zlib
from contextlib import suppress
from functools import lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import TypeVar

import msgspec

from pluto.address.folders import own_folder, write_whole
from pluto.address.postal import bundled
from pluto.address.postal.index import IndexTables, PostalIndex
from pluto.address.postal.rows import MergerRow, PostalData
from pluto.findings import Fault

# Updates hold rows, outside the cache, so that any later Pluto can index them again.
_UPDATE, _UPDATE_WITHOUT_READINGS = "postal-update-2.msgpack", "postal-update-1.msgpack"
_MERGERS = "postal-update-mergers-1.msgpack"
_KEPT_INDEXES = 3  # Several installations may share the cache.
_INDEX_MAKERS = (
    *("areas.py", "build.py", "bundled.py", "estat.py", "index.py"),
    *("../characters.py", "../folding.py", "../../text/variants.txt", "../place_variants.txt"),
)

T = TypeVar("T")


def load_index() -> PostalIndex:
    """The index of the current data, built first if need be."""
    return _load(_index_path())


def current_data() -> PostalData:
    """Japan Post's rows as `install` was last given them, or else those that came with Pluto."""
    if path := _stored(_UPDATE):
        return _read(path, PostalData)
    if path := _stored(_UPDATE_WITHOUT_READINGS):
        return _with_readings(_read(path, PostalData), bundled.read_bundled())
    return bundled.read_bundled()


def install(data: PostalData | None, mergers: list[MergerRow] | None) -> None:
    """Use these rows from now on. None keeps the present ones of that kind."""
    # First, so that data which cannot be indexed replaces nothing.
    packed = _compile(data, mergers)
    if data:
        _replace(_UPDATE, msgspec.msgpack.encode(data))
        _replace(_UPDATE_WITHOUT_READINGS, None)
    if mergers:
        _replace(_MERGERS, msgspec.msgpack.encode(mergers))
    _cache(_index_path(), packed)


def uninstall() -> None:
    """Go back to the data that came with Pluto, which has no list of mergers."""
    for name in (_UPDATE_WITHOUT_READINGS, _UPDATE, _MERGERS):
        _replace(name, None)


def _stored(name: str) -> Path | None:
    path = own_folder(lasting=True) / name
    return path if path.exists() else None


def _read(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Fault("postal_data_damaged", path=path) from error


def _replace(name: str, content: bytes | None) -> None:
    path = own_folder(lasting=True) / name
    try:
        if content is None:
            path.unlink(missing_ok=True)
        else:
            write_whole(path, content)
    except OSError as error:
        raise Fault("postal_data_unwritable", path=path, reason=error.strerror) from error


def _with_readings(data: PostalData, lender: PostalData) -> PostalData:
    """The data, with the readings that the lender has for the same names."""
    cities = {row[1:3]: row[5:7] for row in lender.towns}
    towns = {(*row[1:3], row.town.partition("(")[0]): row.town_kana for row in lender.towns}
    rows = []
    for row in data.towns:
        prefecture, city = cities.get(row[1:3], ("", ""))
        town = towns.get((*row[1:3], row.town.partition("（")[0].partition("(")[0]), "")
        rows.append(row._replace(prefecture_kana=prefecture, city_kana=city, town_kana=town))
    return data._replace(towns=rows)


@lru_cache(maxsize=1)
def _load(path: Path) -> PostalIndex:
    # Mapped, the file is read only where it is used, and processes share it. Nothing writes to it in place.
    with suppress(OSError, ValueError, msgspec.DecodeError), path.open("rb") as file:
        return PostalIndex(
            msgspec.msgpack.decode(mmap(file.fileno(), 0, access=ACCESS_READ), type=IndexTables)
        )
    packed = _compile(None, None)
    _cache(path, packed)
    return PostalIndex(msgspec.msgpack.decode(packed, type=IndexTables))


def _compile(data: PostalData | None, mergers: list[MergerRow] | None) -> bytes:
    from pluto.address.postal.build import build_tables

    installed = bool(data or _stored(_UPDATE) or _stored(_UPDATE_WITHOUT_READINGS))
    if not mergers and (path := _stored(_MERGERS)):
        mergers = _read(path, list[MergerRow])
    return msgspec.msgpack.encode(build_tables(data or current_data(), mergers or [], installed=installed))


def _cache(path: Path, packed: bytes) -> None:
    """Stores the index if it can: a cache that cannot be written only costs time."""
    with suppress(OSError):
        write_whole(path, packed)
        for old in sorted(path.parent.glob("postal-*.index"), key=os.path.getmtime)[:-_KEPT_INDEXES]:
            old.unlink()


def _index_path() -> Path:
    """The file of the index, named after the data and the code that make the index."""
    stamp = 0
    for path in (
        _stored(_UPDATE) or bundled.database(),
        _stored(_UPDATE_WITHOUT_READINGS),
        _stored(_MERGERS),
    ):
        source = path and path.stat()
        stamp = zlib.crc32(f"{source and (source.st_size, source.st_mtime_ns)}".encode(), stamp)
    for name in _INDEX_MAKERS:
        stamp = zlib.crc32((Path(__file__).parent / name).read_bytes(), stamp)
    return own_folder(lasting=False) / f"postal-2-{stamp:08x}.index"
