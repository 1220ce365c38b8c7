"""Tells Pages, Numbers and Keynote files apart by their zip members."""

import gzip
import io
import re
import zipfile

from pluto.findings import Refusal

MAX_INDEX_BYTES = 256 << 20
OLD_ENCRYPTION = (0x636B, 0x636C)  # stand where a zip member's compression method does
OLD_ROOTS = {b"<key:presentation": "key", b"<sl:document": "pages", b"<ls:document": "numbers"}
# A document that macOS keeps as a folder arrives zipped together with that folder.
INDEX = re.compile(
    r"(?P<folder>(?!__MACOSX/)[^/]+/)?(?P<name>Index/Document\.iwa|Index\.zip|index\.(?:apxl|xml)(?:\.gz)?)"
)


def find_index(archive: zipfile.ZipFile) -> re.Match[str] | None:
    """The document's main member: its `folder` and its `name`."""
    return next(filter(None, map(INDEX.fullmatch, archive.namelist())), None)


def iwork_type(archive: zipfile.ZipFile) -> str | None:
    """`pages`, `numbers` or `key`, or None for another kind of zip file. A locked one is refused."""
    if not (index := find_index(archive)):
        return None
    if any(
        one.filename.endswith(".iwpv2") or one.compress_type in OLD_ENCRYPTION for one in archive.filelist
    ):
        raise Refusal("password_protected")
    if index["name"] == "Index/Document.iwa":
        return _new_type(archive, index[0])
    with archive.open(index[0]) as member:
        if index["name"] == "Index.zip":
            with zipfile.ZipFile(io.BytesIO(member.read(MAX_INDEX_BYTES))) as inner:
                return _new_type(inner, inner_index[0]) if (inner_index := find_index(inner)) else None
        head = (gzip.GzipFile(fileobj=member) if index[0].endswith(".gz") else member).read(1024)
    return next((name for root, name in OLD_ROOTS.items() if root in head), None)


def _new_type(archive: zipfile.ZipFile, document: str) -> str:
    """The type of a file from 2013 or later, when all three programs write the same kinds of member."""
    if any(re.search(r"Index/(Master|Template)?Slide", name) for name in archive.namelist()):
        return "key"
    with archive.open(document) as member:
        head = member.read(64)
    # The first message is the document itself. Its type number is 10000 in Pages, and 1 in Numbers.
    return "pages" if b"\x08\x90\x4e" in head else "numbers"
