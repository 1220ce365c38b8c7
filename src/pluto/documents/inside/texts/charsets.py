"""Decodes mail and web pages, which name a standard encoding and then use what Windows added to it: ①, ㈱, 髙."""

import codecs
import re
from contextlib import suppress

from pluto.text import decode

WIDER = {"shift_jis": "cp932", "iso8859-1": "cp1252", "euc_jp": "euc_jis_2004"}
WINDOWS_NAMES = ("windows-31j", "x-sjis")
# The two-byte runs of ISO-2022-JP, and its other escapes. Python's codecs lack Windows' characters there.
JIS_RUN = re.compile(rb"\x1b\$[@B]((?:[!-~]{2})*)")
JIS_OTHER = re.compile(rb"\x1b\(I([!-_]*)|\x1b\([BJ]")


def decode_declared(data: bytes, charset: str | None) -> str:
    """Text in the encoding that it declares. What declares none that fits is read as any text file is."""
    if data.isascii() and JIS_RUN.search(data):
        data = JIS_RUN.sub(lambda run: _as_shift_jis(run[1]), data)
        data = JIS_OTHER.sub(lambda run: bytes(byte | 0x80 for byte in run[1] or b""), data)
        return data.decode("cp932", "replace").replace("\r\n", "\n")
    if charset and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        with suppress(LookupError, ValueError):
            name = codecs.lookup("cp932" if charset.lower() in WINDOWS_NAMES else charset).name
            return data.decode(WIDER.get(name, name))
    return decode(data)


def _as_shift_jis(pairs: bytes) -> bytes:
    shifted = bytearray()
    for row, cell in zip(pairs[::2], pairs[1::2], strict=True):
        shifted.append((row + 1) // 2 + (0x70 if row < 0x5F else 0xB0))
        shifted.append(cell + (0x7E if row % 2 == 0 else 0x1F if cell < 0x60 else 0x20))
    return bytes(shifted)
