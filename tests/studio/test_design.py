"""デザイン, through whole tasks."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from pluto.book.keys import design_keys
from pluto.layout import Design
from pluto.layout.elements import Element
from pluto.studio.design.extras import PLACED_KEYS
from pluto.studio.widgets.key_fields import choices_of
from pluto.studio.wording import has_words
from tests.pdf.pages import texts
from tests.studio.conftest import compose, go, press, saved

# These are set by dragging, by pictures of the choices, or by buttons with words of their own.
WITHOUT_A_FIELD = {"paper", "boxes", "name_at", "element", "postage", "sender_side"}


def keys(book):
    return book.designs.current().keys


def handle(page, role):
    return page.locator(f'[data-role="{role}"]')


def field(page, label):
    return page.get_by_label(label, exact=True)


def panel(page, name):
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")


def redrawn(page, action):
    """Does something, and waits for the card that it changes."""
    before = page.locator(".card img").get_attribute("src")
    action()
    page.wait_for_function("before => document.querySelector('.card img')?.src !== before", arg=before)


def drag(page, target, right, down, *, free=False):
    """By so many millimetres of a postcard."""
    pixels, box = page.locator(".card").bounding_box()["height"] / 148, target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    if free:
        page.keyboard.down("Alt")
    page.mouse.move(x + right * pixels, y + down * pixels, steps=2)
    page.mouse.up()
    page.keyboard.up("Alt")


def enter(page, label, value):
    field(page, label).fill(value)
    field(page, label).press("Enter")


def card_texts(book, person):
    engine = book.tickets.engine(book.tickets.for_card())
    return texts(engine.pdf(engine.check(book.people.get(person)).piece))


def test_every_key_of_a_design_has_a_place_and_words():
    assert design_keys() >= PLACED_KEYS
    wanted = [f"design.{key}" for key in design_keys() - WITHOUT_A_FIELD]
    for topic, model, names in (
        ("design", Design, design_keys()),
        ("element", Element, ("anchor", "fit", "correction")),
    ):
        for key in set(names) - WITHOUT_A_FIELD - {"direction"}:
            wanted += [f"{topic}.{key}-{one}" for one in choices_of(model.model_fields[key])]
    assert [key for key in wanted if not has_words(key)] == []


def test_a_back_with_each_persons_own_sentence_picture_and_code(screen, book, tmp_path):
    page = screen("design")
    press(page, "裏面", exact=True)
    expect(page.get_by_text("裏面はまだありません")).to_be_visible()
    press(page, "文章", exact=True)
    expect(field(page, "文章")).to_be_focused()
    field(page, "文章").fill("")
    compose(page, "きんが", "謹賀新年、")
    press(page, "住所録の項目を差し込む")
    page.locator(".q-menu").get_by_text("氏名", exact=True).click()
    expect(handle(page, "element 1")).to_have_attribute("aria-label", "文章「謹賀新年、{氏名}」")
    redrawn(page, lambda: press(page, "朱", exact=True))
    redrawn(page, lambda: enter(page, "大きさ", "１４"))

    page.get_by_text("一部の宛先だけに印刷する").click()
    field(page, "条件にする項目を加える").click()
    page.get_by_role("option", name="グループ").click()
    field(page, "グループ").click()
    page.get_by_role("option", name="親戚").click()
    expect(page.locator(".q-chip")).to_have_text(re.compile("^親戚"))
    assert [card_texts(book, person)[1] for person in (1, 2)] == ["謹賀新年、架空太郎", ""]
    assert (keys(book)["element"][0]["size"], keys(book)["element"][0]["color"]) == (14, "#b7282e")

    Image.new("L", (40, 40)).save(tmp_path / "絵 {1}.png")
    field(page, "画像を加える").set_input_files(tmp_path / "絵 {1}.png")
    expect(page.get_by_text("解像度が印刷には足りません")).to_be_visible()
    press(page, "QR コード", exact=True)
    expect(handle(page, "element 3")).to_have_attribute("aria-pressed", "true")
    redrawn(page, lambda: field(page, "QR コードの内容（URL など）").fill("https://example.com/{郵便番号}"))
    handle(page, "element 2").press("Delete")
    expect(handle(page, "element 3")).to_have_count(0)
    assert ["qr" in element for element in keys(book)["element"]] == [False, True]
    page.keyboard.press("Control+z")
    expect(handle(page, "element 3")).to_have_count(1)

    # Another window rearranges the elements, and then deletes the chosen one.
    handle(page, "element 3").focus()
    expect(field(page, "QR コードの内容（URL など）")).to_be_visible()
    text, picture, qr = keys(book)["element"]
    book.designs.update(1, {"element": [text, qr, picture]})
    expect(handle(page, "element 2")).to_have_attribute("aria-pressed", "true")
    book.designs.update(1, {"element": [text, picture]})
    expect(page.locator(".toast")).to_contain_text("別の画面で削除")
    expect(page.locator('[data-role][aria-pressed="true"]')).to_have_count(0)


def test_a_part_is_dragged_resized_nudged_and_typed_into_place(screen, book):
    page = screen("design")
    press(page, "裏面", exact=True)
    press(page, "QR コード", exact=True)
    expect(field(page, "左から")).to_have_value("40")
    qr = handle(page, "element 1")
    drag(page, qr, -20.2, -30.1)
    expect(field(page, "左から")).to_have_value("20")
    drag(page, qr, 20.7, 0)  # its middle snaps to the page's
    expect(field(page, "左から")).to_have_value("40")
    drag(page, qr.locator(".grip.se"), 10, 12)
    expect(field(page, "幅")).to_have_value("30")
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowDown"):
        qr.press(key)
    expect(field(page, "上から")).to_have_value("34.1")
    enter(page, "高さ", "abc")
    expect(page.locator(".alert")).to_contain_text("「高さ」に「abc」は使えません")
    redrawn(page, lambda: enter(page, "高さ", "２５"))
    saved(page)
    assert keys(book)["element"][0]["box"] == [42, 34.1, 30, 25]
    for label, value in (("高さ", "32"), ("左から", "40")):  # the nudges are one step
        press(page, "元に戻す", exact=True)
        expect(field(page, label)).to_have_value(value)


def test_an_impossible_design_says_why_at_its_part_and_keeps_the_last_card(screen, book):
    page = screen("design")
    good = page.locator(".card img").get_attribute("src")
    drag(page, handle(page, "sender"), 0, -30)
    expect(page.locator(".handles .fault")).to_contain_text(
        "「差出人」と「切手やくじの部分」が重なっています"
    )
    assert page.locator(".card img").get_attribute("src") == good
    desk = page.locator(".design-desk").element_handle()
    go(page, "履歴")  # which must first check everybody, and yet not come last
    go(page, "デザイン")
    desk.wait_for_element_state("hidden")
    expect(handle(page, "sender")).to_have_class(re.compile("faulty"))
    handle(page, "sender").click()
    press(page, "元の位置に戻す", exact=True)
    expect(page.locator(".fault")).to_have_count(0)

    panel(page, "表示・絵")
    press(page, "料金別納")
    expect(page.locator(".design-banner")).to_contain_text("「料金の表示」の場所がありません")
    press(page, "料金の表示を外す")
    expect(page.locator(".design-banner")).to_be_empty()
    assert keys(book).keys().isdisjoint({"boxes", "postage"})


def test_another_design_on_another_paper_with_a_saved_sender(screen, book):
    page = screen("design")
    panel(page, "差出人")
    press(page, "この差出人を登録")
    press(page, "デザインの追加・複製・削除")
    page.get_by_text("新しいデザイン").click()
    enter(page, "デザインの名前", "請求書")
    expect(page.locator(".design-head")).to_contain_text("請求書")
    redrawn(page, lambda: press(page, "印刷しない"))
    redrawn(page, lambda: press(page, "見本 一郎", exact=True))
    panel(page, "用紙")
    redrawn(page, lambda: press(page, "長形3号"))
    expect(page.get_by_role("button", name="長形3号")).to_be_focused()
    panel(page, "文字")
    for choice in ("算用数字", "ゴシック"):
        redrawn(page, lambda choice=choice: press(page, choice, exact=True))
    panel(page, "表示・絵")
    field(page, "選ぶか、入力して Enter").click()
    redrawn(page, page.get_by_role("option", name="請求書在中").click)
    assert all(words in card_texts(book, 1)[0] for words in ("請求書在中", "見本一郎", "１︱２︱３"))
    assert [design.keys["paper"] for design in book.designs.all()] == ["nenga", "naga3"]


def test_one_card_is_adjusted_and_no_other(screen, book):
    page = screen("design")
    redrawn(page, lambda: press(page, "次の宛先"))
    person, design = book.search.hardest()[1], book.designs.current().id
    press(page, "この人だけ調整")
    expect(handle(page, "address")).to_be_visible()
    redrawn(page, lambda: drag(page, handle(page, "name"), -3, 0, free=True))
    size = field(page, "大きさ")
    redrawn(page, lambda: (size.last.fill("80"), size.last.press("Enter")))
    redrawn(page, lambda: press(page, "名前を小さく"))
    redrawn(page, lambda: (size.first.fill("90"), size.first.press("Enter")))
    redrawn(page, page.locator(".breakable").first.get_by_role("button").nth(3).click)
    adjustments = book.designs.adjustments(design)
    assert list(adjustments) == [person]
    assert adjustments[person]["name"] == {"x": pytest.approx(-3, abs=0.3), "scale": 0.75}
    assert adjustments[person]["address"] == {"scale": 0.9}
    assert len(adjustments[person]["breaks"]) == 1
    redrawn(page, lambda: press(page, "横書き"))
    expect(page.locator(".toast")).to_contain_text("「この人だけ調整」の 1 件は")
    assert book.designs.adjustments(design) == {}
    redrawn(page, lambda: press(page, "縦書き"))
    assert book.designs.adjustments(design) == adjustments
    redrawn(page, lambda: press(page, "この人の調整をすべて戻す"))
    assert book.designs.adjustments(design) == {}


def test_pictures_in_use_stay_labels_lose_the_back_and_an_empty_book_has_a_made_up_card(screen, book):
    elements = [{"image": "{メモ}", "side": "back", "box": [10, 10, 20, 20]}]
    book.designs.update(
        book.designs.current().id, {"element": elements, "sender_side": "back", "code_offset_x": 2}
    )
    for name in ("used.png", "spare.png"):
        book.files.add(name, b"")
    book.people.fill([1], book.settings.columns.names.index("メモ"), "USED.png")
    page = screen("design")
    panel(page, "その他")
    expect(page.get_by_role("button", name="「used.png」を削除")).to_be_disabled()
    expect(page.get_by_role("button", name="「spare.png」を削除")).to_be_enabled()
    panel(page, "用紙")
    press(page, "28362")
    expect(page.locator(".toast")).to_contain_text("置き直しました")
    press(page, "裏面を外す")
    expect(page.get_by_text("ラベル用紙には、裏面も")).to_have_count(0)
    assert keys(book).keys().isdisjoint({"element", "sender_side", "code_offset_x"})
    assert keys(book)["sender_name"]

    book.people.delete(book.people.ids())
    expect(page.get_by_text("見本の宛名で表示しています")).to_be_visible()
    for paper in ("往復はがき", "窓付き封筒用", "28362"):
        panel(page, "用紙")
        redrawn(page, lambda paper=paper: press(page, paper))
        for name in ("文字", "差出人", "表示・絵", "その他"):
            panel(page, name)
    expect(page.get_by_role("button", name="裏面", exact=True)).to_have_count(0)
