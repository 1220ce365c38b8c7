"""The postal data as its sources give it, before any interpretation."""

from typing import NamedTuple


class PostalRow(NamedTuple):
    """A line of KEN_ALL, whose `town` still has its note in it, or of JIGYOSYO."""

    code: str
    prefecture: str
    city: str
    town: str
    po_box: bool = False


class PostalData(NamedTuple):
    """All that an index is built from."""

    date: str
    towns: list[PostalRow]
    businesses: list[PostalRow]
