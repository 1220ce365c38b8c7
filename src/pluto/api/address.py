"""`pluto.analyze` and `pluto.lookup`."""

from functools import cache
from numbers import Real

from pluto import address
from pluto.address import Address, AddressOptions, Analyzer, Candidate
from pluto.api.rows import cell_text


def analyze(text: str, postal_code: str | int | None = None) -> Address:
    """Check one address against Japan Post's data, repair it where that is safe, and split it."""
    return _analyzer().analyze(cell_text(text), cell_text(postal_code))


def lookup(postal_code: str | int) -> list[Candidate]:
    """The places that a postal code means, each with its `prefecture`, `city` and `town`; none if it is unknown."""
    code = cell_text(postal_code)
    return address.lookup(code.zfill(7) if isinstance(postal_code, Real) else code)


@cache
def _analyzer() -> Analyzer:
    return Analyzer(AddressOptions())
