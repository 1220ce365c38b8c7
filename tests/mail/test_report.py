import pytest
from playwright.sync_api import sync_playwright

from tests.jobs import HANAKO, TARO, people, typeset

MARKUP = "<b>?</b><script>document.title='x'</script>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.mark.parametrize(("lang", "title"), [("ja", "宛名レポート"), ("en", "Mail report")])
def test_the_report_in_a_browser(tmp_path, program, lang, title):
    long_line = (
        TARO[0],
        TARO[1] + " 架空グランドタワーレジデンスイーストウイング第二別館1203号室",
        "見本 長屋",
    )
    rows = [
        TARO,
        TARO,
        (*HANAKO[:2], MARKUP),
        ("", "世田谷区若林4-4-4", "架空 直子"),
        long_line,
        (*HANAKO[:2], "𠮷田 稀"),
    ]
    report = typeset(tmp_path, rows, dedupe=True, lang=lang).folder / "report.html"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET).new_page(
            offline=True
        )
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(report.as_uri())

        assert page.title() == f"{title}: list.csv"
        assert page.locator(".total b").all_inner_texts() == ["6", "4", "1", "1"]
        assert page.locator(".columns td").all_inner_texts() == ["郵便番号", "住所", "氏名"]
        assert page.locator("details").first.locator("td").all_inner_texts()[:2] == ["4", MARKUP]
        assert "154-0023" in page.locator("details[open]").nth(1).inner_text()
        captions = page.locator("figcaption b").all_inner_texts()
        assert ["".join(filter(str.isdigit, caption)) for caption in captions] == ["2", "6", "5", "7"]
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 300)")
        assert (requests, errors) == ([report.as_uri()], [])
        page.set_viewport_size({"width": 380, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_the_report_does_not_grow_with_the_list(tmp_path):
    def size(rows):
        result = typeset(tmp_path, [("", *row[1:]) for row in people(rows)], block_rows=100)
        return (result.folder / "report.html").stat().st_size

    assert size(1000) < 1.2 * size(100)
