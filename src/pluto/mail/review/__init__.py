"""The loop through `review.xlsx`: doubtful rows go out, and come back corrected."""

from pluto.mail.review.corrections import Corrections, as_corrected, with_joint
from pluto.mail.review.reader import read_review
from pluto.mail.review.sheet import MAX_REVIEW_ROWS, Carried, fingerprint
from pluto.mail.review.writer import write_review

__all__ = [
    "MAX_REVIEW_ROWS",
    "Carried",
    "Corrections",
    "as_corrected",
    "fingerprint",
    "read_review",
    "with_joint",
    "write_review",
]
