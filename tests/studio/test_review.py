from playwright.sync_api import expect

from tests.book.conftest import cells, standing
from tests.studio.conftest import field, press, saved
from tests.studio.test_start import upload


def in_hand(page, text):
    expect(page.locator(".case:focus")).to_contain_text(text)


def test_reviewing_by_keyboard(screen, book):
    page = screen("review")
    in_hand(page, "提案のみ・未反映")
    expect(page.locator(".case .gone").first).to_contain_text("2001")
    page.keyboard.press("Enter")

    in_hand(page, "?田")
    page.keyboard.press("Enter")
    field(page, "氏名").fill("例田 例子")
    saved(page)
    page.keyboard.press("Escape")

    in_hand(page, "印刷には反映済み")
    expect(page.locator(".case .marked")).to_have_text("丹波")
    page.keyboard.press("ArrowRight")
    in_hand(page, "こちらだけ残す")
    page.keyboard.press("1")
    in_hand(page, "篠山")

    press(page, "この町名は")
    in_hand(page, "副都心")
    page.keyboard.press("1")
    in_hand(page, "篠山")
    press(page, "住所と姓が同じ")
    in_hand(page, "試作 隆")
    page.keyboard.press("j")
    in_hand(page, "篠山")

    assert [cells(book, one)["住所"] for one in (15, 24)] == [
        "東京都世田谷区若林1-2-3",
        "東京都新宿区西新宿2-3-4",
    ]
    assert cells(book, 8)["連名"] == "隆"
    assert book.people.get(17) is None


def test_a_whole_cause_and_an_opt_out_list(screen, book):
    book.people.fill([1, 4], book.settings.columns.having("postal_code")[0], "")
    page = screen("review")
    press(page, "郵便番号がありません")
    press(page, "3 件すべて")
    expect(page.get_by_text("3 件を片づけました")).to_be_visible()
    assert cells(book, 4)["郵便番号"] == "530-0001"

    press(page, "送付停止リスト（0）")
    expect(page.get_by_text("リストはまだありません")).to_be_visible()
    upload(page, "停止.csv", "氏名\n例示 健\n".encode())
    expect(page.get_by_text("住所録の 1 件が")).to_be_visible()
    assert standing(book, 4) == "opted_out"
