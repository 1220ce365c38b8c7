"""One studio for all tests, and a browser for each file. A test has its own book, and fails on any error of either."""

import os
import subprocess
import sys
from datetime import date
from itertools import count
from urllib.parse import urlsplit

import pypdfium2
import pytest
from playwright.sync_api import expect

from pluto.book import Book, Shelf
from pluto.studio.studio import key_of
from tests.browser import chromium

_numbers = count(1)


class Running:
    """`pluto studio` as a user starts it."""

    def __init__(self, books, *words):
        self.books, self._log = books, books.with_name(f"stderr-{next(_numbers)}")
        books.mkdir(exist_ok=True)
        command = [sys.executable, "-m", "pluto", "studio", "--books", books, "--no-browser", *words]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, env=os.environ | {"PLUTO_DEBUG": "1"}
            )
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.errors()
        self.origin = f"http://{urlsplit(self.url).netloc}"

    def errors(self):
        """What it has written to standard error since the last call."""
        text = self._log.read_text().strip("\0")
        self._log.write_text("")
        return text

    def stop(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    running = Running(tmp_path_factory.mktemp("studio") / "books", "--port", "0")
    yield running
    running.stop()


@pytest.fixture(scope="module")
def browser(program):
    with chromium(program, locale="ja-JP") as window:
        yield window


@pytest.fixture(scope="module")
def first_tab(browser):
    """Kept from test to test, as a new one takes a second."""
    return browser.new_page()


@pytest.fixture
def new_tab(browser, first_tab, studio):
    """Opens a tab at a path of the studio, once its websocket is up."""
    pages, errors, listeners = [], [], {}

    def open_tab(path="/", at=studio):
        pages.append(page := browser.new_page() if pages else first_tab)
        own = (at.origin, "data:", "blob:")
        listeners[page] = {
            "console": lambda message: message.type == "error" and errors.append(message.text),
            "pageerror": lambda error: errors.append(str(error)),
            "request": lambda request: request.url.startswith(own) or errors.append(request.url),
        }
        for event, listener in listeners[page].items():
            page.on(event, listener)
        browser.request.get(at.url.partition("&")[0], max_redirects=0)
        page.goto(at.origin + path)
        connected(page)
        return page

    open_tab.errors = errors
    yield open_tab
    for event, listener in listeners.get(first_tab, {}).items():
        first_tab.remove_listener(event, listener)
    first_tab.goto("about:blank")
    for page in pages[1:]:
        page.close()
    assert errors == []
    assert studio.errors() == ""


@pytest.fixture
def book(studio):
    """A sample book in the studio's folder, open in the test's process too."""
    made = Shelf(studio.books).create_sample(date.today())
    opened = Book(made.rename(made.with_stem(f"見本 {next(_numbers)}")))
    opened.checks.refresh()
    yield opened
    opened.close()


@pytest.fixture
def screen(new_tab, book):
    """Opens a screen of `book`: people, review, design, print or history."""
    return lambda name: new_tab(path_of(book, name))


def path_of(book, name):
    return f"/books/{key_of(book.path)}/{name}"


def connected(page):
    page.wait_for_function("window.did_handshake")


def press(page, name, **options):
    page.get_by_role("button", name=name, **options).click()


def saved(page):
    expect(page.get_by_text("保存済み", exact=True)).to_be_visible()


def compose(page, reading, text):
    """Types as a Japanese IME does: a reading, its conversion, and the Enter that confirms it."""
    ime = page.context.new_cdp_session(page)
    for stage in (reading[:1], reading, text):
        ime.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229}
        )
        ime.send(
            "Input.imeSetComposition",
            {"text": stage, "selectionStart": len(stage), "selectionEnd": len(stage)},
        )
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    ime.send("Input.insertText", {"text": text})
    ime.detach()


def go(page, name):
    page.get_by_role("navigation").first.get_by_role("button", name=name).click()


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def row(page, name):
    return page.get_by_role("gridcell", name=name, exact=True).first


def fetched(page, link):
    """What a link that opens in a new tab leads to."""
    origin = f"http://{urlsplit(page.url).netloc}"
    return page.request.get(origin + page.get_by_role("link", name=link).get_attribute("href")).body()


def pages_of(pdf):
    """The text of each page, without spaces."""
    with pypdfium2.PdfDocument(pdf) as document:
        return ["".join(page.get_textpage().get_text_range().split()) for page in document]
