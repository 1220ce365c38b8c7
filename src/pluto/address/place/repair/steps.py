"""Tries the repairs, those with the best evidence first."""

from itertools import chain

from pluto.address.folding import FoldedText
from pluto.address.place.locate import cities_of_code
from pluto.address.place.matches import Match, Repair, lot_follows
from pluto.address.place.repair.cities import (
    cities_of_town,
    city_of_code,
    mistyped_ward,
    repeated,
    restarted,
    wrong_prefecture,
)
from pluto.address.place.repair.towns import longer_towns, near_towns, parted_town, town_of_code
from pluto.address.postal.areas import PostalArea
from pluto.address.postal.index import PostalIndex


def repair(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> tuple[list[Match], list[Match]]:
    """Better matches than those found as written, or the same ones; and the near ones, the best first."""
    if any(match.areas for match in matches):
        further = _further(index, folded, given, matches)
        return _unless_mistyped(folded, given, matches) if further is matches else (further, [])
    attempts = chain(
        repeated(index, folded, given, matches),
        parted_town(folded, matches),
        town_of_code(folded, given, matches),
        wrong_prefecture(index, folded, given),
        city_of_code(index, folded, given, matches),
        town_of_code(folded, given, [] if matches else cities_of_code(index, folded, given)),
    )
    if match := next(attempts, None):
        return [match], []
    end = matches[0].city_end if matches else 0
    if matches and lot_follows(folded, end) and not folded.key.startswith("条", end + 1):
        return matches, []
    return _by_likeness(index, folded, given, matches)


def _further(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> list[Match]:
    """A repaired match that reaches further than a town that matched by chance: 焼津 in 焼津市焼津市小土."""
    first = matches[0]
    fixed = [*parted_town(folded, matches), *town_of_code(folded, given, matches)]
    if not first.names_city(folded.key):
        fixed += wrong_prefecture(index, folded, given)
        fixed += city_of_code(index, folded, given, [])
        fixed += mistyped_ward(folded, given, first)
    fixed = [each for each in fixed if lot_follows(folded, each.town_end)]
    fixed += repeated(index, folded, given, matches)
    fixed += restarted(index, folded, first)
    reach = (first.town_end, first.city_end)
    return [each for each in fixed if each.areas and (each.town_end, each.city_end) > reach][:1] or matches


def _unless_mistyped(
    folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> tuple[list[Match], list[Match]]:
    """The matches, unless they may be a longer town mistyped: 西刑部水 is 西 with a 字 name, or 西刑部町."""
    first = matches[0]
    near = [] if len(matches) > 1 or first.has_code(given) else list(longer_towns(folded, first))
    if not near:
        return matches, []
    if len(near) == 1 and near[0].repair != Repair.DOUBTFUL:
        return near, []
    return [Match(first.city, first.city_end, first.city_end, first.city_end)], near + matches


def _by_likeness(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> tuple[list[Match], list[Match]]:
    """Repairs without the code's help, which are accepted only where no other is as likely."""
    near = [each for match in matches for each in near_towns(folded, match)]
    if len(matches) != 1:
        near += cities_of_town(index, folded, [match.city for match in matches])
    near.sort(key=lambda match: (match.repair != Repair.NONE, match.repair == Repair.DOUBTFUL))
    spelt = [match for match in near if match.repair == Repair.NONE]
    sure = spelt or [match for match in near if match.repair != Repair.DOUBTFUL]
    if len(sure) != 1:
        return matches, near
    if sure[0].repair == Repair.TOWN_CHARACTER:
        # A valid code of that city, even the catch-all, outweighs a likeness.
        accepted = len(near) == 1 and not sure[0].has_city(given)
    else:
        accepted = not (given and sure[0].repair == Repair.INFERRED)
    return (sure, []) if accepted else (matches, near)
