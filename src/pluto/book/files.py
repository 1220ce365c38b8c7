"""Files kept inside a book, by name: pictures and fonts, and opt-out lists."""

import hashlib
import re
import unicodedata
from pathlib import Path, PureWindowsPath

from pluto.book.database import Database
from pluto.book.undo import Journal
from pluto.findings import Refusal

LARGEST = 100_000_000  # bytes
PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".gif", ".bmp")
FONTS = (".otf", ".ttf", ".ttc")
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".vcf")
KINDS = (*PICTURES, *FONTS, *TABLES, ".icc", ".icm", ".toml")
RUNS_FOLDER = "印刷"  # beside the book
JOB_FILES = ("job.toml", "list.csv", "list.xlsx")  # what a job folder has beside the book's files

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*{}\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """A name that is one plain file's on every system."""
    path = PureWindowsPath(_UNSAFE.sub("_", unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])))
    name = (path.stem.strip(" .")[:60] + path.suffix[:12]).strip(" .") or "_"
    return f"_{name}" if _DEVICE.match(name) or name.lower() in JOB_FILES else name


def _is_allowed(name: str) -> bool:
    return name == safe_name(name) and name.lower().endswith(KINDS)


class Files:
    """`table` is `files` or `optouts`. Names that `add` would not have given are passed over."""

    def __init__(self, database: Database, journal: Journal, table: str) -> None:
        self._database, self._journal, self._table = database, journal, table

    def digests(self) -> dict[str, str]:
        """Each name, with a hash of its content."""
        rows = self._database.rows(f"SELECT id, digest FROM {self._table} ORDER BY id")
        return {name: digest for name, digest in rows if _is_allowed(name)}

    def names(self) -> list[str]:
        return list(self.digests())

    def read(self, name: str) -> bytes:
        content = self._database.value("SELECT content FROM blobs WHERE digest = ?", self.digests().get(name))
        if not isinstance(content, bytes):
            raise Refusal("book_file_missing", name=safe_name(name))
        return content

    def add(self, name: str, content: bytes, *, replace: bool = False) -> str:
        """Keep a file, and return its name: another one if a different file has this name and is not to be replaced."""
        name, digest = safe_name(name), hashlib.sha256(content).hexdigest()
        if not _is_allowed(name):
            raise Refusal("book_file_kind", name=name)
        if len(content) > LARGEST:
            raise Refusal("book_file_too_large", name=name, limit=f"{LARGEST // 1_000_000} MB")
        with self._journal.change(self._table) as change:
            known = self.digests()
            if replace:  # on Windows, another case is the same file
                name = next((one for one in known if one.casefold() == name.casefold()), name)
            others = {one.casefold() for one in known if one != name or not (replace or known[one] == digest)}
            if name.casefold() in others:
                name = f"{Path(name).stem[:50]}-{digest[:8]}{Path(name).suffix}"
            if known.get(name) != digest:
                self._database.run("INSERT OR IGNORE INTO blobs VALUES (?, ?)", digest, content)
                change.put(self._table, [(name, digest)])
        return name

    def remove(self, name: str) -> None:
        with self._journal.change(self._table) as change:
            change.delete(self._table, [name])
            self._database.run(
                "DELETE FROM blobs WHERE digest NOT IN (SELECT digest FROM files UNION SELECT digest FROM optouts"
                " UNION SELECT json_extract(other, '$[1]') FROM step_rows"
                " WHERE step IN (SELECT id FROM steps) AND tbl IN ('files', 'optouts') AND other NOT NULL)"
            )

    def write_into(self, folder: Path, names: list[str] | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in self.names() if names is None else names:
            (folder / name).write_bytes(self.read(name))
