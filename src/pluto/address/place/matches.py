"""A match: one way in which the start of an address names a city and a town."""

from enum import Enum, auto
from operator import itemgetter

from msgspec import Struct

from pluto.address.folding import FoldedText
from pluto.address.lot import lot_begins
from pluto.address.postal.areas import PostalArea
from pluto.address.postal.index import City

_code = itemgetter(0)


class Repair(Enum):
    """What must change in the text for a match to hold."""

    NONE = auto()
    REPEATED = auto()
    SHORT_PREFECTURE = auto()
    PREFECTURE = auto()
    CITY = auto()
    CITY_CHARACTER = auto()
    TOWN_CHARACTER = auto()
    TOWN_LEFT_OUT = auto()
    MERGED = auto()  # The municipality is no more, and the town may have another name.
    INFERRED = auto()  # No municipality is named.
    DOUBTFUL = auto()  # Too much: the match is only a candidate.


class Match(Struct, gc=False):
    """One way to read the start of an address. The positions are in the folded key."""

    city: City
    city_end: int
    town_start: int
    town_end: int
    areas: list[PostalArea] = []
    """Those of the town; none if no town was found."""
    repair: Repair = Repair.NONE

    def has_code(self, given: list[PostalArea]) -> bool:
        return bool(given) and given[0].code in map(_code, self.areas)

    def has_city(self, given: list[PostalArea]) -> bool:
        return any(map(self.city.has, given))

    def names_city(self, key: str) -> bool:
        """Whether the text has the city's own name, so that it is not merely inferred."""
        return key.endswith(self.city.name_end, 0, self.city_end)


def best_matches(matches: list[Match], given: list[PostalArea]) -> list[Match]:
    """The matches that have a town, agree with the postal code, and explain most of the text."""
    if len(matches) < 2:
        return matches
    ranks = [
        (bool(each.areas), each.has_code(given), each.town_end, each.has_city(given)) for each in matches
    ]
    best = max(ranks)
    return [match for match, rank in zip(matches, ranks, strict=True) if rank == best]


def lot_follows(folded: FoldedText, position: int) -> bool:
    """Whether a lot number begins at this position of the key."""
    return lot_begins(folded.text, folded.offsets[position])
