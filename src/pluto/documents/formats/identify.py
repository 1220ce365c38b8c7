"""Tells a file's type from its content. Its name only decides between kinds of plain text."""

import re
import zipfile
from pathlib import Path

from pluto.documents.formats.iwork import iwork_type
from pluto.documents.formats.refusals import MALFORMED, damaged
from pluto.documents.formats.texts import text_type
from pluto.findings import Refusal
from pluto.text import file_type

HEAD_BYTES = 8192
CUT_SIGNATURES = (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"PK\x03\x04")  # all that is left of an Office file
PLAIN_TYPES = {"PNG": "png", "JPEG": "jpg", "TIFF": "tiff", "WebP": "webp", "HEIC": "heic", "PDF": "pdf"}
PLAIN_TYPES |= {"GIF": "gif", "BMP": "bmp"}
RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
OLE_STREAMS = {
    "worddocument": "doc",
    "workbook": "xls",
    "book": "xls",
    "powerpoint document": "ppt",
    "visiodocument": "vsd",
    "quill": "pub",
}
FOREIGN_STREAMS = {"documenttext": "Ichitaro, .jtd", "__properties_version1.0": "Outlook, .msg"}
OFFICE_PARTS = {
    r"word/document\d*\.xml": "docx",
    r"xl/workbook\.xml": "xlsx",
    r"xl/workbook\.bin": "xlsb",
    r"ppt/presentation\.xml": "pptx",
    r"visio/document\.xml": "vsdx",
}
OPEN_DOCUMENT = re.compile(rb"application/vnd\.oasis\.opendocument\.(text|spreadsheet|presentation|graphics)")
OPEN_DOCUMENT_TYPES = {b"text": "odt", b"spreadsheet": "ods", b"presentation": "odp", b"graphics": "odg"}
XML_ROOTS = {rb"<w:wordDocument\b": "wml", rb"<(?:ss:)?Workbook\b[^>]*office:spreadsheet": "xml"}


def identify(path: Path) -> str:
    """A key of `FORMATS`. Anything else is refused, with its type named."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if any(signature.startswith(head) for signature in CUT_SIGNATURES):
        raise damaged(path)
    found: str | None
    kind = file_type(head)
    try:
        if kind == "OLE":
            found = _compound_type(path)
        elif kind == "ZIP":
            found = _archive_type(path)
        else:
            found = PLAIN_TYPES.get(kind) if kind else _markup_type(head) or text_type(head, path.name)
    except MALFORMED:
        raise damaged(path) from None
    if found is None:
        raise Refusal("unsupported", type=_foreign_type(head))
    return found


def locked_type(identified: str | None, name: str) -> str | None:
    """The type of a locked file. Encryption hides that of newer Office and iWork files, so their name decides."""
    possible = {"xlsx": ("docx", "xlsx", "xlsb", "pptx"), None: ("pages", "numbers", "key")}
    if identified not in possible:
        return identified
    extension = name.rpartition(".")[2].lower()
    return extension if extension in possible[identified] else None


def _markup_type(head: bytes) -> str | None:
    if RTF.match(head):
        return "rtf"
    if re.search(rb"<office:document\s", head) and (kind := OPEN_DOCUMENT.search(head)):
        return "f" + OPEN_DOCUMENT_TYPES[kind[1]]
    return next((name for root, name in XML_ROOTS.items() if re.search(root, head)), None)


def _compound_type(path: Path) -> str:
    """Office 97–2003, or the shell around an encrypted newer file."""
    import olefile

    with olefile.OleFileIO(str(path)) as compound:
        streams = {entry.name.lower() for entry in compound.root.kids}
        flawed = bool(compound.parsing_issues)
    if "encryptedpackage" in streams:
        return "xlsx"  # only Excel has a default key; the converter refuses whatever that does not open
    if found := next((name for stream, name in OLE_STREAMS.items() if stream in streams), None):
        return found
    if flawed or not streams:
        raise damaged(path)
    foreign = (name for stream, name in FOREIGN_STREAMS.items() if stream in streams)
    raise Refusal("unsupported", type=next(foreign, "application/x-ole-storage"))


def _archive_type(path: Path) -> str | None:
    with zipfile.ZipFile(path) as archive:
        names = [name.replace("\\", "/").lower() for name in archive.namelist()]
        if "mimetype" in archive.namelist():
            with archive.open("mimetype") as member:
                kind = OPEN_DOCUMENT.match(member.read(100))
            return OPEN_DOCUMENT_TYPES[kind[1]] if kind else None
        for part, name in OFFICE_PARTS.items():
            if any(map(re.compile(part).fullmatch, names)):
                return name
        return iwork_type(archive)


def _foreign_type(head: bytes) -> str:
    import filetype

    if kind := filetype.guess(head):
        return f"{kind.mime}, .{kind.extension}"
    return "application/octet-stream"
