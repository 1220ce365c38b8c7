"""report.html as a customer's browser shows it."""

import base64
import json
import random
import re
import zlib
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from pluto.findings import catalogue
from pluto.mail.report import effects, entries, page
from pluto.mail.report.printing import flip_edge
from tests.browser import chromium, watched
from tests.jobs import HANAKO, HEADER, TARO, people, typeset

MARKUP = "<b>?</b></script><script>document.title='x'</script><!--"
ROWS = [
    TARO,
    TARO,
    (*HANAKO[:2], MARKUP),
    ("154-0024", "世田谷区若林4-4-4", "架空 ナオコ"),
    ("005-0832", "北海道札幌市南区北の沢1-2-3", "髙橋 次郎"),
    (*HANAKO[:2], "𠮷田 稀"),
]


@pytest.fixture(scope="module")
def tab(program):
    with chromium(program, offline=True) as window:
        yield window.new_page()


@pytest.fixture
def opened(tab):
    """Opens a result's report, which may ask for nothing and log nothing."""

    def open_report(result):
        tab.goto((result.folder / "report.html").as_uri())
        return tab

    with watched(tab, lambda url: url.endswith("/report.html")):
        yield open_report


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return typeset(tmp_path_factory.mktemp("small"), ROWS, dedupe=True, paper="nenga")


def html_of(result):
    return (result.folder / "report.html").read_text("utf-8")


def data_of(result):
    kind, text = re.search(r'<script id="data" type="(.*?)">(.*?)</script>', html_of(result)).groups()
    return json.loads(text if kind == "application/json" else zlib.decompress(base64.b64decode(text)))


def test_it_names_who_does_not_print_and_says_what_to_print(small, opened):
    tab = opened(small)
    assert tab.title() == "宛名レポート: list.csv"
    assert tab.locator(".total b").all_inner_texts() == ["6", "4", "1", "1"]
    expect(tab.locator("#held tbody tr")).to_contain_text([re.compile(f"4 行目\\s*{re.escape(MARKUP)}")])
    expect(tab.locator("#excluded tbody")).to_contain_text(re.compile("架空 太郎.*2 行目と同じ", re.DOTALL))
    steps = tab.locator(".steps").inner_text()
    assert all(words in steps for words in ("review.xlsx", "pages-0001.pdf", "年賀はがき", "100%", "4 通"))
    assert not re.search("[a-z]_[a-z]|name|address", tab.locator("main").inner_text())
    tab.locator(".enlarge").first.click()
    assert tab.locator("dialog img").evaluate("image => image.width") > 500


def test_the_search_finds_a_change_with_its_page_and_says_if_it_was_applied(small, opened):
    tab = opened(small)
    found = tab.locator("#found tr")
    expect(found).to_have_count(1)  # it opens on the changed rows
    for words in ("なおこ", "１５４００２４", "架空 若林4ー4", "5行目"):
        tab.fill("#query", words)
        expect(found).to_have_text([re.compile("修正済み 154-0024 → 154-0023")])
    assert found.locator("ins").all_inner_texts() == ["3", "東京都"]
    assert found.locator("a").get_attribute("href") == f"pages-0001.pdf#page={small.rows[3]['page']}"
    tab.fill("#query", "高橋")
    expect(found).to_have_text([re.compile("提案のみ・未反映.*北ノ沢")])
    tab.fill("#query", "だれも")
    expect(tab.locator("#count")).to_contain_text("ありません")
    tab.locator("#causes a[data-cause=duplicate_excluded]").click()
    expect(found).to_have_text([re.compile("3 行目.*除外")])
    tab.select_option("#cause", "")
    tab.locator(".groups label", has_text="保留").click()
    expect(found.locator("b")).to_have_text([f"{MARKUP} 様"])


def test_it_fits_a_phone_and_prints_without_its_controls(small, opened):
    tab = opened(small)
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.locator(".groups label", has_text="すべて").click()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    assert tab.locator("#found td").nth(2).bounding_box()["width"] > 250
    tab.set_viewport_size({"width": 690, "height": 1000})
    tab.emulate_media(media="print")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 690
    expect(tab.locator("#query")).to_be_hidden()
    expect(tab.locator("#held")).to_be_visible()


def test_compressed_rows_are_searched_too_and_a_label_is_legible(tmp_path, opened, monkeypatch):
    monkeypatch.setattr(page, "_PLAIN_BYTES", 0)
    rows = [("", *row[1:]) for row in people(150)]
    result = typeset(tmp_path, rows, paper="28171", pages_per_file=2, start_position=3, lang="en")
    tab, last = opened(result), result.rows[-1]
    expect(tab.locator("#count")).to_have_text("Showing 30 of 150")
    tab.click("#more")
    expect(tab.locator("#found tr")).to_have_count(130)
    tab.fill("#query", rows[-1][2])
    expect(tab.locator("#found a")).to_have_text([f"{last['file']} page {last['page']}"])
    assert all(words in tab.locator(".steps").inner_text() for words in ("28171", "label 3", "Pieces: 22"))
    shown = tab.locator("figure img").first.bounding_box()
    assert shown["width"] > 300
    assert shown["width"] / shown["height"] == pytest.approx(90.2 / 42.3, rel=0.02)


