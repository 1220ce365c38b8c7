"""Walks through the studio in a browser, and remakes the pictures of its guide and of the README."""

import csv
import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser import QUIET
from tests.studio.conftest import Running, connected, field, go, press, row

ROOT = Path(__file__).parent.parent
GUIDE = ROOT / "src/pluto/studio/guide"
SENDER = {"郵便番号": "100-0005", "住所": "東京都千代田区丸の内1-2-3", "氏名": "見本 一郎"}
STILL = (
    ".path, .toasts { display: none } * { caret-color: transparent !important }"  # no path of this machine
)


def workbook(path):
    with (
        (ROOT / "src/pluto/book/sample.csv").open(encoding="utf-8-sig") as file,
        xlsxwriter.Workbook(path) as book,
    ):
        sheet = book.add_worksheet("名簿")
        for number, cells in enumerate(csv.reader(file)):
            sheet.write_row(number, 0, cells)
    return path


def walk(page, source):
    """Yields each picture's name when the screen shows it."""
    yield "start"
    page.locator("input[type=file]").last.set_input_files(source)
    expect(page.get_by_role("button", name="取り込む")).to_be_visible()
    yield "import"
    press(page, "取り込む")
    expect(row(page, "架空 太郎")).to_be_visible()
    connected(page)
    go(page, "確認")
    expect(page.locator(".case").first).to_be_visible()
    yield "review"

    go(page, "デザイン")
    press(page, "年賀はがき")
    page.get_by_role("tab", name="差出人").click()
    for label, words in SENDER.items():
        field(page, f"差出人の{label}").fill(words)
    expect(page.locator('[data-role="sender_code"]')).to_be_visible()
    yield "design"
    press(page, "裏面", exact=True)
    page.get_by_role("tab", name="表示・絵").click()
    page.get_by_label("裏面いっぱいの絵").set_input_files(ROOT / "examples/nenga/sunrise.pdf")
    expect(page.get_by_text("sunrise.pdf")).to_be_visible()
    press(page, "文章", exact=True)
    expect(field(page, "文章")).to_be_focused()
    field(page, "文章").fill("謹賀新年\n{氏名}様\n本年もよろしくお願いいたします")
    for label, number in (("上から", "14"), ("左から", "45"), ("幅", "42"), ("高さ", "84"), ("大きさ", "15")):
        field(page, label).fill(number)
        field(page, label).press("Enter")
    yield "back"

    go(page, "住所録")
    row(page, "架空 太郎").click()
    yield "people"
    go(page, "履歴")
    row(page, "仮名 和子").click()
    page.keyboard.press("3")
    yield "history"
    go(page, "印刷")
    yield "print"
    press(page, "通の PDF を作る")
    expect(page.get_by_role("link", name="PDF を開いて印刷する")).to_be_visible()
    yield "ready"
    press(page, "閉じる")
    press(page, "試し刷りで位置を合わせる")
    yield "align"
    page.keyboard.press("Escape")

    go(page, "デザイン")
    press(page, "デザインの追加・複製・削除")
    page.get_by_text("新しいデザイン").click()
    field(page, "デザインの名前").fill("宛名ラベル")
    press(page, "決定")
    press(page, "28362")
    go(page, "印刷")
    press(page, "5 面目")
    yield "labels"
    press(page, "設定", exact=True)
    page.get_by_text("バックアップ", exact=True).click()
    press(page, "今すぐバックアップする")
    yield "backups"


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        studio = Running(Path(folder, "books"), "--port", "0")
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            page = browser.new_page(viewport={"width": 1280, "height": 720}, locale="ja-JP")
            page.goto(studio.url)
            connected(page)
            for name in walk(page, workbook(Path(folder, "年賀状の名簿.xlsx"))):
                page.mouse.move(0, 0)
                page.wait_for_timeout(2500)
                picture = Image.open(BytesIO(page.screenshot(style=STILL)))
                picture.save(GUIDE / f"{name}.webp", quality=80, method=6)
        finally:
            studio.stop()
    shutil.copyfile(GUIDE / "people.webp", ROOT / "docs/images/studio.webp")


if __name__ == "__main__":
    main()
