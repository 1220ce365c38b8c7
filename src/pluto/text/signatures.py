"""Tells a binary file's type from its first bytes."""

import re

HEAD_BYTES = 2048  # enough for every signature
SIGNATURES = {
    "ZIP": rb"PK\x03\x04|PK\x05\x06",  # the second is an empty archive
    "OLE": rb"\xd0\xcf\x11\xe0",  # xls, doc and ppt, and any encrypted Office file
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{4}\0\0\0\0",
    "TIFF": rb"II[*+]\0(?!....CR)|MM\0[*+]",  # but not Canon's raw format
    "WebP": rb"RIFF....WEBP",
    "HEIC": rb"\0...ftyp(?:....)*?(?:hei[cxms]|hev[cx])",  # the major or a compatible brand
    "gzip": rb"\x1f\x8b",
    "7z": rb"7z\xbc\xaf",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "tar": rb".{257}ustar(?:\0|  \0)",
    "SQLite": rb"SQLite format 3\0",
    # Readers allow a mail or web header before it. NULs there mean an archive with a PDF in it.
    "PDF": rb"%PDF-|[^\0]{1,1024}%PDF-\d\.\d[ \t]*[\r\n%]",
}


def file_type(head: bytes) -> str | None:
    """A key of `SIGNATURES`, or None for text and unknown types. `head` is at least `HEAD_BYTES` of the file."""
    return next((name for name, start in SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)
