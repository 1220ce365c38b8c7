"""The five-digit delivery districts (郵便区番号), as far as the old postal codes in the bundled data show them."""

from contextlib import suppress
from functools import cache

from pluto.address.folders import own_folder, write_whole
from pluto.address.postal import bundled


@cache
def five_digit_districts() -> frozenset[str]:
    """The first five digits of each code whose old code was those five. Japan Post publishes no such list."""
    source = bundled.database().stat()
    path = own_folder(lasting=False) / f"districts-1-{source.st_size}-{source.st_mtime_ns}.txt"
    with suppress(OSError, UnicodeError):
        return frozenset(path.read_text("ascii").split())
    found = bundled.read_old_codes_kept()
    with suppress(OSError):  # a cache that cannot be written only costs time
        write_whole(path, " ".join(found).encode())
    return frozenset(found)
