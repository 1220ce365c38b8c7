"""JSON documents, schema.org's shapes, RSS, workbooks, declared encodings and `--column`."""

import json
from datetime import date, datetime

import pytest
import xlsxwriter

from pluto.findings import UsageError
from tests.feeds.samples import (
    json_array,
    judged,
    posting,
    postings,
    read,
    rss,
    schema_org,
    table,
    workbook,
    xml,
)

TWO = [schema_org("1"), schema_org("2")]
SITE = {
    "@type": "WebSite",
    "name": "採用",
    "url": "https://example.com/",
    "identifier": "site",
    "description": "…",
}
EMPLOYER = {"@type": "Organization", "@id": "#us", "name": "架空商事株式会社"}
DOCUMENTS = {
    "array": TWO,
    "graph": {"@context": {"@vocab": "https://schema.org/"}, "@graph": [SITE, *TWO]},
    "graphs": [{"@graph": [TWO[0], SITE]}, SITE, {"@graph": TWO[1:]}],
    "linked": {"@graph": [*(one | {"hiringOrganization": {"@id": "#us"}} for one in TWO), EMPLOYER]},
    "item list": {
        "@type": "ItemList",
        "itemListElement": [{"@type": "ListItem", "item": one} for one in TWO],
    },
    "answer": {
        "title": "求人",
        "links": [{"rel": "next", "url": "x"}],
        "response": {"count": 2, "hits": TWO},
    },
    "types misspelt": {"@graph": [TWO[0] | {"@type": "jobposting"}, SITE, TWO[1] | {"@type": "Job"}]},
    "each wrapped": [{"job": one} for one in TWO],
}


def live(board, feed):
    return [judged(values) for values in read(board.file(feed))]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("document", DOCUMENTS.values(), ids=DOCUMENTS)
def test_postings_are_found_wherever_a_document_has_them(board, document, indent):
    expected = live(board, "\n".join(map(json.dumps, TWO)))
    assert [(one.reference, one.company, codes) for one, codes in expected] == [
        (n, "架空商事株式会社", []) for n in "12"
    ]
    assert live(board, json.dumps(document, indent=indent)) == expected


def test_each_line_may_be_a_page_s_graph(board):
    pages = [{"@graph": [SITE, *TWO]}, {"@graph": [SITE]}, {"@graph": [schema_org("3")]}]
    assert board.send("\n".join(map(json.dumps, pages))).rows == 3
    assert list(board.live()) == ["1", "2", "3"]


def test_a_malformed_item_of_an_array_is_rejected_alone(board):
    board.send(json_array([posting(1), '{"referencenumber": "2", "title": "a\nb",}', posting(3)]))
    assert board.findings("row", "reference", "code") == [("2", "2", "posting_malformed")]
    assert list(board.live()) == ["1", "3"]


HOURLY = {"unitText": "HOUR"}
SHAPES = [
    {"baseSalary": {"currency": "JPY", "value": 1400, **HOURLY}},
    {"baseSalary": {"value": "1,400", **HOURLY}},
    {"baseSalary": {"minValue": 1400, "maxValue": 1400.0, **HOURLY}},
    {"baseSalary": {"value": {"value": "1400", "unitCode": "HUR"}}},
    {"baseSalary": {"value": "時給1,400円"}},
    {"baseSalary": "時給1,400円"},
    {"baseSalary": [{"value": {"value": 1400, **HOURLY}}, {"value": {"value": 250000, "unitText": "MONTH"}}]},
    {"hiringOrganization": "架空商事株式会社"},
    {"hiringOrganization": {"legalName": "架空商事株式会社"}},
    {"title": {"@value": "検品スタッフ", "@language": "ja"}},
    {"title": None, "name": "検品スタッフ"},
    {"title": None, "schema:title": "検品スタッフ", "@type": ["schema:JobPosting"]},
    {"identifier": [{"value": "S1"}, {"value": "other"}]},
    {"identifier": None, "@id": "S1"},
    {"url": None, "mainEntityOfPage": {"@id": "https://jobs.example.com/1"}},
    {"jobLocation": "東京都大田区蒲田5-1-1"},
    {"jobLocation": {"name": "東京都大田区蒲田5-1-1"}},
    {"jobLocation": [{"name": "本社", "address": "東京都大田区蒲田5-1-1"}]},
]


@pytest.mark.parametrize("changed", SHAPES)
def test_schema_org_s_shapes_give_one_posting(board, changed):
    [(usual, _)], [(one, codes)] = (live(board, json.dumps(schema_org(**shape))) for shape in ({}, changed))
    assert (one._replace(pay_text=None), codes) == (usual._replace(pay_text=None), [])
    assert (one.pay_unit, one.pay_min, one.pay_max) == ("hour", 1400, 1400)


