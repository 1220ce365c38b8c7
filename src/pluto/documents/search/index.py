"""Finds text in results, through an index that follows them by itself.

Japanese has no spaces to split at, so each character is a token and a word is a phrase of them. That finds
words of any length, also across the end of a line, and needs no dictionary.
"""

import os
import sqlite3
import string
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from pluto.documents.search.folding import FOLD_VERSION, prefilter, search_fold, snippet
from pluto.documents.search.results import (
    TEXT,
    BucketResults,
    FolderResults,
    Results,
    document_name,
    whole_text,
)
from pluto.pipeline import in_blocks
from pluto.results import SUMMARY

if TYPE_CHECKING:
    from pluto.pipeline.bucket import BucketStore

# A new format takes a new name and is built afresh, so that servers of two versions can share a home.
INDEX_SUFFIX, EARLIER_SUFFIX = "search-3.sqlite", "search-2.sqlite"
PAGE_BITS = 20  # a page's row id is its document's id, then its number
WAIT_SECONDS = 600  # for another process that is indexing
# Reading text is thirty times as quick as indexing it. So a search indexes a little of what is new and reads
# the rest, unless that is too much to read in about a second.
INDEX_BYTES, READ_BYTES = 1 << 19, 1 << 28
FETCHES_AT_ONCE = 8
_TOKENIZER = "ascii tokenchars '{}'".format(string.punctuation.replace("'", "''")).replace('"', '""')
# Every page has the file's `name`. Only the first has it as its `cover` too.
SCHEMA = (
    "DROP TABLE IF EXISTS result",
    "DROP TABLE IF EXISTS page",
    "CREATE TABLE result (id INTEGER PRIMARY KEY, folder BLOB UNIQUE, stamp TEXT, name TEXT)",
    f'CREATE VIRTUAL TABLE page USING fts5(characters, name, cover, columnsize=0, tokenize="{_TOKENIZER}")',
    f"PRAGMA user_version = {FOLD_VERSION}",
)


class SearchHit(NamedTuple):
    """One page that has every word of the query, in its text or in its file's name."""

    folder: Path | str  # a URL for a result in a bucket
    name: str
    page: int
    snippet: str


