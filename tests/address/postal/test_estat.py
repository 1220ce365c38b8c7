"""e-Stat's list of mergers, with made-up municipalities."""

import csv

import msgspec
import pytest

from pluto.address import AddressOptions, Analyzer, postal_status, update_postal_data
from pluto.address.postal import bundled
from pluto.address.postal.rows import PostalData, PostalRow
from pluto.address.postal.store import uninstall
from pluto.findings import Problem

HEADER = "標準地域コード,都道府県,政令市・郡・支庁・振興局等,市区町村,廃置分合等施行年月日,改正事由".split(
    ","
)
CHANGES = [
    ("2001-01-01", "甲村(01301)が甲町(01301)に町制施行", "01301 山郡 甲村", "01301 山郡 甲町"),
    ("2002-01-01", "甲町(01301)、乙町(01302)が合併し、乙町を新設", "01301 山郡 甲町", "01302 山郡 乙町"),
    ("2003-01-01", "乙町(01302)が旧市(01201)に編入\n山郡(01300)の廃止", "01302 山郡 乙町", "01201  旧市"),
    ("2004-01-01", "旧市(01201)が見本市(01201)に名称変更", "01201  旧市", "01201  見本市"),
    ("2005-02-03", "甲村(01401)が海辺市(01202)に編入", "01401 浜郡 甲村", "01202  海辺市"),
]
ROWS = [
    [code, "架空県", county, name, day, reason]
    for day, reason, *parties in CHANGES
    for code, county, name in (party.split(" ") for party in parties)
]
KANA = (False, "カクウケン", "ミホンシ", "ホンマチ")
TOWNS = [
    PostalRow("9990001", "架空県", "見本市", "本町", *KANA),
    PostalRow("9990002", "架空県", "見本市", "乙町本町", *KANA[:3], "オツチョウホンマチ"),
    PostalRow("9980001", "架空県", "海辺市", "本町"),
]


@pytest.fixture(autouse=True)
def small_country(tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "read_bundled", lambda: PostalData("2026-01", TOWNS, []))
    monkeypatch.setenv("PLUTO_CACHE_DIR", str(tmp_path))


def load(folder, rows, encoding="utf-8"):
    with (folder / "mergers.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)
    return update_postal_data([folder / "mergers.csv"])


def analyze(text):
    return Analyzer(AddressOptions()).analyze(text)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("架空県山郡甲村本町1", "架空県見本市本町1"),
        ("架空県浜郡甲村本町1", "架空県海辺市本町1"),
        ("乙町本町1", "架空県見本市乙町本町1"),
        ("旧市本町1", "架空県見本市本町1"),
    ],
)
def test_chains_are_followed_and_namesakes_told_apart(tmp_path, old, new):
    load(tmp_path, [HEADER, *ROWS])
    assert analyze(old).line1 == new


def test_namesakes_without_their_county_are_only_candidates(tmp_path):
    load(tmp_path, [HEADER, *ROWS])
    got = analyze("架空県甲村本町1")
    assert (got.postal_code, {each.city for each in got.candidates}) == ("", {"見本市", "海辺市"})


def test_the_status_shows_the_list_as_a_spreadsheet_saved_it_until_it_is_removed(tmp_path):
    saved = [[row[0].lstrip("0"), *row[1:4], row[4].replace("-0", "/"), row[5]] for row in ROWS]
    status = load(tmp_path, [["廃置分合等情報"], HEADER, *saved, []], "cp932")
    assert "10 rows, up to 2005-02-03" in status.describe("en")
    assert not status.installed
    assert analyze("架空県浜郡甲村本町1").city == "海辺市"
    uninstall()
    assert "none loaded" in postal_status().describe("en")


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([HEADER[:-1], ROWS[0][:-1]], "merger_column_missing"),
        ([HEADER], "merger_row_unknown"),
        ([HEADER, ROWS[0], ROWS[1][:3]], "merger_row_unknown"),
    ],
)
def test_a_bad_list_is_refused_and_the_earlier_one_stays(tmp_path, rows, code):
    load(tmp_path, [HEADER, *ROWS])
    with pytest.raises(Problem) as problem:
        load(tmp_path, rows)
    assert (problem.value.code, postal_status().merger_rows) == (code, 10)
    assert "mergers.csv" in problem.value.message("ja")


def test_an_update_of_version_1_opens_and_borrows_its_readings(tmp_path):
    stored = ["2020-05-29", [["9990009", "架空県", "見本市", "本町", False]], []]
    (tmp_path / "postal-update-1.msgpack").write_bytes(msgspec.msgpack.encode(stored))
    assert postal_status()[:2] == ("2020-05-29", True)
    assert analyze("1 Honmachi, Mihon-shi, Kaku").postal_code == "999-0009"
    load(tmp_path, [HEADER, *ROWS])
    assert analyze("旧市本町1").postal_code == "999-0009"
