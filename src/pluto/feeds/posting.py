"""A posting as it is published."""

from collections.abc import Callable
from datetime import date
from types import GenericAlias
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

REFERENCE_CHARACTERS = 255
PLACE_FIELDS = ("prefecture", "city", "street", "workplace", "postal_code")
PAY_FIELDS = ("pay", "pay_unit", "pay_min", "pay_max", "pay_currency")
LINK_FIELDS = ("url", "apply_url", "image_urls", "movie_urls")
# Stands between the values of a name that a record repeats. No feed's own text has control characters.
REPEAT = "\x01"
# These keep it until they are read, because the second city belongs with the second prefecture.
ALIGNED_FIELDS = {*PLACE_FIELDS, *PAY_FIELDS[1:]}
_encode = msgspec.msgpack.encode


class Posting(NamedTuple):
    """The columns of `feed_postings` that come from the feed. What is not known is None."""

    reference: str
    title: str | None
    company: str | None
    url: str | None
    prefecture: str | None
    city: str | None
    postal_code: str | None
    workplace: str | None
    pay_unit: str | None
    pay_min: int | None
    pay_max: int | None
    pay_text: str | None
    employment_type: str | None
    expires_on: date | None
    description: bytes | None  # sanitised HTML; in UTF-8, which spares recoding the bulk of a posting
    details: str  # the other fields, as a JSON object
    posted_on: date | None

    def pack(self) -> tuple[int, msgspec.Raw]:
        """A signed 64-bit digest, and the posting as MessagePack.

        The digest leaves out `posted_on`, which many feeds fill with the time of export.
        """
        data = _encode(self[:])  # a plain tuple is encoded faster
        date_bytes = 11 if self.posted_on else 1  # as MessagePack has 2026-12-25, or nil
        return xxh3_64_intdigest(data[:-date_bytes]) - (1 << 63), msgspec.Raw(data)


def _unpacker(replaced: dict[object, object]) -> Callable[[msgspec.Raw], tuple[object, ...]]:
    types = tuple(replaced.get(one, one) for one in Posting.__annotations__.values())
    return msgspec.msgpack.Decoder(GenericAlias(tuple, types)).decode


# A packed posting's values. SQLite has no type for dates, and its driver is quicker with a bytearray.
unpack_for_postgres = _unpacker({})
unpack_for_sqlite = _unpacker({date | None: str | None, bytes | None: bytearray | None})
