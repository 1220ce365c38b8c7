"""Keeps the index on disk, and rebuilds it whenever what it was made from has changed."""

import os
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from pluto.address.folders import own_folder, write_whole
from pluto.address.folding import VARIANTS
from pluto.address.postal import bundled
from pluto.address.postal.index import IndexTables, PostalIndex
from pluto.address.postal.rows import PostalData
from pluto.findings import Fault

_FORMAT = 1
_KEPT_INDEXES = 3  # Several installations may share the cache.


def load_index() -> PostalIndex:
    """The index of the current data, built first if need be."""
    return _load(_index_path())


def current_data() -> PostalData:
    """The rows that `install` was last given, or else those that came with Pluto."""
    path = _installed_path()
    if not path.exists():
        return bundled.read_bundled()
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=PostalData)
    except (OSError, msgspec.DecodeError) as error:
        raise Fault("postal_data_damaged", path=path) from error


def install(data: PostalData | None) -> None:
    """Use these rows from now on; with None, those that came with Pluto."""
    path = _installed_path()
    try:
        if data is None:
            path.unlink(missing_ok=True)
            return
        packed = _compile(
            data, installed=True
        )  # First, so that data which cannot be indexed replaces nothing.
        write_whole(path, msgspec.msgpack.encode(data))
    except OSError as error:
        raise Fault("postal_data_unwritable", path=path, reason=error.strerror) from error
    _cache(_index_path(), packed)


@lru_cache(maxsize=1)
def _load(path: Path) -> PostalIndex:
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        return PostalIndex(msgspec.msgpack.decode(path.read_bytes(), type=IndexTables))
    packed = _compile(current_data(), installed=_installed_path().exists())
    _cache(path, packed)
    return PostalIndex(msgspec.msgpack.decode(packed, type=IndexTables))


def _compile(data: PostalData, *, installed: bool) -> bytes:
    from pluto.address.postal.build import build_tables

    return msgspec.msgpack.encode(build_tables(data, installed=installed))


def _cache(path: Path, packed: bytes) -> None:
    """Stores the index if it can: a cache that cannot be written only costs time."""
    with suppress(OSError):
        write_whole(path, packed)
        for old in sorted(path.parent.glob("postal-*.index"), key=os.path.getmtime)[:-_KEPT_INDEXES]:
            old.unlink()


def _installed_path() -> Path:
    """The file of an update. It holds rows, outside the cache, so that any later Pluto can index it again."""
    return own_folder(lasting=True) / f"postal-update-{_FORMAT}.msgpack"


def _index_path() -> Path:
    """The file of the index, named after the data and the code that make the index."""
    installed = _installed_path()
    source = (installed if installed.exists() else bundled.database()).stat()
    stamp = zlib.crc32(f"{source.st_size} {source.st_mtime_ns}".encode())
    here = Path(__file__).parent
    makers = [
        here / f"{name}.py" for name in ("areas", "build", "bundled", "index", "../characters", "../folding")
    ]
    for path in (VARIANTS, *makers):
        stamp = zlib.crc32(path.read_bytes(), stamp)
    return own_folder(lasting=False) / f"postal-{_FORMAT}-{stamp:08x}.index"
