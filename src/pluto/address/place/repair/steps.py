"""Tries the repairs, those with the best evidence first."""

from itertools import chain

from msgspec.structs import replace

from pluto.address.folding import FoldedText, place_key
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
from pluto.address.place.repair.mergers import Evidence, is_listed, merged_towns
from pluto.address.place.repair.towns import (
    bracketed_town,
    longer_towns,
    near_towns,
    parted_town,
    town_of_code,
)
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.address.postal.index import PostalIndex


def repair(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> tuple[list[Match], list[Match]]:
    """Better matches than those found as written, or the same ones; and the near ones, the best first."""
    old = _may_be_old(index, folded, matches)
    if old and is_listed(index, folded):
        merged, evidence = _merged(index, folded, given, matches)
        if merged and evidence == Evidence.LISTED:
            return _if_single(merged)
    if any(match.areas for match in matches):
        further = _further(index, folded, given, matches)
        if further is not matches:
            return further, []
        merged = _merged(index, folded, given, matches)[0] if old else []
        return _if_single(merged) if merged else _unless_mistyped(folded, given, matches)
    attempts = chain(
        repeated(index, folded, given, matches),
        parted_town(folded, matches),
        bracketed_town(folded, given, matches),
        town_of_code(folded, given, matches),
        wrong_prefecture(index, folded, given),
        city_of_code(index, folded, given, matches),
    )
    if match := next(attempts, None):
        return [match], []
    merged, evidence = _merged(index, folded, given, matches) if old else ([], Evidence.NONE)
    if len(merged) == 1 and evidence >= Evidence.CODE:
        return merged, []
    if not matches and (
        match := next(town_of_code(folded, given, cities_of_code(index, folded, given)), None)
    ):
        return [match], []
    if len(merged) == 1 and evidence >= Evidence.TOWN_NAME:
        return merged, []
    end = matches[0].city_end if matches else 0
    if matches and lot_follows(folded, end) and not folded.key.startswith("条", end + 1):
        return _with_town_of_code(given, matches), []
    found, near = _by_likeness(index, folded, given, matches)
    if found is not matches or not merged:
        return found, near
    # A valid code outweighs a guess, and a town's name alone is too little for the whole country.
    least = Evidence.RARE_NAME if index.prefecture_at(folded.key, 0)[0] else Evidence.TRACE
    trusted = len(merged) == 1 and not _is_town(given) and evidence >= least
    return (merged, []) if trusted else (matches, merged + near)


def _merged(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> tuple[list[Match], Evidence]:
    """The matches of an old municipality that are better than those found so far."""
    merged, evidence = merged_towns(index, folded, given)
    merged = [each for each in merged if _outdoes(folded, each, matches, evidence)]
    if merged and _is_town(given) and merged[0].has_city(given) and not merged[0].has_code(given):
        # The town may have been renamed to make way for its namesake, which only the code shows.
        return merged, Evidence.NONE
    return merged, evidence


def _may_be_old(index: PostalIndex, folded: FoldedText, matches: list[Match]) -> bool:
    """Whether the municipality may be no more. One that is, named with its prefecture or county, is beyond doubt."""
    named = [match for match in matches if match.names_city(folded.key)]
    if not named:
        return True
    head = folded.key[: named[0].city_end]
    return head[-1] in "町村" and "郡" not in head and not index.prefecture_at(head, 0)[0]


def _outdoes(folded: FoldedText, merged: Match, matches: list[Match], evidence: Evidence) -> bool:
    """Whether an old municipality explains more of the text than a name of today does."""
    if not matches:
        return True
    first = matches[0]
    if merged.town_end <= first.town_end:
        return False
    if first.city_end and not first.names_city(folded.key):  # a designated city, without a ward of today
        return merged.city.name.partition("市")[0] == first.city.name.partition("市")[0]
    return evidence >= Evidence.TOWN_NAME and lot_follows(folded, merged.town_end)


def _is_town(given: list[PostalArea]) -> bool:
    return bool(given) and given[0].kind == AreaKind.TOWN


def _if_single(found: list[Match]) -> tuple[list[Match], list[Match]]:
    return (found, []) if len(found) == 1 else ([], found)


def _with_town_of_code(given: list[PostalArea], matches: list[Match]) -> list[Match]:
    """The matches of a city that a lot follows at once, with the town, if the code means just one."""
    if len({area[1:4] for area in given}) != 1 or not _is_town(given):
        return matches
    with_town = [
        replace(match, areas=match.city.areas(place_key(given[0].town)), repair=Repair.TOWN_LEFT_OUT)
        for match in matches
        if match.has_city(given) and not any(area.code == given[0].code for area in match.city.areas(""))
    ]
    return with_town or matches


def _further(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> list[Match]:
    """A repaired match that reaches further than a town that matched by chance: 焼津 in 焼津市焼津市小土."""
    first = matches[0]
    fixed = [*parted_town(folded, matches), *town_of_code(folded, given, matches)]
    fixed += bracketed_town(folded, given, matches)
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
