import re
import zipfile
from urllib.parse import urljoin

from playwright.sync_api import expect

from pluto.studio.printing.options import choices_of, grouped_keys
from pluto.studio.wording import has_words
from tests.studio.conftest import fetched, field, go, pages_of, pick, press


def test_labels_for_a_group_on_a_printer_that_is_off(screen, book):
    book.designs.add("ラベル", {"paper": "28171"})
    page = screen("print")
    press(page, "グループで選ぶ")
    pick(page, "内容", "親戚（5 件）")
    expect(page.locator(".slip")).to_contain_text("5 通")
    press(page, "10 面目")

    press(page, "試し刷りで位置を合わせる")
    assert "十字の中心" in pages_of(fetched(page, "試し刷りを開く"))[0]
    field(page, "左端から").fill("２１．５")
    press(page, "補正を保存する")
    expect(page.get_by_text("両方に入れてください")).to_be_visible()
    field(page, "上端から").fill("19")
    press(page, "補正を保存する")
    expect(page.get_by_role("main")).to_contain_text("左へ 1.5 mm 下へ 1 mm")

    page.get_by_text("面付けと入稿").click()
    field(page, "1 枚に並べる数").fill("４")
    page.keyboard.press("Enter")
    expect(page.locator(".slip")).to_contain_text("裏面も面付けもありません")
    press(page, "元に戻す")
    press(page, "5 通の PDF を作る")
    expect(page.get_by_role("dialog", name="できました")).to_contain_text("100%")
    sheets = pages_of(fetched(page, "PDF を開いて印刷する"))
    assert [len(re.findall("[都道府県].+?様", text)) for text in sheets] == [3, 2]

    page.get_by_text("一部だけ刷り直す").click()
    field(page, "刷り直す番号").fill("2-3")
    page.keyboard.press("Enter")
    assert "仮名和子" in pages_of(fetched(page, "2 通を開く"))[0]
    page.get_by_text("そのほかのファイル").click()
    report = urljoin(page.url, page.get_by_role("link", name="レポート").get_attribute("href"))
    assert pages_of(page.request.get(urljoin(report, "pages-0001.pdf")).body()) == sheets
    assert page.request.get(urljoin(report, "other.pdf")).status == 404
    with page.expect_download() as download:
        press(page, "ジョブを保存する")
    with zipfile.ZipFile(download.value.path()) as job:
        assert "offset_x = -1.5" in job.read("job.toml").decode()

    press(page, "送付済みとして記録する")
    expect(page.get_by_text("「送」を記録しました")).to_be_visible()
    press(page, "閉じる")
    book.people.set_off([1], True)
    expect(page.locator(".slip")).to_contain_text("4 通")
    press(page, "開く", exact=True)
    expect(page.get_by_role("dialog")).to_contain_text("作り直してください：1 通目 架空 太郎")
    press(page, "閉じる")
    go(page, "履歴")
    expect(page.get_by_role("main")).to_contain_text("5 通")


def test_every_option_of_a_mailing_has_its_words():
    keys = [key for keys in grouped_keys().values() for key in keys]
    choices = [f"{key}-{one}" for key in keys for one in choices_of(key) if str(one).isascii()]

    assert [word for word in keys + choices if not has_words(f"options.{word}")] == []
