"""The whole national data, there and back."""

from msgspec.msgpack import encode

from pluto.address.postal.areas import AreaKind
from pluto.address.postal.build import build_tables
from pluto.address.postal.files import read_file
from pluto.address.postal.index import AREA, FIELD, PostalIndex, Sequel
from pluto.address.postal.store import load_index
from pluto.findings import Level


def is_simple(index, area):
    """Whether the code and the town mean each other and nothing else."""
    entry = index.entries[area.code]
    return (
        area.kind == AreaKind.TOWN
        and not area.note
        and AREA not in entry
        and entry.split(FIELD)[5] != Sequel.NONE
    )


def test_every_town_passes_with_its_code_and_a_sole_code_is_found_from_its_town(analyzer):
    index = load_index()
    areas = index.all_areas()
    towns = [area for area in areas if area.kind in (AreaKind.TOWN, AreaKind.DIRECT) and not area.note]
    assert len(towns) > 110_000
    wrong, unfound = [], []
    for area in towns:
        text = f"{area.prefecture}{area.city}{area.town}{' ' * area.town[-1:].isdecimal()}9番地"
        got = analyzer.analyze(text, area.code)
        if (got.line1, got.postal_code) != (text, area.code) or got.findings:
            wrong.append(text)
        if is_simple(index, area) and analyzer.analyze(text).postal_code != area.code:
            unfound.append(text)
    assert (wrong, unfound) == ([], [])


def test_the_full_analysis_finds_towns_all_over_the_country(analyzer):
    index = load_index()
    for area in [area for area in index.all_areas() if is_simple(index, area)][::20]:
        code, prefecture, city, town = area[:4]
        got = analyzer.analyze(f"{prefecture} {city} 大字{town} 九番地")
        assert (got.postal_code, got.lot) == (code, "9"), area
        assert max(finding.level for finding in got.findings) == Level.WARNING


def test_both_editions_and_the_bundled_data_give_the_same_index(shared):
    folder = shared / "data/japan-post"
    (wide,), (narrow,) = read_file(folder / "utf_ken_all.zip"), read_file(folder / "ken_all.zip")
    tables = build_tables(wide, [], installed=True)
    assert encode(tables) == encode(build_tables(narrow._replace(date=wide.date), [], installed=True))
    # The bundled data is of another month, so a few rows have really changed.
    ours, bundled = PostalIndex(tables), load_index()
    assert sum(ours.areas(area.code) != bundled.areas(area.code) for area in ours.all_areas()) < 60
