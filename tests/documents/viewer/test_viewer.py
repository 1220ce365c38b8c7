"""index.html, opened from the disk in a real Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

import pluto.api.documents
from tests.documents.samples import pdf, write

MARKUP = "</script><img src=x onerror=alert(1)>"
NAME = "<b>見本 #1 100%.pdf"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def results(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    write(folder / "in" / NAME, pdf("表紙", "御請\n求書 ＡＢＣ", MARKUP, "請求の内訳 1〜2", size=(842, 595)))
    write(folder / "in" / "empty.doc", b"")
    pluto.api.documents.preview(folder / "in", folder / "out", lang="en", workers=1)
    return folder / "out"


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def page(results, browser):
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
    page.goto((results / NAME / "index.html").as_uri())
    yield page
    page.close()
    assert trouble == []


def shows(image, name):
    expect(image).to_be_visible()
    expect(image).to_have_js_property("complete", True)
    assert image.evaluate("image => image.naturalWidth && image.src").endswith(name)


def point_at(page, share):
    box = page.locator(".cover").bounding_box()
    place = (box["x"] + box["width"] * share, box["y"] + 40)
    page.mouse.move(*place)
    return place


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
    for number in (2, 4, 2):
        shows(page.locator("#page"), f"{number:04}.webp")
        page.keyboard.press("Enter")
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
