"""Compiles postal data into the tables of an index."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable

from pluto.address.folding import is_number, place_key
from pluto.address.postal.areas import AreaKind, PostalArea, business_area, town_areas, without_county
from pluto.address.postal.index import AREA, ENTRY, FIELD, IndexTables, name_entry
from pluto.address.postal.rows import PostalData, PostalRow

_GRID = re.compile("(?<=[\U000f0000-\U000ffffd])条(?=[東西南北]$)")  # 北3条西, which people shorten to 北3西
_WARD = re.compile("(.+市)(.+区)")


def build_tables(data: PostalData, *, installed: bool) -> IndexTables:
    """The tables of this data, whatever the order of its rows."""
    rows: dict[tuple[str, str], list[PostalRow]] = {}
    for row in data.towns:
        rows.setdefault((row.prefecture, row.city), []).append(row)
    businesses = _respelt(data.businesses, rows)
    for area in businesses:
        rows.setdefault((area.prefecture, area.city), [])
    tables = IndexTables(
        data.date, installed, len(data.towns), len(data.businesses), {}, [], {}, {}, {}, {}, b""
    )
    codes: dict[str, list[PostalArea]] = defaultdict(list)
    self_contained: set[PostalArea] = set()
    for number, (prefecture, city) in enumerate(sorted(rows)):
        areas = sorted(town_areas(rows[prefecture, city]))
        towns = _by_key(areas)
        tables.prefectures[place_key(prefecture)] = prefecture
        tables.cities.append((prefecture, city, _pack(towns)))
        for name in _names(city):
            tables.city_names.setdefault(place_key(name), []).append(number)
        for area in areas:
            codes[area.code].append(area)
        self_contained.update(_self_contained(towns))
    for area in businesses:
        codes[area.code].append(area)
    for code, areas in sorted(codes.items()):
        if len(areas) == 1 and areas[0] in self_contained:
            tables.simple[code] = FIELD.join(areas[0][1:4])
        else:
            tables.others[code] = AREA.join(FIELD.join(area[1:]) for area in areas)
            tables.sharing |= {area.name: FIELD.join(area[:4]) for area in areas if area in self_contained}
    names = (name_entry(place.replace(FIELD, ""), code) for code, place in tables.simple.items())
    tables.names = array("Q", sorted(names)).tobytes()
    return tables


def _respelt(businesses: list[PostalRow], cities: Iterable[tuple[str, str]]) -> list[PostalArea]:
    """The businesses' areas, with cities spelt as in KEN_ALL: JIGYOSYO has 須惠町 for 須恵町."""
    spelling = {(prefecture, place_key(city)): city for prefecture, city in cities}
    rows = (
        row._replace(city=spelling.get((row.prefecture, place_key(row.city)), row.city)) for row in businesses
    )
    return sorted(set(map(business_area, rows)))


def _names(city: str) -> list[str]:
    """The ways to name a city: in full, without the county, and for a ward either half alone."""
    ward = _WARD.fullmatch(city)
    return list(dict.fromkeys((city, without_county(city), *(ward.groups() if ward else ()))))


def _by_key(areas: list[PostalArea]) -> dict[str, list[PostalArea]]:
    towns: dict[str, list[PostalArea]] = {}
    for area in areas:
        towns.setdefault(place_key(area.town), []).append(area)
    for key in [key for key in towns if "条" in key]:
        towns.setdefault(_GRID.sub("", key), towns[key])
        if len(key) > 2 and key[-1] == "条" and is_number(key[-2]) and key[:-2] not in towns:
            towns.setdefault(f"{key[:-1]}-", towns[key])  # 東光1-2-3 for 東光1条2丁目3
    return towns


def _pack(towns: dict[str, list[PostalArea]]) -> bytes:
    def pack(areas: list[PostalArea]) -> str:
        return AREA.join(FIELD.join((area.code, *area[3:])) for area in areas)

    return ENTRY.join(f"{key}{ENTRY}{pack(areas)}" for key, areas in towns.items()).encode("utf-16-le")


def _self_contained(towns: dict[str, list[PostalArea]]) -> Iterable[PostalArea]:
    """The towns that have no other code, and whose name with a number is no other town (東光, 東光1条)."""
    stems = {key[:end] for key in towns for end in range(1, len(key)) if _may_begin_lot(key[end:])}
    for key, (area, *more) in towns.items():
        if (
            not more
            and area.kind == AreaKind.TOWN
            and not area.note
            and key not in stems
            and not is_number(key[-1])
        ):
            yield area


def _may_begin_lot(key: str) -> bool:
    return is_number(key[0]) and (len(key) == 1 or key[1] in "丁番号条線区-ノ東西南北")
