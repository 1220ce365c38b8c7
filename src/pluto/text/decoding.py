"""Tells the encoding of a user's text."""

import re
from io import BytesIO, TextIOWrapper
from math import inf

ENCODINGS = ["utf_8", "utf_16", "cp932"]  # much UTF-8 is valid cp932 too, so the order decides
# Much EUC-JP is valid cp932 as well. There it reads as half-width katakana, mixed with rare kanji or with ､ and ･.
_EUC_JP = re.compile(rb"(?:[\0-\x7f]++|[\x8e\xa1-\xfe][\xa1-\xfe]|\x8f[\xa1-\xfe]{2})*+")
_NOT_HALF_WIDTH = re.compile(rb"[\xa1-\xdf][\xe0-\xfe]|(?:[\xa4\xa5][\xa1-\xdf]){3}")


def encoding_of(sample: bytes) -> str | None:
    """The first of `ENCODINGS` in which these whole characters are valid. None for EUC-JP.

    A BOM is left for the reader to drop.
    """
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    encoding = min((match.encoding for match in matches), key=ENCODINGS.index, default=None)
    if encoding == "cp932" and _EUC_JP.fullmatch(sample) and _NOT_HALF_WIDTH.search(sample):
        return None
    return encoding


def decode(data: bytes) -> str:
    """The text of a whole small file, without a BOM, and with LF for every line end. Raises `UnicodeError`."""
    return TextIOWrapper(BytesIO(data), encoding_of(data) or "utf_8").read().removeprefix("\ufeff")
