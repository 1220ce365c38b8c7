"""Tells the encoding of a user's text."""

from io import BytesIO, TextIOWrapper
from math import inf

ENCODINGS = ["utf_8", "utf_16", "cp932"]  # much UTF-8 is valid cp932 too, so the order decides


def encoding_of(sample: bytes) -> str | None:
    """The first of `ENCODINGS` in which these whole characters are valid. A BOM is left for the reader to drop."""
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    return min((match.encoding for match in matches), key=ENCODINGS.index, default=None)


def decode(data: bytes) -> str:
    """The text of a whole small file, without a BOM, and with LF for every line end. Raises `UnicodeError`."""
    return TextIOWrapper(BytesIO(data), encoding_of(data) or "utf_8").read().removeprefix("\ufeff")
