"""A posting as it is published."""

from datetime import date
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

REFERENCE_CHARACTERS = 255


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
    description: str | None  # sanitised HTML
    details: str  # the other fields, as a JSON object
    posted_on: date | None

    def digest(self) -> int:
        """A signed 64-bit hash of all but `posted_on`, which many feeds fill with the time of export."""
        return xxh3_64_intdigest(msgspec.msgpack.encode(self[:-1])) - (1 << 63)
