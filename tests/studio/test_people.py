from playwright.sync_api import expect

from pluto.book import Draft
from pluto.studio.widgets.card import picture_url
from tests.book.conftest import cells
from tests.studio.conftest import compose, field, path_of, press, row, saved

PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def test_typing_a_new_person_with_an_ime(screen, book):
    page = screen("people")
    press(page, "追加")
    expect(field(page, "氏名")).to_have_value("")
    expect(field(page, "氏名")).to_be_focused()

    compose(page, "かくう", "架空")
    compose(page, "じろう", "次郎")
    expect(field(page, "氏名")).to_be_focused()  # the Enter that ends a conversion is not the form's
    expect(row(page, "架空次郎")).to_be_visible()
    card = page.locator(".card img")
    page.keyboard.press("Enter")
    expect(field(page, "ふりがな")).to_be_focused()

    field(page, "郵便番号").fill("５３０ー０００１")
    expect(field(page, "住所")).to_have_value("大阪府大阪市北区梅田")
    field(page, "住所").press("End")
    page.keyboard.type("1-2-3")
    expect(row(page, "大阪府大阪市北区梅田1-2-3")).to_be_visible()
    saved(page)
    engine = (
        book.checks.tools().engine
    )  # however many keystrokes were drawn together, the last one is on the card
    expect(card).to_have_attribute(
        "src", picture_url(engine, engine.check(book.people.get(25)).piece, "front")
    )
    assert cells(book, 25) == {
        "氏名": "架空次郎",
        "郵便番号": "530-0001",
        "住所": "大阪府大阪市北区梅田1-2-3",
    }

    page.keyboard.press("Control+z")
    expect(field(page, "住所")).to_have_value("大阪府大阪市北区梅田")
    field(page, "郵便番号").fill("")
    saved(page)
    field(page, "住所").fill("世田谷区若林4-5-6")
    expect(row(page, "東京都世田谷区若林4-5-6")).to_be_visible()
    page.keyboard.press("Tab")
    expect(field(page, "郵便番号")).to_have_value("154-0023")


def test_finding_ticking_deleting_and_pasting(screen, book):
    page = screen("people")
    page.get_by_role("columnheader", name="郵便番号").click()
    expect(page.locator("[row-index='0'] [col-id=postal_code]")).to_have_text("060-0001")
    page.get_by_role("searchbox").fill("ｼｻｸ")
    expect(page.get_by_text("24 件中 2 件")).to_be_visible()
    row(page, "試作 美咲").click()
    page.keyboard.press("ArrowDown")
    expect(field(page, "氏名")).to_have_value("試作 隆")

    press(page, "すべてチェック")
    press(page, "チェックした 2 件を")
    page.get_by_text("削除する").click()
    expect(page.get_by_text("当てはまる宛先がありません")).to_be_visible()
    press(page, "元に戻す")
    expect(row(page, "試作 隆")).to_be_visible()

    page.evaluate(PASTE, "貼付 一子\t154-0023\t東京都世田谷区若林7-8-9\n")
    press(page, "この住所録に加える")
    expect(field(page, "氏名")).to_have_value("貼付 一子")
    assert len(book.people) == 25


def test_a_long_list_keeps_each_person_in_their_row(new_tab, book, tmp_path):
    rows = [f"154-0023,東京都世田谷区若林{number}-1,列 {number:03}" for number in range(300, 0, -1)]
    (tmp_path / "long.csv").write_text("\n".join(["郵便番号,住所,氏名", *rows]), "utf-8")
    book.add_list(Draft(tmp_path / "long.csv"))
    book.checks.refresh()
    page = new_tab()
    page.locator(".spine").filter(has=page.get_by_text(book.name, exact=True)).click()
    header, first = (
        page.get_by_role("columnheader", name="宛名"),
        page.locator("[row-index='0'] [col-id=name]"),
    )
    page.get_by_role("searchbox").fill("列")
    expect(field(page, "氏名")).to_have_value("列 300")

    first.hover()
    page.mouse.wheel(0, 20_000)
    row(page, "列 003").click()
    expect(field(page, "氏名")).to_have_value("列 003")
    press(page, "削除")
    expect(page.locator("[data-chosen] [col-id=name]")).to_have_text("列 002")
    expect(row(page, "列 003")).to_be_hidden()

    header.click()
    expect(first).to_have_text("列 001")
    expect(header).to_have_attribute("aria-sort", "ascending")
    header.press("Enter")
    expect(first).to_have_text("列 300")
    expect(header).to_have_attribute("aria-sort", "descending")

    page.keyboard.press(
        "Control+z"
    )  # the book was opened within the page of はじめに, and has its keys and its URL
    expect(field(page, "氏名")).to_have_value("列 003")
    assert page.url.endswith(path_of(book, "people"))
    page.evaluate("history.back()")
    expect(page.locator(".spine").first).to_be_visible()
