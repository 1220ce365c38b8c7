"""A posting as it is published."""

from datetime import date
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

REFERENCE_CHARACTERS = 255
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
        data = _encode(self)
        return xxh3_64_intdigest(data[: -len(_encode(self.posted_on))]) - (1 << 63), msgspec.Raw(data)
