"""Refuses locked and damaged documents before LibreOffice sees them: it cannot tell which, or shows a part."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO
from xml.parsers import expat

import olefile

from pluto.documents.formats.refusals import MALFORMED, damaged, too_large
from pluto.findings import Refusal
from pluto.text import HEAD_BYTES, file_type

# Excel and PowerPoint encrypt with these what is only protected from changes.
DEFAULT_KEYS = ("VelvetSweatshop", "/01Hannes Ruescher/01")
# The parts whose loss would leave pages out without a word.
CONTENT_PART = re.compile(r"content\.xml|word/document\d*\.xml|(?:xl|ppt)/(?:worksheets/|slides/)?\w+\.xml")


def make_readable(source: Path, memory_mb: int) -> None:
    """Check the document, and decrypt it in place if it opens without a password."""
    with source.open("rb") as file:
        kind = file_type(file.read(HEAD_BYTES))
    try:
        if kind == "OLE":
            _open_compound(source)
        elif kind == "ZIP":
            _check_archive(source, memory_mb)
        elif source.suffix == ".rtf":
            _check_rtf(source)
        else:
            with source.open("rb") as file:
                _check_xml(file)
    except (*MALFORMED, expat.ExpatError):
        raise damaged(source) from None


def _check_archive(source: Path, memory_mb: int) -> None:
    with zipfile.ZipFile(source) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > memory_mb << 20:
            raise too_large("convert_memory_mb", memory_mb)
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise Refusal("password_protected")
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b":encryption-data" in archive.read(manifest):
            raise Refusal("password_protected")
        for entry in archive.infolist():
            with archive.open(entry) as member:
                if CONTENT_PART.fullmatch(entry.filename):
                    _check_xml(member)
                while member.read(1 << 20):  # which checks its CRC
                    pass


def _check_xml(file: IO[bytes]) -> None:
    with suppress(ValueError):  # expat does not know Shift_JIS, which LibreOffice reads
        expat.ParserCreate().ParseFile(file)


def _open_compound(source: Path) -> None:
    with olefile.OleFileIO(str(source)) as compound:
        if any(
            len(compound.openstream(name).read()) < compound.get_size(name) for name in compound.listdir()
        ):
            raise damaged(source)
        encrypted = _is_encrypted(compound, source.suffix)
    if encrypted:
        _decrypt(source)


def _is_encrypted(compound: olefile.OleFileIO, suffix: str) -> bool:
    """Whether the file's header says so. msoffcrypto can tell only of files that it parses in full."""

    def start(name: str) -> bytes:
        return bytes(compound.openstream(name).read(64)) if compound.exists(name) else b""

    if suffix == ".doc":  # [MS-DOC] FibBase.fEncrypted
        return bool(start("WordDocument")[11] & 1)
    if suffix == ".ppt":  # [MS-PPT] CurrentUserAtom.headerToken
        return start("Current User")[12:16] == b"\xdf\xc4\xd1\xf3" or bool(
            compound.exists("EncryptedSummary")
        )
    if suffix == ".xls":  # [MS-XLS] FilePass follows BOF, or BOF and WriteProtect
        book = start("Workbook") or start("Book")
        after_start = book[4 + int.from_bytes(book[2:4], "little") :]
        return after_start.removeprefix(b"\x86\0\0\0").startswith(b"\x2f\0")
    return bool(compound.exists("EncryptedPackage"))


def _decrypt(source: Path) -> None:
    import msoffcrypto

    plain = source.with_name("plain")
    for key in DEFAULT_KEYS:
        # Each scheme of encryption rejects a key in its own way.
        with suppress(Exception):
            with source.open("rb") as file, plain.open("wb") as target:
                office = msoffcrypto.OfficeFile(file)
                office.load_key(password=key)
                office.decrypt(target)
            plain.replace(source)
            return
    raise Refusal("password_protected")


def _check_rtf(source: Path) -> None:
    """Refuse an RTF file that is cut short, and so leaves a group open."""
    text = source.read_bytes()
    plain = re.sub(rb"\\[\\{}]", b"", text)
    # Raw binary data and Shift_JIS can hold bytes that look like braces.
    countable = text.isascii() and rb"\bin" not in text
    closed = text.rstrip(b"\0\x1a \t\r\n").endswith(b"}")
    if not (plain.count(b"{") <= plain.count(b"}") if countable else closed):
        raise damaged(source)
