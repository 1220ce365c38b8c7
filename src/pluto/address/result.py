"""What analysis makes of an address."""

from typing import NamedTuple

from msgspec import Struct

from pluto.findings import Finding


class Candidate(NamedTuple):
    """A place that a doubtful address may mean. `note` is Japan Post's limit on the code, such as 1〜7丁目."""

    postal_code: str
    prefecture: str
    city: str
    town: str
    note: str = ""

    def __str__(self) -> str:
        note = f"({self.note})" if self.note else ""
        return f"{self.postal_code} {self.prefecture}{self.city}{self.town}{note}"


class Address(Struct, frozen=True, gc=False):
    """A checked address. The lines keep the customer's characters; a part that is unknown is empty."""

    postal_code: str = ""
    """As 123-4567."""
    prefecture: str = ""
    """Like `city` and `town`, in Japan Post's spelling."""
    city: str = ""
    town: str = ""
    aza: str = ""
    """The rest of the place name, which the postal data does not list (字 names), as written."""
    lot: str = ""
    """The lot number in one spelling: 1-2-3 for 一丁目２番３号."""
    building: str = ""
    """All that follows the lot: the same as `line2`, unless the customer's own split was kept."""
    line1: str = ""
    """Through the lot number."""
    line2: str = ""
    lot_start: int = 0
    """Where the place name ends in `line1`, and the numbers begin."""
    barcode: str = ""
    """The customer barcode's data before padding and cutting; empty where none may be printed."""
    remarks: str = ""
    findings: tuple[Finding, ...] = ()
    """One of level error means that the address is not fit to post."""
    candidates: tuple[Candidate, ...] = ()
    """The likeliest first."""
