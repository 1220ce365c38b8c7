"""`pluto.analyze`."""

from functools import cache

from pluto.address import Address, AddressOptions, Analyzer


def analyze(text: str, postal_code: str | int | None = None) -> Address:
    """Check one address against Japan Post's data, repair it where that is safe, and split it."""
    return _analyzer().analyze(text, "" if postal_code is None else str(postal_code))


@cache
def _analyzer() -> Analyzer:
    return Analyzer(AddressOptions())
