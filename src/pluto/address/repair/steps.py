"""Tries the repairs, those with the best evidence first."""

from itertools import chain

from pluto.address.folding import Folded
from pluto.address.locate import Reading, Repair, cities_of_code, lot_follows
from pluto.address.postal.areas import Area
from pluto.address.postal.index import Index
from pluto.address.repair.cities import (
    cities_of_town,
    city_of_code,
    mistyped_ward,
    repeated,
    restarted,
    wrong_prefecture,
)
from pluto.address.repair.towns import longer_towns, near_towns, parted_town, town_of_code


def repair(
    index: Index, folded: Folded, given: list[Area], readings: list[Reading]
) -> tuple[list[Reading], list[Reading]]:
    """Better readings than those found as written, or the same ones; and the near ones, the best first."""
    if any(reading.areas for reading in readings):
        further = _further(index, folded, given, readings)
        return _unless_mistyped(folded, given, readings) if further is readings else (further, [])
    attempts = chain(
        repeated(index, folded, given, readings),
        parted_town(folded, readings),
        town_of_code(folded, given, readings),
        wrong_prefecture(index, folded, given),
        city_of_code(index, folded, given, readings),
        town_of_code(folded, given, [] if readings else cities_of_code(index, folded, given)),
    )
    if reading := next(attempts, None):
        return [reading], []
    end = readings[0].city_end if readings else 0
    if readings and lot_follows(folded, end) and not folded.key.startswith("条", end + 1):
        return readings, []
    return _by_likeness(index, folded, given, readings)


def _further(index: Index, folded: Folded, given: list[Area], readings: list[Reading]) -> list[Reading]:
    """A town matched by chance if a repaired reading reaches further: 焼津 in 焼津市焼津市小土."""
    first = readings[0]
    fixed = [*parted_town(folded, readings), *town_of_code(folded, given, readings)]
    if not first.names_city(folded.key):
        fixed += wrong_prefecture(index, folded, given)
        fixed += city_of_code(index, folded, given, [])
        fixed += mistyped_ward(folded, given, first)
    fixed = [each for each in fixed if lot_follows(folded, each.town_end)]
    fixed += repeated(index, folded, given, readings)
    fixed += restarted(index, folded, first)
    reach = (first.town_end, first.city_end)
    return [each for each in fixed if each.areas and (each.town_end, each.city_end) > reach][:1] or readings


def _unless_mistyped(
    folded: Folded, given: list[Area], readings: list[Reading]
) -> tuple[list[Reading], list[Reading]]:
    """西刑部水 may be a 字 of the town 西, or 西刑部町 with a mistake. Without the code, nothing says which."""
    first = readings[0]
    near = [] if len(readings) > 1 or first.has_code(given) else list(longer_towns(folded, first))
    if not near:
        return readings, []
    if len(near) == 1 and near[0].repair != Repair.DOUBTFUL:
        return near, []
    return [Reading(first.city, first.city_end, first.city_end, first.city_end)], near + readings


def _by_likeness(
    index: Index, folded: Folded, given: list[Area], readings: list[Reading]
) -> tuple[list[Reading], list[Reading]]:
    """The code is no help, so a repair needs to be the only one."""
    near = [each for reading in readings for each in near_towns(folded, reading)]
    if len(readings) != 1:
        near += cities_of_town(index, folded, [reading.city for reading in readings])
    near.sort(key=lambda reading: (reading.repair != Repair.NONE, reading.repair == Repair.DOUBTFUL))
    spelt = [reading for reading in near if reading.repair == Repair.NONE]
    sure = spelt or [reading for reading in near if reading.repair != Repair.DOUBTFUL]
    if len(sure) != 1:
        return readings, near
    if sure[0].repair == Repair.TOWN_CHARACTER:
        # A valid code of that city, even the catch-all, outweighs a likeness.
        accepted = len(near) == 1 and not sure[0].has_city(given)
    else:
        accepted = not (given and sure[0].repair == Repair.INFERRED)
    return (sure, []) if accepted else (readings, near)
