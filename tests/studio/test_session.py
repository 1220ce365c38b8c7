"""A change that was shown as saved is never lost, and one that was not is never shown so."""

import resource
import shutil
import subprocess

from playwright.sync_api import expect

from pluto.address import postal_status
from pluto.address.folders import own_folder
from pluto.address.postal.rows import PostalData, PostalRow
from pluto.address.postal.store import install
from tests.book.conftest import cells
from tests.studio.conftest import Running, field, press, row, saved


def test_a_full_disk_and_a_stale_write_are_told_and_two_tabs_follow_each_other(screen, book, studio):
    page, two, usual = screen("people"), screen("people"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(studio.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        field(page, "氏名").fill("架空 次郎")
        expect(page.get_by_text("保存できていません")).to_be_visible()
        expect(page.get_by_role("alert")).to_contain_text("それまでの内容は無事です")
        assert cells(book, 1)["氏名"] == "架空 太郎"
    finally:
        resource.prlimit(studio.process.pid, resource.RLIMIT_FSIZE, usual)
    field(page, "連名").fill("")
    saved(page)
    assert cells(book, 1)["氏名"] == "架空 次郎"
    expect(field(two, "氏名")).to_have_value("架空 次郎")

    # Another computer's change, in the moment before the tabs hear of it.
    book.database.run("UPDATE people SET cells = json_set(cells, '$[0]', '架空 三号') WHERE id = 1")
    field(two, "氏名").fill("架空 二号")
    expect(two.get_by_role("alert")).to_contain_text("別の画面で先に変更")
    expect(field(two, "氏名")).to_have_value("架空 三号")
    assert cells(book, 1)["氏名"] == "架空 三号"


def test_a_second_studio_on_the_book_is_followed_and_can_be_killed(new_tab, screen, book, studio, tmp_path):
    first, other = (
        screen("people"),
        Running(tmp_path / "books", book.path, "--port", studio.origin.rpartition(":")[2]),
    )
    try:
        assert other.origin != studio.origin
        second = new_tab("/?" + other.url.partition("&")[2], at=other)
        expect(row(second, "架空 太郎")).to_be_visible()
        second.wait_for_function("window.did_handshake")
        field(second, "メモ").fill("保存された")
        saved(second)
    finally:
        other.stop()
    assert cells(book, 1)["メモ"] == "保存された"
    expect(field(first, "メモ")).to_have_value("保存された")
    expect(second.get_by_text("Pluto とつながっていません")).to_be_visible()
    second.close()
    new_tab.errors[:] = [
        error for error in new_tab.errors if "ERR_CONNECTION" not in error and "WebSocket" not in error
    ]


def test_fields_are_renamed_and_deleted_and_a_backup_is_restored(screen, book):
    book.settings.add_column("趣味")
    book.backups.take()
    book.people.delete([1])
    page = screen("people")
    press(page, "設定")
    page.get_by_text("項目の設定").click()
    expect(page.get_by_role("button", name="「氏名」を削除する")).to_be_hidden()
    press(page, "「趣味」の名前を変える")
    field(page, "項目の名前").fill("道楽")
    press(page, "変更する")
    press(page, "「道楽」を削除する")
    press(page, "項目を削除する")
    expect(page.get_by_text("道楽")).to_have_count(0)
    press(page, "閉じる")

    press(page, "設定")
    page.get_by_text("バックアップ").click()
    page.get_by_role("button", name="この時点に戻す").last.click()
    expect(row(page, "架空 太郎")).to_be_visible()
    expect(field(page, "趣味")).to_be_visible()


def test_starting_twice_gives_the_same_studio_which_drops_a_postal_update_and_quits(
    new_tab, tmp_path, monkeypatch
):
    postal_status()  # so that the bundled data's index is there to be copied
    for index in own_folder(lasting=False).glob("postal-*.index"):
        shutil.copy(index, tmp_path)
    monkeypatch.setenv("PLUTO_CACHE_DIR", str(tmp_path))
    install(PostalData("2000-01", [PostalRow("9990001", "架空県", "見本市", "本町")], []), None)
    first = Running(tmp_path / "books", "--port", "0", "--lang", "en")
    try:
        second = subprocess.run(first.process.args, capture_output=True, text=True, check=True)
        assert second.stdout.strip() == first.url
        page = new_tab(at=first)
        press(page, "Settings")
        page.get_by_text("Postal data").click()
        expect(page.get_by_role("dialog")).to_contain_text("is newer")
        press(page, "Use the bundled data")
        expect(page.get_by_role("dialog")).to_contain_text("as bundled")
        press(page, "Close")
        press(page, "Quit")
        press(page, "Quit now")
        assert first.process.wait() == 0
        expect(page.get_by_text("Pluto has ended")).to_be_visible()
        assert first.errors() == ""
    finally:
        first.stop()
