"""Formats, encodings, archives, and what is malformed, cut or too large."""

import gzip
import io
import json
import random
import re
import socket
import zipfile

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from pluto.feeds import FeedSettings
from pluto.feeds.reading import FeedRecord, FieldNames, MalformedRecord, open_feed
from pluto.feeds.reading.xml import XmlFormat
from pluto.findings import Refusal
from tests.feeds.samples import job_element, json_array, json_lines, posting, postings, read, table, xml

THREE = postings(1, 2, 3)
FORMATS = {"xml": xml, "csv": table, "tsv": lambda items: table(items, "\t"), "jsonl": json_lines}
FORMATS |= {"array": json_array, "wrapped": lambda items: f'{{"total": 3, "jobs": {json_array(items)}}}\n'}
each_format = pytest.mark.parametrize("write", FORMATS.values(), ids=FORMATS)
reusing_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


SAVES = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp932"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: f"\n{text}\n\n\x1a".encode(),
    "gzip": lambda text: gzip.compress(text.encode("cp932")),
    "mac zip": lambda text: zipped({"a/": "", "a/feed": text, "__MACOSX/a/._feed": "x", "a/.DS_Store": "x"}),
}


@each_format
@pytest.mark.parametrize("save", SAVES.values(), ids=SAVES)
def test_any_ordinary_save_reads_the_same(board, write, save):
    assert read(board.file(save(write(THREE)))) == THREE


def test_formats_and_field_names_give_the_same_postings(board):
    board.send(THREE)
    names = [
        "求人ＩＤ",
        "職種名",
        "会社名（必須）",
        "URL",
        "都道府県",
        "市区町村",
        "給与",
        "雇用形態",
        "仕事内容",
    ]
    japanese = [dict(zip(names, one.values(), strict=True)) for one in THREE]
    wrapped = xml(["<publisherUrl>x</publisherUrl><jobs><!-- <job> -->", *THREE, "</jobs>"]).replace(
        "job>", "Job>"
    )
    for feed in ("求人一覧\n\n" + table(japanese, ";"), json_lines(THREE), wrapped):
        assert board.send(feed).unchanged == 3


def test_schema_org_postings_are_read(board):
    one = {
        "identifier": {"value": 7},
        "title": "事務",
        "url": "https://example.com/7",
        "description": "入力\0",
        "hiringOrganization": {"name": "架空商事"},
        "jobLocation": [{"address": {"addressRegion": "Osaka", "addressLocality": "大阪市"}}],
        "baseSalary": {"value": {"unitText": "MONTH", "minValue": 250000, "maxValue": 300000.0}},
    }
    board.send(json.dumps(one))
    got = board.live()["7"]
    names = ("prefecture", "city", "pay_unit", "pay_min", "pay_max", "description")
    assert [got[name] for name in names] == ["大阪府", "大阪市", "month", 250000, 300000, "入力"]


PIECES = [
    "</job>",
    "<job>",
    "]]>",
    "<![CDATA[",
    "<!--",
    "-->",
    "ゾ]>",
    '"',
    ",",
    "\t",
    "\n",
    "求人",
    "&",
    " ",
]


@each_format
@reusing_folder
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=1, max_size=4), st.booleans())
def test_no_text_is_taken_for_structure(board, write, texts, shift_jis):
    items = [posting(number, description=text) for number, text in enumerate(texts)]
    assert read(board.file(write(items).encode("cp932" if shift_jis else "utf-8"))) == items


@each_format
@reusing_folder
@given(st.integers(0, 900), st.integers(0, 30), st.binary(max_size=4))
@example(6, 2, b"\xfe\xff")
def test_damage_gives_a_cause_and_never_a_crash(board, write, at, lost, junk):
    data = write(THREE).encode()
    try:
        assert len(read(board.file(data[:at] + junk + data[at + lost :]))) >= 1
    except Refusal as refusal:
        assert refusal.message()  # noqa: PT017
    except MalformedRecord as error:
        assert error.finding.found.startswith("line ")  # noqa: PT017


