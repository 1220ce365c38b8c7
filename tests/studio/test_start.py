import csv

from playwright.sync_api import expect

from tests.studio.conftest import connected, fetched, field, go, pages_of, path_of, pick, press, row

MARKUP = "<img src=x onerror=alert(1)>"
LIST = f"""顧客一覧
欄A,〒,ところ,{MARKUP}
X,154-0023,東京都世田谷区若林1-2-3,{MARKUP}
髙架 花子,,兵庫県篠山市網掛100,=1+1
""".encode("cp932")


def upload(page, name, content):
    page.locator("input[type=file]").last.set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_from_a_list_to_the_pdf(new_tab):
    page = new_tab()
    upload(page, "写真.csv", b"\x89PNG\r\n\x1a\n" + bytes(99))
    expect(page.get_by_role("dialog")).to_contain_text("保存し直してください")
    press(page, "閉じる")

    upload(page, "<b>顧客.csv", LIST)
    pick(page, MARKUP, "グループ")
    expect(page.get_by_role("combobox", name=MARKUP)).to_have_value("グループ")
    pick(page, "欄A", "会社名")
    expect(page.get_by_role("combobox", name="欄A")).to_have_value("会社名")
    press(page, "取り込む")
    expect(row(page, "兵庫県丹波篠山市網掛100")).to_be_visible()
    connected(page)
    expect(field(page, MARKUP)).to_have_value(MARKUP)

    press(page, "取り込み・書き出し")
    with page.expect_download() as download:
        page.get_by_text("CSV に書き出す").click()
    lines = list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert lines[::2] == [["欄A", "〒", "ところ", MARKUP], ["髙架 花子", "", "兵庫県篠山市網掛100", "'=1+1"]]

    go(page, "デザイン")
    press(page, "裏面", exact=True)
    press(page, "文章", exact=True)
    go(page, "印刷")
    expect(page.get_by_text("差出人は印刷されません")).to_be_visible()
    press(page, "2 通の PDF を作る")
    expect(page.get_by_role("dialog", name="できました")).to_contain_text("「長辺とじ」")
    assert "髙架花子" in pages_of(fetched(page, "PDF を開いて印刷する"))[2]


def test_every_screen_of_an_empty_book_says_what_to_do(new_tab):
    page = new_tab()
    press(page, "空の住所録から始める")
    press(page, "作る")
    expect(page.get_by_role("button", name="宛先を入力する")).to_be_visible()
    connected(page)
    for name, advice in (
        ("確認", "重複をここでお知らせ"),
        ("印刷", "ここから印刷"),
        ("履歴", "年ごとに記録"),
    ):
        go(page, name)
        expect(page.get_by_text(advice)).to_be_visible()
    assert "年賀状" in fetched(page, "使い方").decode()


def test_a_damaged_book_offers_its_backup(new_tab, book):
    book.backups.take()
    book.close()
    book.path.write_bytes(book.path.read_bytes()[:5000])
    page = new_tab(path_of(book, "people"))

    press(page, "のバックアップを開く")
    expect(row(page, "架空 太郎")).to_be_visible()
