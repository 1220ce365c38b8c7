"""What all tabs of one running studio share: the open books, the preferences, and files on their way in or out."""

import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pluto.address.folders import write_whole
from pluto.book import Book, Shelf
from pluto.book.files import safe_name
from pluto.findings import Lang, Refusal

RECENT_KEPT = 20


class Offer(NamedTuple):
    """A file that the browser may fetch: to show, or else to save under `name`."""

    path: Path
    name: str
    shown: bool


def key_of(book: Path) -> str:
    """What stands for a book in a URL."""
    return hashlib.sha256(os.fsencode(book)).hexdigest()[:12]


def url_of(book: Path, screen: str = "people") -> str:
    return f"/books/{key_of(book)}/{screen}"


class Studio:
    """`private` is a folder that only this user can read, and only this studio uses."""

    def __init__(self, books: Path, private: Path, lang: Lang | None) -> None:
        self.folder, self._private, self._scratch = books, private, private / "scratch"
        self._preferences: dict[str, Any] = {"format": 1, "lang": "ja", "elsewhere": []}
        with suppress(OSError, ValueError, TypeError):
            self._preferences |= json.loads((private / "preferences.json").read_bytes())
        self.lang: Lang = lang or ("en" if self._preferences["lang"] == "en" else "ja")
        self.quit: Callable[[], None] = lambda: None
        self.uploads: dict[str, Path] = {}
        self.offers: dict[str, Offer] = {}
        self._open: dict[Path, Book] = {}
        shutil.rmtree(self._scratch, ignore_errors=True)  # what a killed studio left

    @property
    def shelf(self) -> Shelf:
        return Shelf(self.folder, self.lang)

    def set_lang(self, lang: Lang) -> None:
        self.lang = lang
        self._prefer("lang", lang)

    def book_paths(self) -> list[Path]:
        elsewhere = [path for path in map(Path, self._preferences["elsewhere"]) if path.is_file()]
        return list(dict.fromkeys([*self.shelf.paths(), *elsewhere]))

    def remember(self, book: Path) -> None:
        """List a book that lies outside the folder."""
        if book not in self.book_paths():
            self._prefer("elsewhere", [str(book), *self._preferences["elsewhere"]][:RECENT_KEPT])

    def path_of(self, key: str) -> Path:
        for path in (*self._open, *self.book_paths()):
            if key_of(path) == key:
                return path
        raise Refusal("studio_book_gone")

    def open(self, path: Path) -> Book:
        if path not in self._open:
            self._open[path] = Book(path)
        return self._open[path]

    def open_books(self) -> list[Book]:
        return list(self._open.values())

    def wished_file(self, wish: str) -> Path | None:
        """The file that `pluto studio FILE` named. It is given once."""
        note = self._private / f"wish-{wish}"
        if not re.fullmatch("[0-9a-f]{16}", wish) or not note.exists():
            return None
        path = Path(os.fsdecode(note.read_bytes()))
        note.unlink()
        return path

    def scratch_file(self, name: str) -> Path:
        """A new path with this name, which lasts until the studio ends."""
        folder = self._scratch / secrets.token_hex(8)
        folder.mkdir(parents=True)
        return folder / safe_name(name)

    def offer(self, path: Path, name: str = "", *, shown: bool = False) -> str:
        """The URL at which the browser can fetch this file."""
        self.offers[token := secrets.token_hex(16)] = Offer(path, name or path.name, shown)
        return f"/offers/{token}"

    def offer_page(self, page: Path) -> str:
        """The URL of a page whose links to the files beside it work too."""
        token = secrets.token_hex(16)
        for path in page.parent.iterdir():
            self.offers[f"{token}/{path.name}"] = Offer(path, path.name, path.suffix in (".html", ".pdf"))
        return f"/offers/{token}/{page.name}"

    def close(self) -> None:
        for book in self.open_books():
            book.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _prefer(self, name: str, value: object) -> None:
        self._preferences[name] = value
        write_whole(self._private / "preferences.json", json.dumps(self._preferences).encode())
