"""Compiles postal data into the tables of an index."""

import re
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from operator import itemgetter

import msgspec

from pluto.address.folding import is_number, place_key
from pluto.address.postal.areas import (
    AreaKind,
    PostalArea,
    business_area,
    is_shared_box_code,
    town_areas,
    without_county,
)
from pluto.address.postal.estat import successors
from pluto.address.postal.index import AREA, ENTRY, FIELD, City, FormerCity, IndexTables, Sequel, hashed, pack
from pluto.address.postal.rows import MergerRow, PostalData, PostalRow

_NUMBER = re.compile("[\U000f0000-\U000ffffd]")
_AFTER_NUMBER = f"(?<={_NUMBER.pattern})"
_COUNTED = re.compile(f"{_AFTER_NUMBER}[条番丁町]")
_GRID = re.compile(f"{_AFTER_NUMBER}条(?=[東西南北]$)")  # 北3西 for 北3条西
_HYPHENATED = re.compile(f"(?<=..){_AFTER_NUMBER}(?:条|番[町丁])$")  # 東光1-2-3 for 東光1条2丁目3
_NOT_NAME = re.compile(r"[(（].*|(?:第|ダイ)?\d+(?:地割|チワリ).*|(?<=[町村])一円$|(?:の次に|ノツギニ).*")
_WARD = re.compile("(.+市)(.+区)")
_own_fields = itemgetter(0, 3, 4, 5)  # of an area, without those that its city has


def build_tables(data: PostalData, mergers: list[MergerRow], *, installed: bool) -> IndexTables:
    """The tables of this data, whatever the order of its rows."""
    rows: dict[tuple[str, str], list[PostalRow]] = {}
    for row in data.towns:
        rows.setdefault((row.prefecture, row.city), []).append(row)
    businesses = _respelt(data.businesses, rows)
    for area in businesses:
        rows.setdefault((area.prefecture, area.city), [])
    cities: list[City] = []
    city_names: dict[str, list[int]] = {}
    town_entries: list[int] = []
    codes = _CodeEntries(businesses)
    for number, ((prefecture, city), own) in enumerate(sorted(rows.items())):
        areas = sorted(town_areas(own))
        keys = {area.town: place_key(area.town) for area in areas}
        towns = _by_key(areas, keys)
        names = city, place_key(city), place_key(city[-2:]), max((row.city_kana for row in own), default="")
        irregular = _irregular(towns, city)
        keyed = max(map(len, towns), default=0), _stems(towns), _lines(irregular)
        cities.append(City(prefecture, *names, False, *keyed, _pack_towns(towns), _pack_readings(own, keys)))
        for name in _names(city):
            city_names.setdefault(place_key(name), []).append(number)
        town_entries += (hashed(key, number) for key in towns)
        codes.add_city(areas, keys, towns, irregular)
    for each in cities:
        # Hundreds of towns are called like some 町 or 村.
        each.stands_alone = len(city_names[each.key]) == 1 and bool(re.search("[市区郡]", each.name))
    listed, name_lengths = _listed(cities)
    entries = codes.packed()
    numbers = [int(code.replace("-", "")) for code in entries]
    return IndexTables(
        date=data.date,
        installed=installed,
        town_rows=len(data.towns),
        business_rows=len(data.businesses),
        merger_rows=len(mergers),
        last_merger=max((row.date for row in mergers), default=""),
        prefectures={place_key(prefecture): prefecture for prefecture, _ in sorted(rows)},
        prefecture_kana={row.prefecture: row.prefecture_kana for row in data.towns if row.prefecture_kana},
        cities=cities,
        city_names=city_names,
        listed=listed,
        name_lengths=name_lengths,
        codes=_array("I", numbers),
        thousands=_array("I", (bisect_left(numbers, least) for least in range(0, 10**7 + 1, 1000))),
        entry_starts=_array("I", accumulate(map(len, entries.values()), initial=0)),
        entries=memoryview(b"".join(entries.values())),
        towns=_array("Q", sorted(town_entries)),
        former=memoryview(msgspec.msgpack.encode(_former_cities(mergers, cities, city_names))),
    )


