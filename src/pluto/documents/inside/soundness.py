"""Refuses locked and damaged documents before LibreOffice sees them: it cannot tell which, or shows a part."""

import re
import zipfile
from pathlib import Path
from xml.parsers import expat

from pluto.documents.identify import OLE, ZIP, identify
from pluto.documents.unpacking import MALFORMED, damaged
from pluto.findings import Refusal

EXCEL_DEFAULT_KEY = "VelvetSweatshop"
# The parts whose loss would leave pages out without a word.
CONTENT_PART = re.compile(r"content\.xml|word/document\d*\.xml|(?:xl|ppt)/(?:worksheets/|slides/)?\w+\.xml")


def readable_copy(source: Path) -> Path:
    """The document itself, decrypted in place if it opens without a password."""
    with source.open("rb") as file:
        head = file.read(len(OLE))
    try:
        if head == OLE:
            _check_compound(source)
            _unlock(source)
        elif head.startswith(ZIP):
            _check_archive(source)
        elif source.suffix == ".rtf":
            _check_rtf(source)
        else:
            with source.open("rb") as file:
                expat.ParserCreate().ParseFile(file)
    except (*MALFORMED, expat.ExpatError):
        raise damaged(source) from None
    return source


def _check_archive(source: Path) -> None:
    with zipfile.ZipFile(source) as archive:
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise Refusal("password_protected")
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b":encryption-data" in archive.read(manifest):
            raise Refusal("password_protected")
        for entry in archive.infolist():
            with archive.open(entry) as member:
                if CONTENT_PART.fullmatch(entry.filename):
                    expat.ParserCreate().ParseFile(member)
                while member.read(1 << 20):  # which checks its CRC
                    pass


def _check_compound(source: Path) -> None:
    import olefile

    with olefile.OleFileIO(str(source)) as compound:
        for name in compound.listdir():
            if len(compound.openstream(name).read()) < compound.get_size(name):
                raise damaged(source)


def _unlock(source: Path) -> None:
    if source.suffix not in (".doc", ".xls", ".ppt", ".xlsx") or not _is_encrypted(source):
        return
    import msoffcrypto

    plain = source.with_name("plain")
    try:
        with source.open("rb") as file, plain.open("wb") as target:
            office = msoffcrypto.OfficeFile(file)
            office.load_key(password=EXCEL_DEFAULT_KEY)
            office.decrypt(target)
        identify(plain)
    except Exception:  # each scheme of encryption rejects the key in its own way
        raise Refusal("password_protected") from None
    plain.replace(source)


def _is_encrypted(source: Path) -> bool:
    import olefile

    with olefile.OleFileIO(str(source)) as compound:
        if source.suffix == ".doc":  # [MS-DOC] 2.5.2, FibBase.fEncrypted
            return bool(compound.openstream("WordDocument").read(12)[11] & 1)
        if source.suffix == ".ppt":  # [MS-PPT] 2.3.2, CurrentUserAtom.headerToken
            user = compound.openstream("Current User").read(16) if compound.exists("Current User") else b""
            return user[12:] == b"\xdf\xc4\xd1\xf3"
        if source.suffix == ".xls":  # [MS-XLS] 2.1.7.20.3: FilePass follows BOF, or BOF and WriteProtect
            book = compound.openstream("Workbook" if compound.exists("Workbook") else "Book").read(64)
            after_start = book[4 + int.from_bytes(book[2:4], "little") :]
            return bool(after_start.removeprefix(b"\x86\0\0\0").startswith(b"\x2f\0"))
    return True


def _check_rtf(source: Path) -> None:
    """A whole document closes every group that it opens."""
    text = source.read_bytes()
    plain = re.sub(rb"\\[\\{}]", b"", text)
    # Raw binary data and Shift_JIS can hold bytes that look like braces.
    countable = text.isascii() and rb"\bin" not in text
    if not text.rstrip(b"\0\x1a \t\r\n").endswith(b"}") and not countable:
        raise damaged(source)
    if countable and plain.count(b"{") > plain.count(b"}"):
        raise damaged(source)
