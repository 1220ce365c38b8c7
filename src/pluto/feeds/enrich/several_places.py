"""Tells apart the workplaces of a posting that has several: in repeated fields, or listed in one."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from pluto.feeds.enrich.cities import (
    GAP,
    PREFECTURE,
    SHORT_PREFECTURE,
    WITH_WARDS,
    analyzer,
    city_at,
    prefecture_called,
)
from pluto.feeds.enrich.workplace import ADDRESS_CHARACTERS, Workplace, read_workplace

MOST_PAIRED = 50  # fields that do not line up are tried against each other, which takes the square of this
SEPARATOR = r"[\n、,，/／;；|｜・･&＆。①-⑳]|または|又は|および|及び|もしくは|\bor\b"
LISTING = (
    r"\s、,，/／;；|｜・･&＆。①-⑳(（)）\[\]【】:：■●◆★◎○※とやかはび"  # what may stand before another place
)

_LISTING, _ENDS_A_PREFECTURE = re.compile(f"[{LISTING}]"), re.compile("[都道府県]")
_SEPARATOR, _GAP = re.compile(SEPARATOR), re.compile(GAP)
_CANDIDATE = re.compile(rf"(?:^|(?<=[{LISTING}])|(?={PREFECTURE.pattern}))[一-龥ぁ-んァ-ヶ]")
_STANDS_ALONE = re.compile(rf"$|[{LISTING}]|内|全域|全体|各|の各|近郊|エリア|23区|２３区|ほか|他|など")
_IN_A_NAME = re.compile(r"立|営|民|役[所場]|場|駅|長")  # 横浜市立大学
_NOT_WORKED_AT = re.compile(
    r"(?:面[接談]|登録|選考|説明会|応募|送付|問い?合|出張|転勤|変更の?範囲|将来|アクセス|研修)[^\n。、]{0,12}$"
    r"|[(（※](?:本社|本部|本店|派遣元)[^\n。、(（]{0,6}$"
)
_ON_THE_WAY = re.compile(r"[^\s、,，/／。(（)）]{0,8}?(?:から|より|に隣接|に近|寄り|との?県?境|方面|在住|へ)")
_TRAILING = re.compile(rf"(?:\s|{SEPARATOR})+$")


def may_list(text: str) -> bool:
    """Whether another place can start after the first. False for most texts that name one."""
    return bool(_LISTING.search(text) or (_ENDS_A_PREFECTURE.search(text, 4) and PREFECTURE.search(text, 2)))


def read_workplaces(
    prefectures: Sequence[str],
    cities: Sequence[str],
    streets: Sequence[str],
    wholes: Sequence[str],
    codes: Sequence[str],
) -> tuple[list[Workplace], str]:
    """Each place, and their addresses as written, one on a line. Each argument has a repeated field's values."""
    given = [read_workplace(*fields) for fields in _lined_up(prefectures, cities, streets, wholes, codes)]
    given = [one for one in dict.fromkeys(given) if one.text] or given[:1]
    places = [part for one in given for part in _listed_in(one)]
    lines = [one.text for one in given if one.text]
    known = {place[:2] for place in places}
    for whole in dict.fromkeys(filter(None, wholes)):
        if not any(
            whole in line for line in lines[:MOST_PAIRED]
        ):  # it may name more than the separate fields do
            for one in _listed_in(read_workplace("", "", "", whole, "")):
                if one.prefecture and not _is_among(one, known):
                    known.add(one[:2])
                    places.append(one)
                    lines.append(one.text or "")
    return list(dict.fromkeys(places)), "\n".join(lines)


def _is_among(place: Workplace, known: set[tuple[str | None, str | None]]) -> bool:
    """大阪市 and 大阪市北区 are taken for one place."""
    own = place.city or ""
    return place[:2] in known or any(
        prefecture == place.prefecture and (not own or (city and (city in own or own in city)))
        for prefecture, city in known
    )


def _lined_up(*fields: Sequence[str]) -> list[tuple[str, str, str, str, str]]:
    """The five fields of each place."""
    prefectures, cities, streets, wholes, codes = (list(values) if any(values) else [] for values in fields)
    if len(prefectures) == 1 and all(map(prefecture_called, parts := _parts(prefectures[0]))):
        prefectures = parts or prefectures
    if len(cities) == 1 and len(parts := _parts(cities[0])) > 1 and len(prefectures) > 1:
        cities = parts
    if len(streets) == 1 < len(cities) and len(parts := _parts(streets[0])) == len(cities):
        streets = parts
    areas = _areas(prefectures, cities)
    rows = _with_streets(areas, streets) if streets else [(*area, "") for area in areas]
    if len(wholes) != len(rows) and (len(rows) > 1 or any(rows[0][1:])):
        wholes = []
    elif len(wholes) > len(rows):  # one prefecture, or none, for all of them
        rows *= len(wholes)
    if len(codes) != len(rows):
        codes = []
    return [
        (row[0], row[1], row[2], whole or "", code or "")
        for row, whole, code in zip_longest(rows, wholes, codes)
    ]


def _parts(text: str) -> list[str]:
    return [part for piece in _SEPARATOR.split(text) for part in piece.split()]


