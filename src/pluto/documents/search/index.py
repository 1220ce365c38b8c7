"""Finds text in a folder of results, through an index that follows the folder by itself.

Japanese has no spaces to split at, so each character is a token and a word is a phrase of them. That finds
words of any length, also across the end of a line, and needs no dictionary.
"""

import json
import os
import sqlite3
import stat
import string
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Self

from pluto.documents.job import KIND
from pluto.documents.search.folding import prefilter, search_fold, snippet
from pluto.pipeline import in_blocks
from pluto.results import SUMMARY
from pluto.results.manifest import MANIFEST, PREVIOUS

INDEX_SUFFIX = "search-2.sqlite"  # a new format takes a new name, and is built afresh
PAGE_BITS = 20  # a page's row id is its document's id, then its number
WAIT_SECONDS = 600  # for another process that is indexing
# Reading text is thirty times as quick as indexing it. So a search indexes a little of what is new and reads
# the rest, unless that is too much to read in about a second.
INDEX_BYTES, READ_BYTES = 1 << 19, 1 << 28
_TOKENIZER = "ascii tokenchars '{}'".format(string.punctuation.replace("'", "''")).replace('"', '""')
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS result (id INTEGER PRIMARY KEY, folder BLOB UNIQUE, stamp TEXT, name TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS page USING fts5(characters, columnsize=0, tokenize="{_TOKENIZER}");
"""


class SearchHit(NamedTuple):
    """One page that has every word of the query."""

    folder: Path
    name: str
    page: int
    snippet: str


@dataclass(frozen=True)
class SearchIndex:
    """The documents under `results`. `file` is only a cache: it can be removed at any time."""

    results: Path
    file: Path | None

    @classmethod
    def of_folder(cls, results: Path) -> Self:
        """The index of a folder of results. That of a single document needs no file."""
        single = (results / "text.txt").is_file() and (results / SUMMARY).is_file()
        return cls(results, None if single else results / f".pluto-{INDEX_SUFFIX}")

    @classmethod
    def of_tenant(cls, home: Path, tenant: str) -> Self:
        return cls(home / "tenants" / tenant / "out", home / "state" / "search" / f"{tenant}.{INDEX_SUFFIX}")

    def add(self, result: Path) -> None:
        """Index one finished result under `results` now, so that no search has to. Other kinds are ignored."""
        with self._connect() as database:
            self._apply(database, dict(_finished(str(result), os.fsencode(result.relative_to(self.results)))))

    def refresh(self) -> None:
        """Take in what is new or remade, and drop what is gone."""
        with self._connect() as database:
            self._apply(database, self._changes(database))

    def search(self, query: str, limit: int) -> list[SearchHit]:
        """The first `limit` pages that match: the documents indexed last come first."""
        words = [word for word in map(search_fold, query.split()) if word]
        # A folder without results is left as it is: it may be the wrong one.
        if not words or not (any(_finished(str(self.results), b"")) or (self.file and self.file.exists())):
            return []
        with self._connect() as database:
            unindexed = self._catch_up(database)
            hits = chain(self._read(unindexed, words), self._look_up(database, words, limit))
            return list(islice(hits, limit))

    def _catch_up(self, database: sqlite3.Connection) -> list[bytes]:
        """Drop all that is out of date, and index some of what is new. Gives the rest."""
        changes = self._changes(database)
        sizes = {key: int(stamp.partition(" ")[0]) for key, stamp in changes.items() if stamp}
        unindexed, due = sorted(sizes), max(INDEX_BYTES, sum(sizes.values()) - READ_BYTES)
        while unindexed and due > 0:
            due -= sizes[unindexed.pop()]
        known = {key for (key,) in database.execute("SELECT folder FROM result")}
        for key in unindexed:
            if key in known:
                changes[key] = None
            else:
                del changes[key]
        self._apply(database, changes)
        return unindexed

    def _read(self, keys: list[bytes], words: list[str]) -> Iterator[SearchHit]:
        filters = [prefilter(word) for word in words] if keys else []
        for key in keys:
            whole = _text(f"{self.results}/{os.fsdecode(key)}")
            if not all(one.search(whole) for one in filters):
                continue
            folder = self.results / os.fsdecode(key)
            if not (name := _document_name(folder)):
                continue
            for page, text in enumerate(_pages(whole), 1):
                if all(one.search(text) for one in filters) and all(
                    word in search_fold(text) for word in words
                ):
                    yield SearchHit(folder, name, page, snippet(text, words[0]))

    def _look_up(self, database: sqlite3.Connection, words: list[str], limit: int) -> Iterator[SearchHit]:
        phrases = " AND ".join('"{}"'.format(" ".join(word).replace('"', '""')) for word in words)
        rows = database.execute(
            f"SELECT folder, name, hit.rowid & {(1 << PAGE_BITS) - 1} FROM"
            " (SELECT rowid FROM page WHERE page MATCH ? ORDER BY rowid DESC LIMIT ?) AS hit"
            f" JOIN result ON id = hit.rowid >> {PAGE_BITS} ORDER BY hit.rowid DESC",
            (phrases, limit),
        ).fetchall()
        for key, pages in groupby(rows, itemgetter(0)):
            folder = self.results / os.fsdecode(key)
            texts = _pages(_text(folder))
            for _, name, from_end in pages:
                if (page := len(texts) - from_end) > 0:  # unless it has just been removed
                    yield SearchHit(folder, name, page, snippet(texts[page - 1], words[0]))

    def _connect(self) -> closing[sqlite3.Connection]:
        if self.file is None:
            return closing(_open(":memory:"))
        with suppress(OSError):
            self.file.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(self.file.parent, os.W_OK) or (
            self.file.exists() and not os.access(self.file, os.W_OK)
        ):
            return closing(_private_copy(self.file))
        try:
            return closing(_open(self.file))
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
            self.file.unlink()
            return closing(_open(self.file))

    def _changes(self, database: sqlite3.Connection) -> dict[bytes, str | None]:
        """Each folder's new stamp, or None if it is gone."""
        known = dict(database.execute("SELECT folder, stamp FROM result"))
        present = dict(_finished(str(self.results), b""))
        changes: dict[bytes, str | None] = dict.fromkeys(known.keys() - present.keys())
        return changes | {key: stamp for key, stamp in present.items() if known.get(key) != stamp}

    def _apply(self, database: sqlite3.Connection, changes: Mapping[bytes, str | None]) -> None:
        for block in in_blocks(sorted(changes, reverse=True), 500):
            with database:
                for key in block:
                    for (id,) in database.execute("DELETE FROM result WHERE folder = ? RETURNING id", (key,)):
                        first, last = id << PAGE_BITS, (id + 1 << PAGE_BITS) - 1
                        database.execute("DELETE FROM page WHERE rowid BETWEEN ? AND ?", (first, last))
                    if stamp := changes[key]:
                        self._insert(database, key, stamp)

    def _insert(self, database: sqlite3.Connection, key: bytes, stamp: str) -> None:
        folder = self.results / os.fsdecode(key)
        name = _document_name(folder)
        id = database.execute("INSERT INTO result VALUES (NULL, ?, ?, ?)", (key, stamp, name)).lastrowid or 0
        # Pages count from the end, so that one pass down the row ids gives late documents and early pages first.
        pages = enumerate(reversed(_pages(_text(folder)) if name else []))
        rows = ((id << PAGE_BITS | from_end, " ".join(search_fold(text))) for from_end, text in pages)
        database.executemany("INSERT INTO page (rowid, characters) VALUES (?, ?)", rows)


def _open(file: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=WAIT_SECONDS, isolation_level="IMMEDIATE")
    database.executescript(SCHEMA)
    return database


def _private_copy(file: Path) -> sqlite3.Connection:
    """A copy in memory, for a user who may not write the index. Each search then adds what it lacks."""
    database = _open(":memory:")
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as kept,
    ):
        kept.backup(database)
    return database