def test_a_refused_job_says_why(tmp_path, opened):
    for _ in range(2):
        result = typeset(tmp_path, [("a", "b")], ("<i>甲", "乙"))
    assert result.summary["status"] == "refused"
    assert {path.name for path in result.folder.glob("[!.]*")} == {"summary.json", "report.html"}
    expect(opened(result).locator(".alert")).to_have_text(result.summary["message"])


def test_backs_are_shown_and_their_files_named_and_a_photograph_stays_small(tmp_path):
    noise = Image.frombytes("RGB", (100, 148), random.Random(1).randbytes(100 * 148 * 3))
    noise.resize((800, 1184), Image.Resampling.BICUBIC).save(tmp_path / "back.jpg")
    html = html_of(typeset(tmp_path, ROWS, back=tmp_path / "back.jpg", backs="separate", n_up=4))
    assert html.count('の裏面"') == 1
    assert all(words in html for words in ('href="backs-0001.pdf"', "紙を裏返し", "4 面", "用紙 2 枚"))
    assert len(html) < 600_000


def test_after_the_first_picture_an_insert_shows_its_window(tmp_path):
    html = html_of(typeset(tmp_path, ROWS, paper="window"))
    first, second, *_ = (
        Image.open(BytesIO(base64.b64decode(one))) for one in re.findall('base64,(.*?)"', html)
    )
    assert first.width / first.height == pytest.approx(210 / 297, rel=0.01)
    assert second.width / second.height == pytest.approx(96 / 51, rel=0.01)


DIRTY = [
    ("", "東京都世田谷区若林1-1-1"),
    ("154-0024", "東京都世田谷区若林1-1-2"),
    ("50832", "札幌市南区北の沢1-1-3"),
    ("154-0023", "大阪府世田谷区若林1-1-4"),
    ("154-0023", "東京都世田谷区若休1-1-5"),
    ("154-0023", "東京都世田谷区世田谷区若林1-1-6"),
    ("154-0023", "1-1-7"),
    ("154-0023", "1-1-8 Wakabayashi, Setagaya-ku, Tokyo"),
    ("330-0063", "埼玉県浦和市高砂1-1-9"),
    ("154-0023", "東京都世田谷区架空見本台1-1-10"),
]


@pytest.mark.parametrize("repair", ["apply", "suggest"])
def test_applied_means_that_it_prints_so(tmp_path, repair):
    result = typeset(tmp_path, [(*row, "架空 太郎") for row in DIRTY], repair=repair, pdf=False)
    notes = [(f"{row[6]}|{row[7]}", note) for row in data_of(result)["rows"] for note in row[8] if note[2]]
    assert len({note[0] for _, note in notes}) >= 9
    for printed, (code, _, suggested, effect) in notes:
        assert (effect == "applied") == (suggested in printed), (code, printed)


def test_the_codes_with_an_effect_exist():
    assert catalogue().keys() >= effects._REPAIRS | effects._ALWAYS_APPLIED


@pytest.mark.parametrize(("limit", "value"), [("MOST_ENTRIES", 40), ("MOST_BYTES", 7000)])
def test_a_long_list_keeps_the_rare_and_the_grave_and_says_what_is_left_off(
    opened, tmp_path, monkeypatch, limit, value
):
    for name, own in (("EVERYONE_UP_TO", 0), ("FIRST_OF_A_CAUSE", 2), (limit, value)):
        monkeypatch.setattr(entries, name, own)
    rows = [*(("", *row[1:]) for row in people(200)), *((*TARO[:2], f"?{at}") for at in "甲乙丙丁"), ROWS[4]]
    result = typeset(tmp_path, rows, block_rows=64, pdf=False)
    kept = [row[0] for row in data_of(result)["rows"]]
    assert 20 < len(kept) < 60
    assert kept[-5:] == [202, 203, 204, 205, 206]
    assert f"残りの {205 - len(kept)} 件" in html_of(result)
    tab = opened(result)
    expect(tab.locator("#elsewhere")).to_be_hidden()
    tab.get_by_role("searchbox").fill("載っていない")
    expect(tab.locator("#elsewhere")).to_contain_text("修正がなかったとは限りません")
    expect(tab.locator("#elsewhere a").first).to_have_attribute("href", "findings.csv")


def test_a_sheet_is_turned_over_the_edge_that_stands_upright():
    assert [flip_edge(size) for size in ((100, 148), (200, 148))] == ["long_edge", "short_edge"]


def test_changed_addresses_are_kept_before_changed_names(tmp_path, monkeypatch):
    for name, own in (("EVERYONE_UP_TO", 0), ("FIRST_OF_A_CAUSE", 1), ("MOST_ENTRIES", 11)):
        monkeypatch.setattr(entries, name, own)
    rows = [(*row, "(株)架空") for row in people(20)]
    rows += [(TARO[0], f"世田谷区若林3-1-{at}", TARO[2], "") for at in range(1, 11)]
    result = typeset(tmp_path, rows, (*HEADER, "会社名"), pdf=False)
    assert [row[0] for row in data_of(result)["rows"]] == [2, *range(22, 32)]
