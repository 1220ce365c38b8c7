"""Checks the postal code against the place, and finds the right one."""

from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from pluto.address.folding import place_key
from pluto.address.place import KnownPlace
from pluto.address.postal.areas import BUSINESS_KINDS, AreaKind, PostalArea, is_shared_box_code
from pluto.address.postal.index import City
from pluto.address.postal.notes import Whereabouts, best_areas, fit, floor_area, rules_out
from pluto.address.postal_code import GivenCode
from pluto.address.result import Candidate
from pluto.address.split import AddressParts
from pluto.findings import Finding
from pluto.text import compile_late

_MOST_CANDIDATES = 5
_code = itemgetter(0)
_BOX_CODE = compile_late(r"\d{3}-8[67]9\d")
_OWN_CODE = compile_late(r"\d{3}-(?:8[5-7]\d\d|\d\d[89]\d)")  # The ranges for businesses and boxes.


class CodeVerdict(Struct, gc=False):
    """The code to print. `area` is what it means, if the address bears that out."""

    code: str
    area: PostalArea | None
    findings: tuple[Finding, ...] = ()
    candidates: tuple[Candidate, ...] = ()


def verify(given: GivenCode, place: KnownPlace, parts: AddressParts) -> CodeVerdict:
    """The code to print: the given one if the address bears it out, else the only one that fits, else candidates."""
    if not given.written and len(place.areas) == 1:
        return replaced(given, place.areas[0])
    if given.areas and not given.padded and (area := _plainly_borne_out(given.areas[0], place)):
        return CodeVerdict(given.code, area)
    text = parts.text[: parts.lot_end] or parts.text
    where = Whereabouts(place.street, parts.aza, parts.lot, parts.plain_lot, parts.building)
    if given.areas and given.areas[0].kind in BUSINESS_KINDS:
        if agrees := _at_business(given.areas, place, where):
            return _kept(given, agrees)
        if not given.padded:
            unsure = doubt("business_code_elsewhere", given, text, given.areas + sorted(place.areas))
            return replace(unsure, area=given.areas[0])
    if given.code and not given.areas and (box := _unlisted_box(given.unrepaired, place, parts.text)):
        return box
    if place.areas:
        return _in_town(given, place.areas, where, text)
    if place.city:
        return _in_city(given, place.city, place.near, where, text)
    if _spans_wards(place) and (not given.written or given.code == place.near[0].code):
        verdict = _kept(given, place.near[0]) if given.written else replaced(given, place.near[0])
        unsure = doubt("ward_ambiguous", given, text, place.near)
        return replace(
            verdict, findings=(*verdict.findings, unsure.findings[0]), candidates=unsure.candidates
        )
    if given.areas and where.lot and not given.padded:
        return doubt("address_mismatch", given, text, given.areas + place.near)
    return doubt("address_unknown", given, text, place.near + given.areas)


def _plainly_borne_out(coded: PostalArea, place: KnownPlace) -> PostalArea | None:
    """The code's area, if it is the place's town, or a business in that, so that the lot does not matter."""
    areas = place.areas
    if coded.kind in BUSINESS_KINDS:
        return coded if areas and areas[0][1:4] == coded[1:4] else None
    if (
        areas
        and areas[0].code == coded.code
        and (len(areas) == 1 or areas[1].kind == AreaKind.FLOOR != areas[0].kind)
    ):
        return areas[0]
    return None


def _spans_wards(place: KnownPlace) -> bool:
    """Whether only the ward is open, as the town lies in two and has one code: 熊本市帯山."""
    towns = {(area.code, area.city.partition("市")[0], area.town) for area in place.near}
    return len(place.near) > 1 == len(towns) and place_key(place.repaired).endswith(
        place_key(place.near[0].town)
    )


def _unlisted_box(code: str, place: KnownPlace, text: str) -> CodeVerdict | None:
    """The verdict that keeps a P.O. box's code, as Japan Post publishes few of them."""
    if "私書箱" in text and _OWN_CODE.fullmatch(code):
        return CodeVerdict(
            code, PostalArea(code, "", "", "", AreaKind.PO_BOX), (Finding("po_box_unlisted", code),)
        )
    nearby = is_shared_box_code(code) and any(area.code[:6] == code[:6] for area in place.areas)
    if place.city and (nearby or _BOX_CODE.fullmatch(code)):
        candidates = _candidates([area for area in place.areas if area.kind != AreaKind.FLOOR])
        return CodeVerdict(
            code, None, (Finding("po_box_number_missing", code, _listed(candidates)),), candidates
        )
    return None


def _at_business(businesses: list[PostalArea], place: KnownPlace, where: Whereabouts) -> PostalArea | None:
    """The business that lies at this place. JIGYOSYO adds 字 names to towns, so one name need only hold the other."""
    named = place.areas[0].town if place.areas else ""
    for area in businesses:
        if not (place.city and place.city.has(area)):
            continue
        if not place.areas or area.town == named:
            return area
        town = place_key(area.town)
        if town in place_key(where.street + named + where.aza + where.lot) or place_key(named) in town:
            return area
    return None


