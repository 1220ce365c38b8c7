from datetime import date

from playwright.sync_api import expect

from pluto.book.history import greeting_year
from tests.studio.conftest import go, press


def test_marks_leave_people_out_of_the_mailing(screen, book):
    book.designs.update(
        1, {"element": [{"qr": "https://example.com/", "side": "back", "box": [9, 9, 20, 20]}]}
    )
    page, year = screen("history"), greeting_year(date.today())
    press(page, f"架空 太郎 {year}年 返送")
    expect(page.get_by_role("button", name=f"架空 太郎 {year}年 返送")).to_have_attribute(
        "aria-pressed", "true"
    )
    page.get_by_role("checkbox", name="チェック 空野 誠").click()
    page.get_by_role("checkbox", name="チェック 雛形 浩").click(modifiers=["Shift"])
    expect(page.get_by_text("チェックした 3 件の")).to_be_visible()
    press(page, "喪中", exact=True)
    expect(page.get_by_text("3 件に、")).to_be_visible()

    go(page, "印刷")
    expect(page.locator(".slip")).to_contain_text("選んだ宛先24 件")
    expect(page.locator(".slip")).to_contain_text("− 2 件喪中− 4 件返送された住所− 1 件")
    expect(page.get_by_role("button", name="17 通の PDF を作る")).to_be_enabled()
    expect(page.locator(".slip")).to_contain_text("見本の「https://example.com/」が残っています")
    expect(page.locator(".first-piece img")).to_have_count(2)
    page.get_by_role("checkbox", name="喪中の方を除く").click()
    expect(page.locator(".slip")).to_contain_text("喪中の 4 件にも印刷します")

    book.designs.update(1, {"paper": "hagaki"})
    expect(page.get_by_role("combobox", name="何年の分")).to_have_value(f"{date.today().year}年")
    page.get_by_role("checkbox", name="喪中の方を除く").click()
    expect(page.get_by_role("combobox", name="何年の分")).to_have_value(f"{year}年")
