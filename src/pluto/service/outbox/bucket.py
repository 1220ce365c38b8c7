"""Puts a result under a tenant's `out/` prefix, with `summary.json` last.

The S3 server copies the files out of the parcel. So once the parcel is deleted, even an attempt that was
frozen half-way can write nothing more.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pluto.pipeline import Store
from pluto.pipeline.bucket import BucketStore
from pluto.results import SUMMARY

COPIES_AT_ONCE = 4


@dataclass(frozen=True)
class BucketOutbox:
    """The `Outbox` under a tenant's prefix."""

    root: BucketStore  # the tenant's prefix

    def place(self, job: str) -> str:
        return f"s3://{self.root.bucket}/{self._out(job).prefix}"

    def can_deliver(self, job: str) -> bool:
        return True

    def assemble(self, job: str, store: Store, keys: Iterable[str], summary: bytes) -> str:
        assert isinstance(store, BucketStore)
        parcel = f"{job}_{os.urandom(4).hex()}"
        files = self._parcels.within(parcel)
        _for_all(keys, lambda key: store.copy(key, files, key))
        with files.create(SUMMARY) as file:
            file.write(summary)
        return parcel

    def hand_over(self, job: str, parcel: str) -> None:
        files, target = self._parcels.within(parcel), self._out(job)
        try:
            earlier, keys = _keys(target), _keys(files)
            files.entry(SUMMARY)  # deleted first, so if it is still there, `keys` is complete
            _for_all(keys - {SUMMARY}, lambda key: files.copy(key, target, key))
            target.delete(earlier - keys)  # files that only an earlier run made
            files.copy(SUMMARY, target, SUMMARY)
        except FileNotFoundError:
            # No error if another attempt has delivered it. Otherwise a store that has just restarted lacks a file.
            if SUMMARY in _keys(files) or SUMMARY not in _keys(target):
                raise
        self.discard(parcel)

    def discard(self, parcel: str) -> None:
        _delete(self._parcels.within(parcel))

    def parcels(self) -> dict[str, str]:
        return {parcel: parcel.partition("_")[0] for parcel in self._parcels.folders()}

    def remove(self, job: str) -> None:
        _delete(self._out(job))

    @property
    def _parcels(self) -> BucketStore:
        return self.root.within(".pluto/parcels")

    def _out(self, job: str) -> BucketStore:
        return self.root.within(f"out/{job}")


def _keys(files: BucketStore) -> set[str]:
    return {entry.key for entry in files.entries()}


def _delete(files: BucketStore) -> None:
    """Delete the files. The summary goes first, so nobody takes the rest for a whole result."""
    keys = _keys(files)
    files.delete(keys & {SUMMARY})
    files.delete(keys - {SUMMARY})


def _for_all(keys: Iterable[str], copy: Callable[[str], None]) -> None:
    with ThreadPoolExecutor(COPIES_AT_ONCE) as threads:
        list(threads.map(copy, keys))