def _in_town(given: GivenCode, areas: list[PostalArea], where: Whereabouts, text: str) -> CodeVerdict:
    codes = list(map(_code, areas))
    own = areas[codes.index(given.code)] if given.code in codes else None
    if len(areas) == 1:
        return _kept(given, own) if own else replaced(given, areas[0])
    if own and own.kind != AreaKind.FLOOR and fit(own.note, where):
        return _kept(given, own)
    floor = floor_area(areas, where.building)
    if own and own.kind == AreaKind.FLOOR:
        return replaced(given, floor) if floor and floor != own else _kept(given, own)
    best = best_areas(areas, where)
    codes = list(dict.fromkeys(map(_code, best)))
    if own and (own.code in codes or len(codes) > 1 or not _is_elsewhere(own, best[0], where)):
        return _kept(given, own)
    if floor or len(codes) == 1:
        return replaced(given, floor or best[0])
    if _is_catch_all(given, best[0]):
        return _unlisted(given, text, best)
    return doubt("postal_code_ambiguous", given, text, best)


def _is_elsewhere(own: PostalArea, best: PostalArea, where: Whereabouts) -> bool:
    """Whether the address lies outside an area whose note does not name it."""
    return rules_out(own, where) or fit(best.note, where) > 1


def _in_city(
    given: GivenCode, city: City, near: list[PostalArea], where: Whereabouts, text: str
) -> CodeVerdict:
    """The verdict where no listed town follows the city."""
    townless = city.areas("")
    direct = [area for area in townless if area.kind == AreaKind.DIRECT]
    catch_all = [area for area in townless if area.kind == AreaKind.CATCH_ALL]
    if not (where.aza or where.lot or where.building):
        return doubt("address_incomplete", given, text, given.areas)
    if direct and (not where.aza or not catch_all or any(area.code == given.code for area in direct)):
        return _in_town(given, direct, where, text)
    if catch_all and given.code == catch_all[0].code:
        return _unlisted(given, text, near)
    same_city = any(map(city.has, given.areas))
    # The code's town under another city's name leaves open which of the two is wrong.
    named = any(area.town and place_key(area.town) in place_key(where.aza) for area in given.areas)
    if same_city or (given.areas and not given.padded and (named or near or not catch_all)):
        return doubt("town_unknown" if same_city else "address_mismatch", given, text, given.areas + near)
    unsure = doubt("town_unknown", given, text, near + catch_all)
    if near or not catch_all:
        return unsure
    verdict = replaced(given, catch_all[0])
    return replace(verdict, findings=(*verdict.findings, unsure.findings[0])) if where.aza else verdict


def _is_catch_all(given: GivenCode, area: PostalArea) -> bool:
    """Whether the given code is the catch-all of this area's municipality."""
    return any(each.kind == AreaKind.CATCH_ALL and each[1:3] == area[1:3] for each in given.areas)


def _unlisted(given: GivenCode, text: str, near: list[PostalArea]) -> CodeVerdict:
    """The verdict that keeps a catch-all code, as no other is sure."""
    kept, candidates = _kept(given, given.areas[0]), _candidates(near)
    finding = Finding("town_unlisted", text, _listed(candidates))
    return replace(kept, findings=(*kept.findings, finding), candidates=candidates)


def _listed(candidates: tuple[Candidate, ...]) -> str:
    return " / ".join(map(str, candidates))


def _kept(given: GivenCode, area: PostalArea) -> CodeVerdict:
    findings = (Finding("postal_code_zeros", given.written, given.code),) if given.padded else ()
    return CodeVerdict(given.code, area, findings)


def replaced(given: GivenCode, area: PostalArea) -> CodeVerdict:
    """The verdict where the address means this area, and the given code does not."""
    if not given.written:
        code = "postal_code_missing"
    elif not given.areas or given.padded:
        code = "postal_code_unknown"
    elif _is_catch_all(given, area):
        code = "postal_code_refined"
    else:
        code = "postal_code_mismatch"
    candidates = _candidates([area, *given.areas]) if code == "postal_code_mismatch" else ()
    return CodeVerdict(area.code, area, (Finding(code, given.written, area.code),), candidates)


def doubt(code: str, given: GivenCode, text: str, areas: list[PostalArea]) -> CodeVerdict:
    """The verdict that changes nothing and gives candidates."""
    candidates = _candidates(areas)
    findings: tuple[Finding, ...] = (Finding(code, text, _listed(candidates)),)
    if given.written and (given.padded or not given.areas):
        findings += (Finding("postal_code_unusable", given.written),)
    return CodeVerdict(given.unrepaired, None, findings, candidates)


def _candidates(areas: list[PostalArea]) -> tuple[Candidate, ...]:
    distinct = list(dict.fromkeys(areas))[:_MOST_CANDIDATES]
    return tuple(
        Candidate(*area[:4], area.note if len(area.note) < 40 else f"{area.note[:39]}…") for area in distinct
    )
