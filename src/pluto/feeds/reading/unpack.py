"""A plain, gzip or zip file → chunks of UTF-8 whose lines end in LF."""

import codecs
import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import IO

from pluto.findings import Refusal
from pluto.text import HEAD_BYTES, encoding_of, file_type, is_litter

CHUNK = 1 << 20
SAMPLE = 1 << 16
# Real feeds pack 5 to 100 times. A file of one repeated byte packs 1,000 times.
MAX_RATIO, RATIO_FROM = 700, 200 << 20
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
# A declared name → the codec that has the characters which Windows and Unix add under that name.
_WIDER = {
    "cp932": re.compile(r"(?i)s(hift)?[-_]?jis|932|31j|ms_?kanji"),
    "euc_jis_2004": re.compile(r"(?i)euc-?_?jp|51932"),
}
_WIDER |= {
    "iso2022_jp_ext": re.compile(r"(?i)2022-?jp$|5022"),
    "cp1252": re.compile(r"(?i)8859-1$|latin-?1$"),
}
_CHARACTER_SETS = re.compile(
    r"utf-(?:8|16)|ascii|cp\d|iso|euc|gb|big5|koi8|mac-|tis"
)  # Python has other codecs too
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_WHOLE_CHARACTERS = re.compile(rb"(?s).*[\0-\x3f]")  # no such byte is part of a longer character
OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_BAD_BYTES = "pluto.feed"


def read_text(path: Path, max_bytes: int) -> Iterator[bytes]:
    """Bytes that are no text come out as bytes that are no UTF-8, so only their own record fails."""
    held = b""
    for chunk in _as_utf8(_unpacked(path, max_bytes)):
        chunk, held = held + chunk, b""
        if b"\r" in chunk:
            held = b"\r" * chunk.endswith(b"\r")  # its LF may start the next chunk
            chunk = chunk.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield chunk
    yield b"\n" * len(held)


def _unpacked(path: Path, max_bytes: int) -> Iterator[bytes]:
    size = 0
    try:
        with path.open("rb") as raw:
            content, least = _open(raw)
            while chunk := content.read(CHUNK):
                if not size:
                    _refuse_other_types(chunk)
                size += len(chunk)
                if max(size, least) > max_bytes:
                    raise Refusal("feed_too_large", limit=f"{max_bytes >> 20:,}")
                if size > RATIO_FROM and size > MAX_RATIO * raw.tell():
                    raise Refusal("feed_overpacked", limit=MAX_RATIO)
                yield chunk
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
        raise Refusal("feed_archive_damaged") from None


def _open(raw: BufferedReader) -> tuple[IO[bytes] | gzip.GzipFile, int]:
    """The content, and as much of its size as can be known before reading it."""
    kind = file_type(raw.peek(HEAD_BYTES))
    if kind == "gzip":
        return gzip.GzipFile(fileobj=raw), 0
    if kind != "ZIP":
        return raw, Path(raw.name).stat().st_size
    try:
        archive = zipfile.ZipFile(raw)
        if OFFICE_PARTS.intersection(archive.namelist()):
            raise Refusal("feed_wrong_type", kind="Office")
        members = [one for one in archive.infolist() if _is_content(one.filename)]
        if len(members) != 1:
            raise Refusal("feed_zip_members", count=len(members))
        return archive.open(members[0]), members[0].file_size
    except RuntimeError:  # a password, or a method that zipfile lacks
        raise Refusal("feed_zip_locked") from None
    except (ValueError, OSError):  # offsets that point out of the file
        raise Refusal("feed_archive_damaged") from None


def _is_content(name: str) -> bool:
    """Whether an archive's member is a file that the advertiser put there."""
    parts = name.split("/")
    return parts[-1][:1] not in ("", ".") and not any(map(is_litter, parts))


def _refuse_other_types(start: bytes) -> None:
    if kind := file_type(start[:HEAD_BYTES]):
        names = {
            "OLE": "Excel/Word in an archive",
            "gzip": "gzip in an archive",
            "ZIP": "zip or workbook in an archive",
        }
        raise Refusal("feed_wrong_type", kind=names.get(kind, kind))


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    declared = None
    for chunk in chunks:
        if declared is None:
            declared = found[1].decode() if (found := _DECLARED.match(chunk)) else ""
        if not chunk.isascii() or ("2022" in declared and b"\x1b" in chunk):
            break
        yield chunk  # all encodings agree so far
    else:
        return
    chunk += next(chunks, b"")
    encoding = _encoding(chunk, declared)
    if encoding == "utf_8":
        yield chunk.removeprefix(codecs.BOM_UTF8)
        yield from chunks
    else:
        for text in codecs.iterdecode(chain([chunk], chunks), encoding, _BAD_BYTES):
            yield text.encode(errors="surrogateescape")


def _encoding(chunk: bytes, declared: str) -> str:
    """Valid UTF-8 is UTF-8, because an editor that changes the encoding leaves the XML declaration as it was."""
    if chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    if chunk.startswith((b"<\0?\0", b"\0<\0?")):
        return "utf_16_le" if chunk[0] else "utf_16_be"
    first = _NOT_ASCII.search(chunk)
    sample = chunk[first.start() : first.start() + SAMPLE] if first else b""
    sample = whole[0] if (whole := _WHOLE_CHARACTERS.match(sample)) else sample
    valid = encoding_of(b" " + sample) if sample else None  # in mid-file, nothing is a BOM
    if valid == "utf_8" or not declared or re.match("(?i)utf|(?:us-)?ascii", declared):
        return valid or "utf_8"
    return _codec(declared)


def _codec(declared: str) -> str:
    with suppress(LookupError):
        wider = next((codec for codec, names in _WIDER.items() if names.search(declared)), None)
        if wider or _CHARACTER_SETS.match(codecs.lookup(declared).name):
            return wider or declared
    raise Refusal("feed_encoding", encoding=declared)


def _keep_bad(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "\udcff", error.end


codecs.register_error(_BAD_BYTES, _keep_bad)