class _CodeEntries:
    """Gathers each code's entry, which `PostalIndex.entry` describes."""

    def __init__(self, businesses: list[PostalArea]) -> None:
        self._businesses = businesses
        self._business_codes = Counter(area.code for area in businesses)
        self._areas: dict[str, list[str]] = defaultdict(list)
        self._plain_towns: set[tuple[str, ...]] = set()

    def add_city(
        self,
        areas: list[PostalArea],
        keys: dict[str, str],
        towns: dict[str, list[PostalArea]],
        irregular: set[str],
    ) -> None:
        closed = _closed_names(towns)
        for area in areas:
            key, sequel = keys[area.town], Sequel.NONE
            divided = not _is_sole(area, towns[key])
            plain = area.kind == AreaKind.TOWN and not (divided and (key in irregular or not area.note))
            if plain and key in closed and area.code not in self._business_codes:
                # In Kyoto a town's name may be that of a street, with the real town after it.
                sequel = Sequel.LOT if key in irregular or area.city.startswith("京都市") else Sequel.AZA
            self._areas[area.code].append(FIELD.join((*area[1:], sequel, "1" * divided, closed.get(key, ""))))
            if key in closed and key not in irregular:
                self._plain_towns.add(area[1:4])

    def packed(self) -> dict[str, bytes]:
        """The entries by their code, in order, once every city has been added."""
        for area in self._businesses:
            place = area.prefecture, area.city, area.town.removeprefix("大字")
            alone = self._business_codes[area.code] == 1 and area.code not in self._areas
            needs_box = area.kind == AreaKind.PO_BOX and is_shared_box_code(area.code)
            sequel = Sequel.LOT if alone and place in self._plain_towns and not needs_box else Sequel.NONE
            self._areas[area.code].append(FIELD.join((*area[1:], sequel, "", "")))
        return {code: AREA.join(self._areas[code]).encode("utf-16-le") for code in sorted(self._areas)}


def _listed(cities: list[City]) -> tuple[dict[str, int], dict[str, bytes]]:
    listed: dict[str, int] = {}
    lengths: dict[str, set[int]] = defaultdict(set)
    for number, city in enumerate(cities):
        for name, known in ((city.prefecture + city.name, 5), (city.name, 2))[: 1 + city.stands_alone]:
            listed[name] = number
            lengths[name[:known]].add(len(name))
    return listed, {start: bytes(sorted(own)) for start, own in lengths.items()}


def _array(kind: str, numbers: Iterable[int]) -> memoryview:
    return memoryview(array(kind, numbers).tobytes())


def _former_cities(
    mergers: list[MergerRow], cities: list[City], names: dict[str, list[int]]
) -> dict[str, list[FormerCity]]:
    """The municipalities of e-Stat's list whose names no longer lead to the cities that hold their land."""

    def key(row: MergerRow) -> str:
        return place_key(row.county + row.name if row.county.endswith("市") else row.name)

    def today(row: MergerRow) -> set[int]:
        found = names.get(place_key(row.county + row.name)) or names.get(key(row), [])
        return {number for number in found if cities[number].prefecture == row.prefecture}

    former: dict[str, list[FormerCity]] = defaultdict(list)
    for row, last in successors(mergers):
        heirs = {number for each in last for number in today(each)}
        county = place_key(row.county) if row.county.endswith("郡") else ""
        city = FormerCity(row.prefecture, county, sorted(heirs))
        if heirs and heirs != today(row) and city not in former[key(row)]:
            former[key(row)].append(city)
    return former


