"""The postal data as its sources give it, before any interpretation."""

from typing import NamedTuple


class PostalRow(NamedTuple):
    """A line of KEN_ALL, whose `town` still has its note in it, or of JIGYOSYO."""

    code: str
    prefecture: str
    city: str
    town: str
    po_box: bool = False
    prefecture_kana: str = ""
    """Like the other readings, empty in JIGYOSYO and in an update of version 1."""
    city_kana: str = ""
    town_kana: str = ""


class PostalData(NamedTuple):
    """Japan Post's rows."""

    date: str
    towns: list[PostalRow]
    businesses: list[PostalRow]


class MergerRow(NamedTuple):
    """A line of e-Stat's 廃置分合等情報: one change, as it concerns one municipality."""

    code: str
    """The municipality's five digits, by which `reason` names it."""
    prefecture: str
    county: str
    """Or the designated city of a ward, or a subprefecture."""
    name: str
    date: str
    reason: str