@dataclass(frozen=True)
class SearchIndex:
    """The documents among `results`. `file` is only a cache: it can be removed at any time."""

    results: Results
    file: Path | None

    @classmethod
    def of_folder(cls, results: Path) -> Self:
        """The index of a folder of results. That of a single document needs no file."""
        single = (results / TEXT).is_file() and (results / SUMMARY).is_file()
        return cls(FolderResults(results), None if single else results / f".pluto-{INDEX_SUFFIX}")

    @classmethod
    def of_tenant(cls, home: Path, tenant: str) -> Self:
        file = home / "state" / "search" / f"{tenant}.{INDEX_SUFFIX}"
        return cls(FolderResults(home / "tenants" / tenant / "out"), file)

    @classmethod
    def of_bucket(cls, home: Path, tenant: str, results: "BucketStore") -> Self:
        """This host's index of a tenant's results in a bucket."""
        return cls(BucketResults(results), home / "state" / "search" / f"{tenant}.bucket-{INDEX_SUFFIX}")

    def add(self, result: Path) -> None:
        """Index one finished result now, so that no search has to. Other kinds are ignored."""
        key = os.fsencode(result.relative_to(self.results.place(b"")))
        with self._connect() as database:
            self._apply(database, dict(self.results.finished(key)))

    def drop(self, result: str) -> None:
        """Take out the text of a result that has been removed, without a look at the others."""
        if self.file and self.file.exists():
            with self._connect() as database:
                self._apply(database, {result.encode(): None})

    def refresh(self) -> None:
        """Take in what is new or remade, and drop what is gone."""
        with self._connect() as database:
            self._apply(database, _changes(database, dict(self.results.finished())))

    def search(self, query: str, limit: int) -> list[SearchHit]:
        """The first `limit` pages that match: the documents indexed last come first.

        A page needs at least one of the words in its own text, unless it is the first.
        """
        words = [word for word in map(search_fold, query.split()) if word]
        present = dict(self.results.finished()) if words else {}
        # A folder without results is left as it is: it may be the wrong one.
        if not words or not (present or (self.file and self.file.exists())):
            return []
        with self._connect() as database:
            unindexed = self._catch_up(database, _changes(database, present))
            hits = chain(self._read(unindexed, words), self._look_up(database, words, limit))
            return list(islice(hits, limit))

    def _catch_up(self, database: sqlite3.Connection, changes: dict[bytes, str | None]) -> list[bytes]:
        """Drop all that is out of date, and index some of what is new. Gives the rest."""
        sizes = {key: int(stamp.partition(" ")[0]) for key, stamp in changes.items() if stamp}
        unindexed = sorted(sizes) if self.results.is_near else []
        due = max(INDEX_BYTES, sum(sizes.values()) - READ_BYTES)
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
        filters = {word: prefilter(word) for word in words} if keys else {}
        for key in keys:
            if not (name := document_name(self.results, key)):
                continue
            whole, folded_name = whole_text(self.results, key), search_fold(name)
            needed = [word for word in words if word not in folded_name]
            if not all(filters[word].search(whole) for word in needed):
                continue
            for page, text in enumerate(_pages(whole), 1):
                here = {word for word in words if filters[word].search(text) and word in search_fold(text)}
                if here.issuperset(needed) and (here or page == 1):
                    yield SearchHit(self.results.place(key), name, page, _snippet(text, words))

    def _look_up(self, database: sqlite3.Connection, words: list[str], limit: int) -> Iterator[SearchHit]:
        phrases = ['"{}"'.format(" ".join(word).replace('"', '""')) for word in words]
        match = f"{{characters cover}}: ({' OR '.join(phrases)})"
        rows = database.execute(
            f"SELECT folder, name, hit.rowid & {(1 << PAGE_BITS) - 1} FROM"
            " (SELECT rowid FROM page WHERE page MATCH ? ORDER BY rowid DESC LIMIT ?) AS hit"
            f" JOIN result ON id = hit.rowid >> {PAGE_BITS} ORDER BY hit.rowid DESC",
            (" AND ".join([*phrases, match]) if phrases[1:] else match, limit),
        ).fetchall()
        for key, pages in groupby(rows, itemgetter(0)):
            texts = _pages(whole_text(self.results, key))
            for _, name, from_end in pages:
                if (page := len(texts) - from_end) > 0:  # unless it has just been removed
                    yield SearchHit(self.results.place(key), name, page, _snippet(texts[page - 1], words))

    def _connect(self) -> closing[sqlite3.Connection]:
        if self.file is None:
            return closing(_open(":memory:"))
        with suppress(OSError):
            self.file.parent.mkdir(parents=True, exist_ok=True)
            # It holds documents' text, which nothing would ever take out of it again.
            self.file.with_name(self.file.name.removesuffix(INDEX_SUFFIX) + EARLIER_SUFFIX).unlink()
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

    def _apply(self, database: sqlite3.Connection, changes: Mapping[bytes, str | None]) -> None:
        def fetch(key: bytes) -> tuple[str | None, str]:
            name = document_name(self.results, key) if changes[key] else None
            return name, whole_text(self.results, key) if name else ""

        for block in in_blocks(sorted(changes, reverse=True), 500):
            with database, ThreadPoolExecutor(FETCHES_AT_ONCE) as threads:
                fetched = map(fetch, block) if self.results.is_near else threads.map(fetch, block)
                for key, (name, text) in zip(block, fetched, strict=True):
                    for (id,) in database.execute("DELETE FROM result WHERE folder = ? RETURNING id", (key,)):
                        first, last = id << PAGE_BITS, (id + 1 << PAGE_BITS) - 1
                        database.execute("DELETE FROM page WHERE rowid BETWEEN ? AND ?", (first, last))
                    if stamp := changes[key]:
                        self._insert(database, key, stamp, name, text)

    def _insert(
        self, database: sqlite3.Connection, key: bytes, stamp: str, name: str | None, text: str
    ) -> None:
        id = database.execute("INSERT INTO result VALUES (NULL, ?, ?, ?)", (key, stamp, name)).lastrowid or 0
        pages, tokens = _pages(text), " ".join(search_fold(name or ""))
        # Pages count from the end, so that one pass down the row ids gives late documents and early pages first.
        rows = (
            (
                id << PAGE_BITS | from_end,
                " ".join(search_fold(page)),
                tokens,
                tokens * (from_end == len(pages) - 1),
            )
            for from_end, page in enumerate(reversed(pages))
        )
        database.executemany("INSERT INTO page (rowid, characters, name, cover) VALUES (?, ?, ?, ?)", rows)


def _changes(database: sqlite3.Connection, present: Mapping[bytes, str]) -> dict[bytes, str | None]:
    """Each result's new stamp, or None if it is gone."""
    known = dict(database.execute("SELECT folder, stamp FROM result"))
    changes: dict[bytes, str | None] = dict.fromkeys(known.keys() - present.keys())
    return changes | {key: stamp for key, stamp in present.items() if known.get(key) != stamp}


def _open(file: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=WAIT_SECONDS, isolation_level="IMMEDIATE")
    try:
        return _current(database)
    except sqlite3.DatabaseError:
        database.close()
        raise


def _current(database: sqlite3.Connection) -> sqlite3.Connection:
    """The database, made anew if it is empty or its text was folded by other rules."""

    def is_stale() -> bool:
        return bool(database.execute("PRAGMA user_version").fetchone() != (FOLD_VERSION,))

    if is_stale():
        with database:
            database.execute("BEGIN IMMEDIATE")
            for statement in SCHEMA if is_stale() else ():  # another process may have been first
                database.execute(statement)
    return database


def _private_copy(file: Path) -> sqlite3.Connection:
    """A copy in memory, for a user who may not write the index. Each search then adds what it lacks."""
    database = _open(":memory:")
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as kept,
    ):
        kept.backup(database)
    return _current(database)


def _snippet(text: str, words: list[str]) -> str:
    folded = search_fold(text) if words[1:] else ""
    return snippet(text, next((word for word in words if word in folded), words[0]))


def _pages(text: str) -> list[str]:
    return text.removesuffix("\f").split("\f") if text else []