@given(
    st.lists(
        st.sampled_from([*"あ[]<>& \n\v", "<![CDATA[", "]]>", "&amp;", "<b>", "</b>", "</a><b>"]), max_size=6
    )
)
def test_the_shortcut_reads_what_the_xml_parser_would(parts):
    form, data = XmlFormat(b"", ("a", "b", "c")), f"<job><a>{''.join(parts)}</a> <c>1</c></job>".encode()
    columns, others = form.parse_usual([b"<job><b>2</b></job>", data, b"<job><a>\xff</a></job>"])
    assert [texts[0] for texts in columns.values()] == ["", "2", ""]
    if others != [1, 2]:
        assert others == [2]
        parsed = form.parse(FeedRecord(1, 1, data))
        assert {name: texts[1] for name, texts in columns.items()} == {"b": ""} | parsed


def test_the_shortcut_cuts_the_records_that_the_general_search_would(board, monkeypatch):
    chance = random.Random(1)
    items = [posting(number, description="".join(chance.choices(PIECES, k=2))) for number in range(300)]
    path = board.file(xml([chance.choice([one, one, one, "\n<!-- a -->\n", " "]) for one in items]))

    def records():
        return list(open_feed(path, FieldNames({}), FeedSettings())[1])

    quick = records()
    monkeypatch.setattr("pluto.feeds.reading.xml._next_flat_job", lambda _: re.compile(b"(?!)"))
    assert quick == records()


GOOD = job_element(posting(2))
BROKEN = {
    "bare ampersand": (xml, GOOD.replace("</job>", "<store>A&B</store></job>")),
    "open element": (xml, GOOD.replace("</title>", "")),
    "open CDATA": (xml, GOOD.replace("]]></description>", "</description>")),
    "open comment": (xml, GOOD.replace("</job>", "<!-- </job>")),
    "no end tag": (xml, GOOD.replace("</job>", "")),
    "no start tag": (xml, GOOD.replace("<job>", "")),
    "stray quote": (table, '2,"販売,架空,https://example.com,東京都,渋谷区,時給1300円,パート,接客\n'),
    "extra cell": (table, "2,販売,架空,https://example.com,東京都,渋谷区,時給1,300円,パート,接客\n"),
    "cut object": (json_lines, '{"referencenumber": "2", "title": \n'),
}


@pytest.mark.parametrize(("write", "broken"), BROKEN.values(), ids=BROKEN)
def test_a_malformed_posting_is_rejected_alone(board, write, broken):
    feed = write([posting(1), broken, *postings(3, 4)])
    summary = board.send(feed)
    assert (summary.rows, list(board.live())) == (4, ["1", "3", "4"])
    [(row, reference, code, found)] = board.findings("row", "reference", "code", "found")
    assert (row, reference, code) == ("3" if write is table else "2", "2", "posting_malformed")
    assert abs(int(found.split(":")[0].split()[1]) - feed[: feed.index("\n" + broken)].count("\n") - 2) <= 1


@each_format
@pytest.mark.parametrize("size", [3000, 5_000_000])
def test_a_huge_posting_is_rejected_alone(board, write, size):
    board.send(write([posting(1), posting(2, description="x" * size), posting(3)]), max_record_kb=2)
    assert (board.findings("reference", "code"), list(board.live())) == (
        [("2", "posting_too_large")],
        ["1", "3"],
    )


def test_the_first_json_line_may_be_the_malformed_one(board):
    board.send(json_lines(["// exported today\n", *THREE]))
    assert (board.findings("row", "code"), len(board.live())) == ([("1", "posting_malformed")], 3)


@each_format
@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_records_are_whole_across_the_reader_s_chunks(board, write, encoding):
    items = [posting(number, description="接客ゾ]>\n" * (number % 900) + "</job>") for number in range(1200)]
    assert read(board.file(write(items).replace("\n", "\r\n").encode(encoding))) == items


