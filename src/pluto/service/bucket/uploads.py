"""Shows what a tenant has put under a prefix as uploads, so that they are examined like those in a folder."""

import stat
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from io import BufferedReader
from pathlib import Path, PurePosixPath

from xxhash import xxh32_intdigest

from pluto.pipeline import bucket
from pluto.service.uploads import Entry, Upload


@dataclass(frozen=True)
class BucketUpload(Upload):
    """The objects that an inbox held under `name` at one moment. Downloads pass through the folder `place`."""

    inbox: bucket.BucketStore
    objects: tuple[Entry, ...]

    def entries(self) -> tuple[Entry, ...]:
        top = Entry(PurePosixPath(self.name), stat.S_IFDIR, 0, 0, 0)
        return (top, *self.objects) if _is_in_folder(self.objects[0]) else self.objects

    def is_unchanged(self) -> bool:
        """It does not list the whole inbox, which may hold thousands of other uploads."""
        if not _is_in_folder(self.objects[0]):
            return self._still_has(self.objects[0])
        found = (one._replace(key=f"{self.name}/{one.key}") for one in _files(self.inbox.within(self.name)))
        return tuple(map(_as_entry, found)) == self.objects

    @contextmanager
    def open(self, entry: Entry) -> Iterator[BufferedReader]:
        """The content is that of `entry`, and never that of a file which has replaced it."""
        with tempfile.TemporaryFile(dir=self.place) as copy:
            copy.writelines(self.inbox.chunks(str(entry.path)))
            if not self._still_has(entry):
                raise FileNotFoundError
            copy.seek(0)
            with open(copy.fileno(), "rb", closefd=False) as file:
                yield file

    def withdraw(self, permit_seconds: float) -> None:
        """Delete the objects, but none that the tenant has sent again."""
        for entry in self.objects:
            delete = self.inbox.permit_deletion(str(entry.path), permit_seconds)
            with suppress(FileNotFoundError):
                if self._still_has(entry):
                    delete()

    def _still_has(self, entry: Entry) -> bool:
        return _as_entry(self.inbox.entry(str(entry.path))) == entry


def uploads_under(
    inboxes: bucket.BucketStore, kinds: Collection[str], place: Path
) -> list[tuple[str, BucketUpload]]:
    """Each with its inbox's name. A file and a folder of one name are shown one after the other."""
    objects = defaultdict(list)
    for found in _files(inboxes):
        kind, _, key = found.key.partition("/")
        if kind in kinds and key:
            objects[kind, key.partition("/")[0]].append(_as_entry(found._replace(key=key)))
    return [
        (
            kind,
            BucketUpload(place, name, inboxes.within(kind), tuple(its if _is_in_folder(its[0]) else its[:1])),
        )
        for (kind, name), its in objects.items()
    ]


def _is_in_folder(entry: Entry) -> bool:
    return len(entry.path.parts) > 1


def _files(store: bucket.BucketStore) -> list[bucket.Entry]:
    return [found for found in store.entries() if found.size or not _marks_a_folder(store, found)]


@lru_cache(1 << 16)
def _marks_a_folder(store: bucket.BucketStore, empty: bucket.Entry) -> bool:
    """Clients store an empty `name/` for a new folder. obstore lists it as `name`, which does not exist."""
    try:
        store.entry(empty.key)
    except FileNotFoundError:
        return True
    return False


def _as_entry(found: bucket.Entry) -> Entry:
    # A listing can give fractions of a second, which the answer about one object never has.
    tag, second = xxh32_intdigest(found.etag.encode()), int(found.modified.timestamp())
    return Entry(PurePosixPath(found.key), stat.S_IFREG, found.size, tag, second)
