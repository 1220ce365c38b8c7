"""index.html, opened from the disk in a real Chromium."""

import pytest
from playwright.sync_api import expect

import pluto.api.documents
from tests.browser import chromium, watched
from tests.documents.samples import pdf, write

MARKUP = "</script><img src=x onerror=alert(1)>"
NAME = "<b>見本 #1 100%.pdf"


@pytest.fixture(scope="module")
def results(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    write(
        folder / "in" / NAME,
        pdf("表紙", "御請\n求書 ＡＢＣ", MARKUP, "請求の内訳 1〜2\n髙橋への請求", size=(842, 595)),
    )
    write(folder / "in/sub/大きい.pdf", pdf("縦に書く", vertical=True, rotate=90) + bytes(2 << 20))
    write(folder / "in" / "empty.doc", b"")
    pluto.api.documents.preview(folder / "in", folder / "out", lang="en", workers=1)
    return folder / "out"


@pytest.fixture(scope="module")
def tab(program):
    with chromium(program, offline=True) as window:
        yield window.new_page()


@pytest.fixture
def page(results, tab):
    with watched(tab, lambda url: url.startswith("file:")):
        tab.goto((results / NAME / "index.html").as_uri())
        yield tab


def shows(image, name):
    expect(image).to_be_visible()
    expect(image).to_have_js_property("complete", True)
    assert image.evaluate("image => image.naturalWidth && image.src").endswith(name)


def point_at(page, share):
    box = page.locator(".cover").first.bounding_box()
    place = (box["x"] + box["width"] * share, box["y"] + 40)
    page.mouse.move(*place)
    return place


def in_points(page, selector, page_width=842):
    """Left, top, width and height on the PDF's page."""
    box, sheet = (page.locator(one).bounding_box() for one in (selector, "#page"))
    place = (box["x"] - sheet["x"], box["y"] - sheet["y"], box["width"], box["height"])
    return [one * page_width / sheet["width"] for one in place]


def test_the_thumbnail_flips_and_a_click_opens_that_page(page):
    expect(page.locator("h1")).to_have_text(NAME)
    for share, name in ((0.99, "0004.webp"), (0.3, "0002.webp"), (1.2, "thumbnail.webp")):
        point_at(page, share)
        shows(page.locator(".cover img"), name)
    page.mouse.click(*point_at(page, 0.6))
    shows(page.locator("#page"), "0003.webp")
    page.reload()
    shows(page.locator("#page"), "0003.webp")


def test_keys(page):
    page.mouse.click(*point_at(page, 0.1))
    for key, number in (
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("End", 4),
        ("PageDown", 4),
        ("Home", 1),
        ("Space", 2),
    ):
        page.keyboard.press(key)
        shows(page.locator("#page"), f"{number:04}.webp")
    assert page.locator("#page").bounding_box()["height"] < page.viewport_size["height"]
    page.keyboard.press("z")
    assert page.locator("#page").bounding_box()["width"] == 1600
    page.keyboard.press("T")
    expect(page.locator("#text")).to_contain_text("ＡＢＣ")
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_be_hidden()


def test_search(page):
    page.keyboard.press("/")
    page.keyboard.insert_text("請求")
    expect(page.locator("#hits mark")).to_have_text(["請 求", "請求"])
    for number, count, marks in (
        (2, 1, ["請", "求"]),
        (4, 2, ["請求"] * 2),
        (4, 3, ["請求"] * 2),
        (2, 1, ["請", "求"]),
    ):
        shows(page.locator("#page"), f"{number:04}.webp")
        expect(page.locator("#count")).to_have_text(f"{count} / 3")
        expect(page.locator("#layer mark")).to_have_text(marks)
        page.keyboard.press("Enter")
    page.click("#previous-hit")
    page.click("#previous-hit")
    expect(page.locator("#count")).to_have_text("3 / 3")
    assert in_points(page, "#layer .current") == pytest.approx([20 + 4 * 12, 58 - 13, 24, 16], abs=3)
    page.fill("#query", "高橋")
    expect(page.locator("#layer mark")).to_have_text("髙橋")
    page.fill("#query", "abc 書")
    expect(page.locator("#found")).to_have_text("Pages found: 1")
    page.fill("#query", "1～2")
    expect(page.locator("#hits mark")).to_have_text("1〜2")
    page.fill("#query", "alert(1)")
    expect(page.locator("#hits button")).to_contain_text("<img src=x onerror=alert(1)>")
    shows(page.locator("#page"), "0003.webp")


def test_a_folder_lists_its_documents_and_what_went_wrong(page, results):
    page.goto((results / "index.html").as_uri())
    expect(page.locator("details")).to_contain_text("empty.doc The file is empty")
    page.mouse.click(*point_at(page, 0.9))
    shows(page.locator("#page"), "0004.webp")
    page.click("#listing")
    page.click("img[alt='sub/大きい.pdf']")
    expect(page.locator("#viewer").get_by_role("link", name="PDF")).to_have_attribute("href", "document.pdf")
    # The column, turned with its page, runs leftwards from the right edge.
    assert in_points(page, "#layer span", 595) == pytest.approx([595 - 40 - 48, 380 - 6, 48, 12], abs=3)
    address = page.locator("#viewer .download").evaluate("link => link.href")
    assert address == (results / "sub/大きい.pdf/download/大きい.pdf").as_uri()
    assert (results / "sub/大きい.pdf/download/大きい.pdf").stat().st_size > 2 << 20
    page.click("#listing")
    assert page.url == (results / "index.html").as_uri()


def test_text_is_selected_with_the_mouse_and_the_download_has_its_name(page, results):
    page.keyboard.press("End")
    first, last = (page.locator("#layer span").nth(at).bounding_box() for at in (0, -1))
    page.mouse.move(first["x"] + 1, first["y"] + 5)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] - 1, last["y"] + 5)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()") == "請求の内訳 1〜2\n髙橋への請求"
    with page.expect_download() as download:
        page.click("#viewer .download")
    assert download.value.suggested_filename == "_b_見本 #1 100%.pdf"
    assert download.value.path().read_bytes() == (results / NAME / "document.pdf").read_bytes()


def test_an_input_method_only_types(page):
    page.keyboard.press("/")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Input.imeSetComposition", {"text": "内訳", "selectionStart": 2, "selectionEnd": 2})
    for key in (" ", "ArrowDown", "ArrowRight", "Enter", "Escape"):
        devtools.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
        )
    expect(page.locator("#query")).to_be_focused()
    shows(page.locator("#page"), "0001.webp")
    page.keyboard.insert_text("内訳")
    shows(page.locator("#page"), "0004.webp")


def test_zoom_and_a_phone(page):
    def width():
        return page.locator("#page").bounding_box()["width"]

    page.keyboard.press("z")
    widths = [(page.keyboard.press(key), width())[1] for key in "++---"]
    assert widths == [2000, 2400, 2000, 1600, 1280]
    page.click("#fit-width")
    assert 1240 < width() < 1280
    page.set_viewport_size({"width": 390, "height": 800})
    page.fill("#query", "請求")
    expect(page.locator("#hits button").first).to_be_in_viewport()
    expect(page.locator("#layer .current").first).to_be_in_viewport()
    assert 350 < width() < 390
    assert page.locator("#stage").bounding_box()["height"] > 480