def test_an_archive_of_nothing_is_refused_early(board, monkeypatch):
    monkeypatch.setattr("pluto.feeds.reading.unpack.RATIO_FROM", 1 << 20)
    assert board.send(gzip.compress(b"{" + b" " * 40_000_000 + b"x" * 40_000_000)).code == "feed_overpacked"


def test_endless_nesting_is_too_large(board):
    board.send([posting(description="<div>" * 150_000)])
    assert board.findings("code") == [("posting_too_large",)]


@each_format
def test_bad_bytes_cost_one_posting(board, write):
    board.send(write([posting(1), posting(2, title="@@"), posting(3)]).encode().replace(b"@@", b"\xe8\xb2"))
    assert board.findings("reference", "code") == [("2", "posting_undecodable")]


def test_xml_cut_anywhere_is_refused(board):
    data = xml(postings(1, 2)).encode().rstrip()
    for end in range(2, len(data)):
        with pytest.raises(Refusal, match="truncated"):
            read(board.file(data[:end]))


REFUSED = [
    ("feed_truncated", table(THREE)[:-20]),
    ("feed_truncated", table(THREE).rpartition("渋谷区")[0]),
    ("feed_truncated", json_lines(THREE)[:-20]),
    ("feed_archive_damaged", gzip.compress(json_lines(THREE).encode())[:-6]),
    ("feed_archive_damaged", zipped({"feed": xml(THREE)})[:-30]),
    ("feed_zip_members", zipped({"a": "1", "b": "2"})),
    ("feed_zip_members", zipped({"NAME": "1"}).replace(b"NAME", b"\0AME")),
    ("feed_wrong_type", zipped({"[Content_Types].xml": ""})),
    ("feed_wrong_type", b"%PDF-1.7"),
    ("feed_empty", " \n"),
    ("feed_no_jobs", "<!DOCTYPE html><html><body>502</body></html>"),
    ("feed_no_jobs", xml(THREE).replace("job>", "item>")),
    ("feed_header_undecodable", "求人ID,職種名\n1,検品\n".encode("euc_jp")),
    ("feed_no_header", "名前,住所\n架空,東京\n"),
    ("feed_truncated", json.dumps(THREE)[:-1]),
    ("feed_truncated", json.dumps({"jobs": THREE}, indent=1)[:-30]),
    ("feed_json_broken", '{\n"jobs" [{"id": 1}]}'),
    ("feed_no_jobs", json.dumps({"error": {"code": 500}}, indent=1)),
    ("feed_encoding", xml(THREE).replace("UTF-8", "unicode_escape").encode("cp932")),
    ("feed_too_large", gzip.compress(xml([" " * 2_000_000]).encode())),
    ("feed_too_many", xml(postings(1, 2, 3, 4))),
]


@pytest.mark.parametrize(("code", "feed"), REFUSED, ids=[code for code, _ in REFUSED])
def test_refusals_publish_nothing(board, code, feed):
    summary = board.send(feed, max_feed_mb=1, max_postings=3, block_rows=1, workers=1)
    assert (summary.status, summary.code, board.changes()) == ("refused", code, [])


def test_entities_are_never_fetched(board, tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        entities = f'<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY b SYSTEM "{url}">'
        jobs = [GOOD.replace("</job>", f"<store>&{name};</store></job>") for name in "ab"]
        feed = xml([posting(1), *jobs]).replace(
            "<source>", f'<!DOCTYPE source SYSTEM "{url}" [{entities}]><source>'
        )
        assert board.send(feed).rejected == 2
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert list(board.live()) == ["1"]
    assert not any(b"SECRET" in path.read_bytes() for path in board.out.iterdir())


@each_format
@pytest.mark.parametrize("title", ["Café staff", "Acme® staff"])
def test_utf8_with_a_single_foreign_letter_is_utf8(board, write, title):
    items = [{"referencenumber": "1", "title": title, "company": "Acme"}]
    assert read(board.file(write(items))) == items


def test_a_refused_feed_has_its_counts(board):
    summary = board.send(b"%PDF-1.4")
    assert (summary.status, summary.rows, summary.added) == ("refused", 0, 0)
