"""Reads an upload in a bucket: the objects under one name, shown as a file or a folder."""

import stat
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from io import BufferedReader
from pathlib import PurePosixPath

from xxhash import xxh32_intdigest

from pluto.pipeline import bucket
from pluto.service.home import Home
from pluto.service.inbox.uploads import Stray, UploadEntry, for_each_file, may_be_stray, sent_files

LEAST_PERMIT_SECONDS = 3


@dataclass(frozen=True)
class BucketUpload:
    """The `Upload` of the objects that an inbox held under `name` at one moment."""

    home: Home = field(compare=False)
    inbox: bucket.BucketStore
    name: str
    objects: tuple[UploadEntry, ...]

    def entries(self) -> tuple[UploadEntry, ...]:
        top = UploadEntry(PurePosixPath(self.name), stat.S_IFDIR, 0, 0, 0)
        return (top, *self.objects) if _is_in_folder(self.objects[0]) else self.objects

    def is_unchanged(self) -> bool:
        """Whether the objects are still the same. Only this upload is listed: an inbox may hold thousands."""
        if not _is_in_folder(self.objects[0]):
            return self._still_has(self.objects[0])
        found = (one._replace(key=f"{self.name}/{one.key}") for one in _files(self.inbox.within(self.name)))
        return tuple(map(_as_entry, found)) == self.objects

    @contextmanager
    def open(self, entry: UploadEntry) -> Iterator[BufferedReader]:
        with tempfile.TemporaryFile(dir=self.home.state) as copy:
            copy.writelines(self.inbox.chunks(str(entry.path)))
            if not self._still_has(entry):
                raise FileNotFoundError
            copy.seek(0)
            with open(copy.fileno(), "rb", closefd=False) as file:
                yield file

    def is_being_written(self, entries: tuple[UploadEntry, ...]) -> bool:
        return False  # an object appears only when it is whole

    def check_readable(self, entry: UploadEntry) -> None:
        """An object has no mode."""

    def delete(self) -> None:
        """Delete the objects, but none that the tenant has sent again.

        Each deletion is signed for a short time. That of a frozen picker expires before another picker takes
        over, and so before a new file can have the name.
        """
        permit_seconds = max(LEAST_PERMIT_SECONDS, self.home.settings.dead_after_seconds / 2)

        def delete_one(entry: UploadEntry) -> None:
            delete = self.inbox.permit_deletion(str(entry.path), permit_seconds)
            with suppress(FileNotFoundError):
                if self._still_has(entry):
                    delete()

        for_each_file(delete_one, self.objects)

    def _still_has(self, entry: UploadEntry) -> bool:
        return _as_entry(self.inbox.entry(str(entry.path))) == entry


def uploads_under(
    home: Home, inboxes: bucket.BucketStore, kinds: Collection[str]
) -> Iterator[tuple[str, BucketUpload]]:
    """The uploads under a tenant's `in/`, each with its pipeline's name.

    If a file and a folder have the same name, the folder is shown only once the file has been taken.
    """
    by_upload = defaultdict(list)
    for found in _files(inboxes):
        kind, _, key = found.key.partition("/")
        if kind in kinds and key:
            by_upload[kind, key.partition("/")[0]].append(_as_entry(found._replace(key=key)))
    for (kind, name), objects in by_upload.items():
        shown = objects if _is_in_folder(objects[0]) else objects[:1]
        yield kind, BucketUpload(home, inboxes.within(kind), name, tuple(shown))


def strays_under(root: bucket.BucketStore, place: str) -> Iterator[Stray]:
    """The strays in one of the `STRAY_PLACES` under a tenant's prefix."""
    store = root.within(place) if place else root
    folders, objects = store.top_level()
    found = {one.key: [one] for one in objects if one.size and may_be_stray(place, one.key)}
    for name in folders:
        if may_be_stray(place, name):
            found[name] = [one._replace(key=f"{name}/{one.key}") for one in _files(store.within(name))]
    for name, its_objects in found.items():
        if files := sent_files(map(_as_entry, its_objects)):
            yield Stray(f"{place}/{name}".lstrip("/"), max(entry.modified for entry in files), files)


def _is_in_folder(entry: UploadEntry) -> bool:
    return len(entry.path.parts) > 1


def _files(store: bucket.BucketStore) -> list[bucket.StoredObject]:
    return [found for found in store.entries() if found.size or not _marks_a_folder(store, found)]


@lru_cache(1 << 16)
def _marks_a_folder(store: bucket.BucketStore, empty: bucket.StoredObject) -> bool:
    """Whether an empty object only stands for a folder.

    Clients store an empty `name/` for a new folder. obstore lists it as `name`, which does not exist.
    """
    try:
        store.entry(empty.key)
    except FileNotFoundError:
        return True
    return False


def _as_entry(found: bucket.StoredObject) -> UploadEntry:
    # Whole seconds: a listing can give fractions, but the answer about one object never does.
    tag, second = xxh32_intdigest(found.etag.encode()), int(found.modified.timestamp())
    return UploadEntry(PurePosixPath(found.key), stat.S_IFREG, found.size, tag, second)