def _areas(prefectures: list[str], cities: list[str]) -> list[tuple[str, str]]:
    """Each city with the prefecture that it lies in, and then the prefectures that have no city."""
    if len(prefectures) <= 1 or not cities:
        return [(one, city) for one in prefectures or [""] for city in cities or [""]]
    areas = []
    for index, city in enumerate(cities):
        own = prefectures[min(index, len(prefectures) - 1)]
        choices = [own, *list(dict.fromkeys(prefectures))[:MOST_PAIRED]] if city else []
        areas.append((next((one for one in choices if city_at(city, 0, prefecture_called(one))), own), city))
    paired = {prefecture for prefecture, _ in areas}
    return areas + [(one, "") for one in dict.fromkeys(prefectures) if one and one not in paired]


def _with_streets(areas: list[tuple[str, str]], streets: list[str]) -> list[tuple[str, str, str]]:
    if len(streets) == len(areas):
        return [(*area, street) for area, street in zip(areas, streets, strict=True)]
    rows: list[tuple[str, str, str]] = []
    choices = areas[: MOST_PAIRED if len(streets) <= MOST_PAIRED else 1]
    for street in filter(None, streets):
        home = (
            ("", "")
            if PREFECTURE.match(street)
            else next((one for one in choices if _has_town(one, street)), None)
        )
        if not home and rows and len(areas) == 1:  # a second line of the address: the building
            rows[-1] = (*rows[-1][:2], f"{rows[-1][2]}\n{street}")
        else:
            rows.append((*(home or (areas[0] if len(areas) == 1 else ("", ""))), street))
    used = {row[:2] for row in rows}
    unused = [area for area in areas if area not in used and any(area)]
    rows += [(*area, "") for area in unused if not any(row[2].startswith("".join(area)) for row in rows)]
    order = {area: index for index, area in enumerate(areas)}
    return sorted(rows, key=lambda row: order.get(row[:2], len(areas)))


def _has_town(area: tuple[str, str], street: str) -> bool:
    text = read_workplace(*area, street, "", "").text or ""
    return bool(analyzer().analyze(text[:ADDRESS_CHARACTERS]).town)


def _listed_in(place: Workplace) -> list[Workplace]:
    """The places that one text lists: 大阪府吹田市江坂町1-2-3、東京都大田区蒲田5-1-1."""
    text = place.text or ""
    named = list(_named_places(text)) if may_list(text) else []
    if not named or (len(named) == 1 and place.prefecture == named[0][1]):
        return [place]
    cuts = [0, *(_cut(text, earlier[0], later[0]) for earlier, later in pairwise(named)), len(text)]
    return [
        Workplace(
            prefecture, city, None if start else place.postal_code, _TRAILING.sub("", text[start:end]).strip()
        )
        for (_, prefecture, city), (start, end) in zip(named, pairwise(cuts), strict=True)
    ]


def _cut(text: str, earlier: int, later: int) -> int:
    """Where the later place's text starts: with its label, as in 、大阪支店：大阪府…"""
    separators = [found.end() for found in _SEPARATOR.finditer(text, max(earlier, later - 20), later)]
    return separators[-1] if separators else later


def _named_places(text: str) -> Iterator[tuple[int, str, str | None]]:
    """The start, prefecture and city of each place that is worked at."""
    at, last = 0, None
    while found := _CANDIDATE.search(text, at):
        start, at = found.span()
        if not (place := _place_at(text, start, last)):
            continue
        prefecture, city, at = place
        is_aside = _NOT_WORKED_AT.search(text, max(0, start - 20), start) or _ON_THE_WAY.match(text, at)
        is_building = last == (prefecture, city) and not _SEPARATOR.search(text, max(0, start - 20), start)
        if not is_building and not (is_aside and (last or PREFECTURE.search(text, at))):
            last = (prefecture, city)
            yield start, prefecture, city


def _place_at(
    text: str, start: int, last: tuple[str, str | None] | None
) -> tuple[str, str | None, int] | None:
    """The prefecture, city and end of a place that starts here, after the place `last`."""
    if written := PREFECTURE.match(text, start):
        after = _skip_gap(text, written.end())
        city = _city(text, after + (text[after : after + 1] in ("(", "（")), written[0])
        return city or (
            (written[0], None, written.end()) if _STANDS_ALONE.match(text, written.end()) else None
        )
    if last and (ward := _ward(text, start, *last)):  # 大阪市北区、中央区
        return ward
    if city := (last and _city(text, start, last[0])) or _city(text, start, None):
        return city
    short = SHORT_PREFECTURE.match(text, start)
    if short and (prefecture := prefecture_called(short[0])):
        if city := _city(text, _skip_gap(text, short.end()), prefecture):
            return city
        if not (last and last[1]) and _STANDS_ALONE.match(text, short.end()):  # 東京・大阪
            return prefecture, None, short.end()
    return None


def _city(text: str, start: int, prefecture: str | None) -> tuple[str, str, int] | None:
    city = city_at(text, start, prefecture)
    if not city or (not prefecture and _IN_A_NAME.match(text, city[2])):
        return None
    return _ward(text, _skip_gap(text, city[2]), *city[:2]) or city if city[1] in WITH_WARDS else city


def _ward(text: str, start: int, prefecture: str, city: str | None) -> tuple[str, str, int] | None:
    """A ward, named alone, of the same city."""
    parent = (city or "").partition("市")[0] + "市"
    found = city_at(parent + text[start : start + 6], 0, prefecture) if parent in WITH_WARDS else None
    return (*found[:2], start + found[2] - len(parent)) if found and found[1] != parent else None


def _skip_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    assert gap
    return gap.end()