def _finished(folder: str, key: bytes) -> Iterator[tuple[bytes, str]]:
    """Each result with text under `folder`, and a stamp that starts with the text's size and changes with it.

    This runs for every result in every search, so it keeps to plain strings and two system calls.
    """
    try:
        text = os.lstat(f"{folder}/text.txt")
        if stat.S_ISREG(text.st_mode):
            summary = os.lstat(f"{folder}/{SUMMARY}")
            yield key, f"{text.st_size} {text.st_mtime_ns} {summary.st_ino} {summary.st_mtime_ns}"
            return
    except OSError:
        pass
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            replaced = entry.name == PREVIOUS and Path(folder, MANIFEST).exists()
            if not (replaced or entry.name.startswith(".")) and entry.is_dir(follow_symlinks=False):
                yield from _finished(entry.path, os.path.join(key, os.fsencode(entry.name)))  # noqa: PTH118


def _document_name(folder: Path) -> str | None:
    """The document's file name, or None if the folder is not a document's result."""
    with suppress(OSError, ValueError, AttributeError):
        summary = json.loads((folder / SUMMARY).read_bytes())
        if summary.get("kind") == KIND:
            name = summary.get("name") or summary.get("source") or folder.name
            return str(name).encode(errors="replace").decode()
    return None


def _text(folder: Path | str) -> str:
    try:
        with open(f"{folder}/text.txt", "rb", buffering=0) as file:  # noqa: PTH123 (a Path is slower)
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def _pages(text: str) -> list[str]:
    return text.removesuffix("\f").split("\f") if text else []
