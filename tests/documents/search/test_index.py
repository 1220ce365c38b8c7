"""Search finds what a plain scan of the pages would, and follows the folder."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.documents import SearchIndex
from pluto.documents.search import index as search
from pluto.documents.search.folding import search_fold
from tests.documents.samples import write


def result(folder, *pages, kind="documents", name=None):
    write(folder / "text.txt", "".join(f"{page}\f" for page in pages).encode())
    write(folder / "summary.json", json.dumps({"kind": kind, "name": name or f"{folder.name}.pdf"}).encode())
    return folder


def found(index, query):
    return [(hit.folder.name, hit.page) for hit in index.search(query, 100)]


@pytest.fixture
def index(tmp_path):
    result(tmp_path / "a", "表紙", "", "東京都への御請\n求書 ﾃﾞｰﾀ Ｐｌｕｔｏ", "葛\U000e0100飾区の請求")
    result(tmp_path / "z", "神⼾市⻄区 03−1234 10〜20 don’t", "髙橋 高田 𠮷川 渡邉")
    result(tmp_path / "n", "", "空調の件", "空調", name="稟議書_更新.docx")
    result(tmp_path / "deep" / "b", 'C++ "AND" 100% it\'s 京都')
    return SearchIndex.of_folder(tmp_path)


@pytest.fixture(params=["indexed", "read"])
def _either_way(request, monkeypatch):
    if request.param == "read":
        monkeypatch.setattr(search, "INDEX_BYTES", 0)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("請求", [("a", 3), ("a", 4)]),
        ("京都", [("a", 3), ("b", 1)]),
        ("紙", [("a", 1)]),
        ("データ　pluto", [("a", 3)]),
        ("葛飾", [("a", 4)]),
        ("神戸市西区 03-1234 ０３ー１２ 10～20 don't", [("z", 1)]),
        ("高橋 髙田 吉川 渡邊", [("z", 2)]),
        ("稟議書", [("n", 1)]),
        ("更新 稟議", [("n", 1)]),
        ("稟議 空調", [("n", 2), ("n", 3)]),
        ("稟議 請求", []),
        ("表紙 請求", []),
        ("求請", []),
        ('c++ "and" % \'', [("b", 1)]),
        ("c#", []),
        ("NOT * (", []),
        ("\u200b", []),
    ],
)
def test_queries(index, query, expected):
    assert found(index, query) == expected


def test_a_hit_has_its_name_and_a_snippet(tmp_path):
    result(tmp_path, "あ" * 99 + "見積\n金額（税込）" + "い" * 99)
    [hit] = SearchIndex.of_folder(tmp_path).search("見積金額", 9)
    assert hit == (tmp_path, f"{tmp_path.name}.pdf", 1, f"…{'あ' * 30}見積 金額（税込）{'い' * 26}…")
    assert not list(tmp_path.glob(".*"))


@pytest.mark.usefixtures("_either_way")
def test_the_index_follows_the_folder(index, tmp_path):
    assert found(index, "京都") == [("a", 3), ("b", 1)]
    shutil.rmtree(tmp_path / "deep")
    result(tmp_path / "a", "大阪")
    result(tmp_path / "c", "京都")
    (result(tmp_path / "unfinished", "京都") / "summary.json").unlink()
    result(tmp_path / ".hidden", "京都")
    result(tmp_path / "mail", "京都", kind="mail")
    assert (found(index, "京都"), found(index, "大阪")) == ([("c", 1)], [("a", 1)])


def test_a_search_indexes_a_share_and_reads_the_rest(tmp_path, monkeypatch):
    for name in "abcde":
        result(tmp_path / name, "京都")
    index, indexed, insert = SearchIndex.of_folder(tmp_path), [], SearchIndex._insert
    monkeypatch.setattr(SearchIndex, "_insert", lambda *given: (indexed.append(given[2]), insert(*given)))
    monkeypatch.setattr(search, "INDEX_BYTES", 1)
    for expected in (b"e", b"ed"):
        assert found(index, "京都") == [(name, 1) for name in "abcde"]
        assert b"".join(indexed) == expected
    monkeypatch.setattr(search, "READ_BYTES", len("京都\f".encode()))
    assert [hit.folder.name for hit in index.search("京都", 2)] == ["a", "b"]
    assert b"".join(indexed) == b"edcb"
    monkeypatch.setattr(search, "INDEX_BYTES", 0)
    (tmp_path / "a/text.txt").write_text("")
    result(tmp_path / "e", "大阪府")
    monkeypatch.setattr(search, "READ_BYTES", 99)
    assert (found(index, "京都"), found(index, "大阪")) == ([(name, 1) for name in "bcd"], [("e", 1)])


def test_a_folder_without_results_is_left_alone(tmp_path):
    assert found(SearchIndex.of_folder(tmp_path), "表紙") == []
    assert not list(tmp_path.iterdir())


def test_a_ruined_index_is_built_again(index):
    index.file.write_bytes(b"ruined" * 999)
    assert found(index, "表紙") == [("a", 1)]


@pytest.mark.parametrize("in_home", [False, True])
def test_the_index_of_version_0_1_0_is_replaced(tmp_path, in_home):
    folder = result(tmp_path / "tenants/acme/out/1", "髙橋", name="稟議書.pdf").parent
    old = tmp_path / "state/search/acme.search-2.sqlite" if in_home else folder / ".pluto-search-2.sqlite"
    text, summary = (os.lstat(folder / "1" / name) for name in ("text.txt", "summary.json"))
    stamp = f"{text.st_size} {text.st_mtime_ns} {summary.st_ino} {summary.st_mtime_ns}"
    with closing(sqlite3.connect(write(old, b""))) as database:
        database.executescript(f"""
            CREATE TABLE result (id INTEGER PRIMARY KEY, folder BLOB UNIQUE, stamp TEXT, name TEXT);
            CREATE VIRTUAL TABLE page USING fts5(characters, columnsize=0, tokenize="ascii");
            INSERT INTO result VALUES (1, x'31', '{stamp}', '稟議書.pdf');
            INSERT INTO page (rowid, characters) VALUES (1 << 20, '髙 橋');""")
    index = SearchIndex.of_tenant(tmp_path, "acme") if in_home else SearchIndex.of_folder(folder)
    assert found(index, "高橋") == found(index, "稟議") == [("1", 1)]
    assert (old.exists(), index.file.exists()) == (False, True)


def test_an_index_that_was_folded_by_other_rules_is_made_anew(index):
    index.refresh()
    with closing(sqlite3.connect(index.file)) as database:
        database.executescript("DELETE FROM page; PRAGMA user_version = 7")
    assert found(index, "表紙") == [("a", 1)]


def test_a_user_who_cannot_write_the_index_still_finds_all(index, tmp_path, monkeypatch):
    index.refresh()
    before = index.file.read_bytes()
    result(tmp_path / "c", "表紙")
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert found(index, "表紙") == [("c", 1), ("a", 1)]
    assert index.file.read_bytes() == before


def test_tenants_are_apart_and_a_delivery_is_indexed_at_once(tmp_path, monkeypatch):
    ours = result(tmp_path / "tenants/acme/out/1", "議事録")
    (ours.parent / "link").symlink_to(result(tmp_path / "tenants/other/out/2", "議事録"))
    index = SearchIndex.of_tenant(tmp_path, "acme")
    index.add(ours)
    monkeypatch.setattr(SearchIndex, "_insert", lambda *_: pytest.fail("indexed twice"))
    assert found(index, "議事") == [("1", 1)]


ALPHABET = "請求書ｶカﾞaAß1１ \n\"'*-^:(\\\0\u3099𠮷"


@given(st.lists(st.text(ALPHABET, max_size=12), min_size=1, max_size=4), st.text(ALPHABET, max_size=3))
def test_it_agrees_with_a_scan(tmp_path_factory, pages, query):
    index = SearchIndex.of_folder(result(tmp_path_factory.getbasetemp() / "scan", *pages, name="x"))
    words = [word for word in map(search_fold, query.split()) if word]
    expected = [
        n for n, page in enumerate(pages, 1) if words and all(word in search_fold(page) for word in words)
    ]
    assert [hit.page for hit in index.search(query, 9)] == expected