def _respelt(businesses: list[PostalRow], cities: Iterable[tuple[str, str]]) -> list[PostalArea]:
    """The businesses' areas, with cities spelt as in KEN_ALL: JIGYOSYO has 須惠町 for 須恵町."""
    key = cache(place_key)
    spelling = {(prefecture, key(city)): city for prefecture, city in cities}
    rows = (row._replace(city=spelling.get((row.prefecture, key(row.city)), row.city)) for row in businesses)
    return sorted(set(map(business_area, rows)))


def _names(city: str) -> list[str]:
    """The ways to name a city: in full, without the county, and for a ward either half alone."""
    ward = _WARD.fullmatch(city)
    return list(dict.fromkeys((city, without_county(city), *(ward.groups() if ward else ()))))


def _by_key(areas: list[PostalArea], keys: dict[str, str]) -> dict[str, list[PostalArea]]:
    towns: dict[str, list[PostalArea]] = {}
    for area in sorted(areas, key=lambda area: area.kind == AreaKind.FLOOR):
        towns.setdefault(keys[area.town], []).append(area)
    for key in [key for key in towns if _COUNTED.search(key)]:
        for short in _other_forms(key):
            towns.setdefault(short, towns[key])
    return towns


def _other_forms(key: str) -> Iterator[str]:
    """The other ways in which people write a name that counts 条, 番町 or 丁目."""
    yield _GRID.sub("", key)
    yield _HYPHENATED.sub("-", key)
    for one, other in (("番町", "番丁"), ("番丁", "番町"), ("丁目", "町目"), ("町目", "丁目")):
        yield key.replace(one, other)


def _pack_towns(towns: dict[str, list[PostalArea]]) -> memoryview:
    return pack({key: AREA.join(map(FIELD.join, map(_own_fields, areas))) for key, areas in towns.items()})


def _stems(towns: dict[str, list[PostalArea]]) -> str:
    numbered = filter(_NUMBER.search, towns)
    return _lines(key[: number.start()] for key in numbered for number in _NUMBER.finditer(key))


def _irregular(towns: dict[str, list[PostalArea]], city: str) -> set[str]:
    return {
        key
        for key, areas in towns.items()
        if (key and (key[-1] == "-" or is_number(key[-1]) or areas[0].town[-1] in "大小字"))
        or areas[0].town == without_county(city)
        or (len(areas) > 1 and len({area.town for area in areas}) > 1)
    }


def _lines(keys: Iterable[str]) -> str:
    return ENTRY + "".join(key + ENTRY for key in sorted(set(keys)))


def _pack_readings(rows: list[PostalRow], keys: dict[str, str]) -> memoryview:
    """The readings of the towns that have these keys. A row may name several: 穴明、鏡谷."""
    readings: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        names, kana = row.town, row.town_kana
        if names not in keys or names.endswith("一円") or not kana.isalpha():
            names, kana = _NOT_NAME.sub("", names), _NOT_NAME.sub("", kana)
        for name, reading in zip(names.split("、"), kana.split("、"), strict=False):
            if reading and keys.get(name) and not name[-1].isdecimal():
                readings[keys[name]].add(reading)
    return pack({key: AREA.join(sorted(kana)) for key, kana in sorted(readings.items())})


def _closed_names(towns: dict[str, list[PostalArea]]) -> dict[str, str]:
    """The keys that a lot makes no other town (東光, 東光1条) → the characters with which longer keys go on."""
    closed = {key: "" for key in towns if key and not is_number(key[-1])}
    for key in sorted(towns):
        for end in range(1, len(key)):
            if (shorter := key[:end]) not in closed:
                continue
            if _may_begin_lot(key[end:]):
                del closed[shorter]
            elif key[end] not in closed[shorter]:
                closed[shorter] += key[end]
    return closed


def _may_begin_lot(key: str) -> bool:
    return is_number(key[0]) and (len(key) == 1 or key[1] in "丁番号条線区地街-ノ東西南北")


def _is_sole(area: PostalArea, town: list[PostalArea]) -> bool:
    """Whether the area is the whole of its town, but for high-rises."""
    return area is town[0] and (len(town) == 1 or town[1].kind == AreaKind.FLOOR)
