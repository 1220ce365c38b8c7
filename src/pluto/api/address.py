"""`pluto.analyze` and `pluto.lookup`."""

from functools import cache

from pluto import address
from pluto.address import Address, AddressOptions, Analyzer, Candidate


def analyze(text: str, postal_code: str | int | None = None) -> Address:
    """Check one address against Japan Post's data, repair it where that is safe, and split it."""
    return _analyzer().analyze(text, "" if postal_code is None else str(postal_code))


def lookup(postal_code: str | int) -> list[Candidate]:
    """The places that a postal code means, each with its `prefecture`, `city` and `town`; none if it is unknown."""
    return address.lookup(f"{postal_code:07}" if isinstance(postal_code, int) else postal_code)


@cache
def _analyzer() -> Analyzer:
    return Analyzer(AddressOptions())
