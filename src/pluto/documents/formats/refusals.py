"""The refusals `damaged` and `too_large`, and the exceptions that mean a malformed file."""

import lzma
import struct
import zipfile
import zlib
from pathlib import Path

from pluto.findings import Refusal

# zipfile and olefile report a malformed file in all of these ways.
MALFORMED = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


def damaged(path: Path) -> Refusal:
    return Refusal("damaged", bytes=f"{path.stat().st_size:,}")


def too_large(setting: str, limit: int) -> Refusal:
    return Refusal("too_large", setting=setting, limit=f"{limit:,}")