JOB = "<title>検品</title><j:company>架空商事</j:company>"
JOB += "<j:location>東京都港区</j:location><j:salary>時給1,400円</j:salary>"
URL, NS = "https://example.com/1", 'xmlns:j="https://example.com/ns"'
NEWS = {
    "R1": f'<rss {NS}><channel><title>求人</title><item><guid isPermaLink="false">R1</guid><link>{URL}</link>{JOB}'
    "<description>検品です。</description><pubDate>Tue, 01 Dec 2026 00:00:00 GMT</pubDate></item></channel></rss>",
    URL: f'<rss><channel {NS} xmlns:c="http://purl.org/rss/1.0/modules/content/"><item><link>{URL}</link>{JOB}'
    "<description>要約</description><c:encoded>検品です。</c:encoded><pubDate>2026-12-01</pubDate></item></channel></rss>",
    "A1": f'<feed xmlns="http://www.w3.org/2005/Atom" {NS}><entry><id>A1</id>'
    f'<link rel="edit" href="x"/><link href="{URL}"/>{JOB}'
    '<content type="html">検品です。</content><published>2026-12-01T00:00:00Z</published></entry></feed>',
}


@pytest.mark.parametrize(("reference", "feed"), NEWS.items(), ids=["rss", "without guid", "atom"])
def test_rss_and_atom(board, reference, feed):
    [(one, codes)] = live(board, feed)
    assert (one.reference, one.url, one.description.decode(), codes) == (reference, URL, "検品です。", [])
    assert (one.city, one.pay_min, one.posted_on) == ("港区", 1400, date(2026, 12, 1))


def test_rss_may_be_empty_but_not_cut(board):
    assert read(board.file(rss([]))) == []
    assert board.send(rss(postings(1, 2)).removesuffix("</channel></rss>\n")).code == "feed_truncated"


HELLO_WORK = {
    "求人番号": 1301000000161,
    "紹介期限日": datetime(2027, 2, 28),
    "事業所名": "架空製作所",
    "職種": "組立",
    "仕事の内容": "ポンプを組み立てます。",
    "就業場所": "東京都大田区蒲田5-1-1",
    "賃金形態": "月給",
    "基本給下限": 240000,
    "基本給上限": 280000.0,
    "年齢": "不問",
    "求人URL": URL,
}


def test_a_workbook_is_read_like_the_same_table_as_text(board):
    summary = board.send(
        workbook([["求人一覧"], HELLO_WORK, [], HELLO_WORK.values()], before=[["説明", "書"]])
    )
    one = board.live()["1301000000161"]
    assert (one["pay_min"], one["pay_max"], one["expires_on"]) == (240000, 280000, date(2027, 2, 28))
    assert (summary.ignored_fields, board.findings("row")) == ([], [("4",)])
    as_text = HELLO_WORK | {"紹介期限日": "2027/02/28", "基本給上限": "280000"}
    assert board.send(table([as_text]).encode("cp932")).unchanged == 1


def test_a_workbook_that_would_fill_the_memory_is_refused(board):
    path = board.folder / "small.xlsx"
    with xlsxwriter.Workbook(path) as book:  # which stores a repeated text once, as Excel does
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["求人ID", "仕事内容"])
        sheet.write_column(1, 1, ["あ" * 30_000] * 1200)
    summary = board.send(path.read_bytes())
    assert (summary.code, "CSV" in summary.message) == ("feed_workbook_too_large", True)


@pytest.mark.parametrize(
    ("declared", "codec", "title"),
    [
        ("EUC-JP", "euc_jis_2004", "①販売"),
        ("iso-2022-jp", "iso2022_jp", "販売"),
        ("ISO-8859-1", "latin_1", "Café"),
        ("GB2312", "gb2312", "销售"),
        ("UTF-16", "utf_16_be", "販売"),
        ("EUC-JP", "utf_8", "販売"),
    ],
)
def test_xml_is_read_in_the_encoding_that_it_declares(board, declared, codec, title):
    items = [{"referencenumber": "1", "title": title}]
    assert read(board.file(xml(items).replace("UTF-8", declared).encode(codec))) == items


OTHER = {
    "案件No": "O1",
    "ポジション": "検品",
    "客先": "架空商事",
    "ページ": URL,
    "県": "東京都",
    "市": "港区",
    "単価": "時給1,400円",
    "概要": "検品です。",
}
COLUMN = {
    "reference": "案件ＮＯ",
    "title": "B",
    "会社名": "3",
    "url": "ページ",
    "workplace": "県+F",
    "pay": "単価",
    "description": "概要",
}


def test_unknown_headers_are_mapped_as_the_message_shows(board):
    assert "--column reference=案件No" in board.send(table([OTHER])).message
    assert board.send("一覧,,,,,,,\n" + table([OTHER]), column=COLUMN).added == 1
    assert [board.live()["O1"][name] for name in ("title", "company", "city")] == ["検品", "架空商事", "港区"]
    by_name = COLUMN | {"title": "ポジション", "会社名": "客先", "workplace": "県+市"}
    assert board.send(json_array([OTHER]), column=by_name).unchanged == 1


@pytest.mark.parametrize(
    ("column", "message"), [({"titel": "B"}, "title"), ({"title": "職務"}, "職務.*ポジション")]
)
def test_a_wrong_column_is_named(board, column, message):
    with pytest.raises(UsageError, match=message):
        board.send(table([OTHER]), column=COLUMN | column)
