"""The whole national data, there and back."""

from collections import defaultdict
from operator import itemgetter

import pytest
from msgspec.msgpack import encode

from pluto.address.postal.areas import AreaKind, town_areas
from pluto.address.postal.build import build_tables
from pluto.address.postal.files import read_file
from pluto.address.postal.index import Sequel
from pluto.address.postal.store import load_index
from pluto.findings import Level


@pytest.fixture(scope="module")
def towns():
    """Each area that has no note, and whether its code and its town mean each other and nothing else."""
    index, found = load_index(), []
    for area in index.all_areas():
        if area.kind in (AreaKind.TOWN, AreaKind.DIRECT) and not area.note:
            (*_, sequel, _, _), *more = index.entry(area.code)
            found.append((area, sequel != Sequel.NONE and not more))
    return found


def test_every_town_passes_with_its_code_and_a_sole_code_is_found_from_its_town(analyzer, towns):
    assert sum(simple for _, simple in towns) > 110_000
    wrong, unfound = [], []
    for area, simple in towns:
        text = f"{area.name}{' ' * area.town[-1:].isdecimal()}9番地"
        got = analyzer.analyze(text, area.code)
        if (got.line1, got.postal_code) != (text, area.code) or got.findings:
            wrong.append(text)
        if simple and analyzer.analyze(text).postal_code != area.code:
            unfound.append(text)
    assert (wrong, unfound) == ([], [])


def test_the_full_analysis_finds_towns_all_over_the_country(analyzer, towns):
    for area in [area for area, simple in towns if simple][::20]:
        code, prefecture, city, town = area[:4]
        got = analyzer.analyze(f"{prefecture} {city} 大字{town} 九番地")
        assert (got.postal_code, got.lot) == (code, "9"), area
        assert max(finding.level for finding in got.findings) == Level.WARNING


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def test_both_editions_and_the_bundled_data_give_the_same_index(shared):
    folder = shared / "data/japan-post"
    (wide,), (narrow,) = read_file(folder / "utf_ken_all.zip"), read_file(folder / "ken_all.zip")
    editions = [grouped(data.towns, itemgetter(1, 2)) for data in (wide, narrow)]
    assert editions[0].keys() == editions[1].keys()
    # A city with the very same rows in both can only be built alike.
    differing = [city for city in editions[0] if editions[0][city] != editions[1][city]]
    assert differing
    parts = (wide._replace(towns=[row for city in differing for row in rows[city]]) for rows in editions)
    one, other = (encode(build_tables(part, [], installed=True)) for part in parts)
    assert one == other
    # The bundled data is of another month, so a few rows have really changed.
    ours = grouped((area for rows in editions[0].values() for area in town_areas(rows)), itemgetter(0))
    index = load_index()
    assert sum(len(areas) for code, areas in ours.items() if sorted(areas) != index.areas(code)) < 60
