"""Remembers what was decided about each record, so that one that is sent again is not judged again.

A record is known by a hash of its bytes and of all else that its verdict depends on, the *basis*: Pluto's code,
the postal data, the rules, the wages in force and the feed's header. Only expiry is checked afresh.
"""

import mmap
from array import array
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import date
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec
from xxhash import xxh3_64

from pluto.feeds.enrich.cities import analyzer
from pluto.feeds.stages.files import JudgingSetup
from pluto.findings import Finding, Lang
from pluto.pipeline import Store

MOST_REMEMBERED = 4_000_000  # their index takes 24 bytes each in memory
_INDEX, _DATA = "remembered/index", "remembered/data"
_SIZE_BITS = 24


class PostingVerdict(msgspec.Struct, array_like=True, gc=False):
    """What was decided about one record."""

    reference: str
    digest: int | None  # None if it is rejected
    last_day: int  # the ordinal of the last day on which the verdict holds
    unread: int  # a hash of the record's names that are no field
    findings: Sequence[Finding]


# One block's fingerprints, and for each its packed verdict.
PackedVerdicts = tuple[list[int], list[bytes]]
FOR_EVER = date.max.toordinal()
pack_verdict = msgspec.msgpack.Encoder().encode
unpack_verdict = msgspec.msgpack.Decoder(PostingVerdict).decode
_unpack_part = msgspec.msgpack.Decoder(PackedVerdicts).decode


def basis_of(setup: JudgingSetup, wages: object, lang: Lang) -> int:
    """A 63-bit hash of all that a verdict depends on, other than the record and the day."""
    depends = (setup.rules, setup.format.without_shortcuts(), wages, lang, analyzer().postal_data)
    return xxh3_64(_code() + msgspec.msgpack.encode(depends)).intdigest() >> 1


@cache
def _code() -> bytes:
    hashed = xxh3_64(" ".join(map(version, ("pluto-atena", "nh3", "lxml"))).encode())
    for package in ("feeds", "address", "text", "findings"):
        for file in sorted((Path(__file__).parents[2] / package).rglob("*")):
            if file.suffix in (".py", ".toml", ".tsv"):
                hashed.update(file.read_bytes())
    return hashed.digest()


def write_index(work: Store, count: int, parts: Iterable[bytes]) -> None:
    """Lay the stored verdicts out as a hash table in two files, which any worker can map into its memory."""
    slots, offset = count * 3 // 2 + 2, 0
    keys, places = array("Q", [0]) * slots, array("Q", [0]) * slots
    with work.create(_DATA) as file:
        for part in parts:
            fingerprints, packed = _unpack_part(part)
            if (count := count - len(packed)) < 0:  # another feed was published since they were counted
                break
            for fingerprint, size in zip(fingerprints, map(len, packed), strict=True):
                slot = fingerprint % slots
                while (key := keys[slot]) and key != fingerprint:
                    slot = (slot + 1) % slots
                keys[slot], places[slot] = fingerprint, offset << _SIZE_BITS | size
                offset += size
            file.write(b"".join(packed))
        file.write(b"\0")  # an empty file cannot be mapped
    with work.create(_INDEX) as file:
        file.writelines((keys, places))


def recall(work: Store, fingerprints: Iterable[int]) -> list[bytes | None]:
    """The packed verdict on each record that has one."""
    found: list[bytes | None] = []
    with ExitStack() as stack:
        files = [stack.enter_context(work.path(key).open("rb")) for key in (_INDEX, _DATA)]
        index, data = (
            stack.enter_context(mmap.mmap(one.fileno(), 0, access=mmap.ACCESS_READ)) for one in files
        )
        table = stack.enter_context(memoryview(index).cast("Q"))
        slots, size_mask = len(table) // 2, (1 << _SIZE_BITS) - 1
        for fingerprint in fingerprints:
            slot = fingerprint % slots
            while (key := table[slot]) and key != fingerprint:
                slot = (slot + 1) % slots
            start = (place := table[slots + slot]) >> _SIZE_BITS
            found.append(data[start : start + (place & size_mask)] if key else None)
    return found
