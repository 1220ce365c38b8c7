"""Drives the studio in Chromium on a book of 100,000 people, and prints each figure beside its limit. Linux only."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright
from timing import measure

HERE = Path(__file__).parent
FIRST_ROW = "[row-index='0'] [col-id=address]:not(:empty)"
# Milliseconds from the user's next key or click until this part of the page has changed.
WATCH = """selector => {
    const read = () => [...document.querySelectorAll(selector)].map(one => one.src ?? one.textContent).join("");
    const before = read();
    let start;
    const begin = () => start = performance.now();
    for (const type of ["input", "click"]) addEventListener(type, begin, { capture: true, once: true });
    window.waited = new Promise(resolve => {
        const look = () =>
            read() && read() !== before ? resolve(performance.now() - start) : requestAnimationFrame(look);
        look();
    });
}"""


class Memory(threading.Thread):
    """The peak of what a process and its children hold together, with shared pages counted once."""

    def __init__(self):
        super().__init__(daemon=True)
        self.pid, self.megabytes = None, 0

    def run(self):
        while True:
            time.sleep(0.25)
            with suppress(OSError, StopIteration):
                self.megabytes = max(self.megabytes, self._held(self.pid) / 1024 if self.pid else 0)

    def _held(self, pid):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")).split()
        return next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) + sum(
            map(self._held, children)
        )


@contextmanager
def studio(memory, *words):
    command = [sys.executable, "-m", "pluto", "studio", "--no-browser", "--port", "0", "--lang", "ja", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        memory.pid = process.pid
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def seconds_to_rows(page, control):
    control.wait_for()
    page.wait_for_function("window.did_handshake")
    started = time.perf_counter()
    control.click()
    page.wait_for_selector(FIRST_ROW)
    return time.perf_counter() - started


def milliseconds(page, changes, act):
    page.evaluate(WATCH, changes)
    act()
    waited = page.evaluate("window.waited")
    page.wait_for_timeout(300)
    return waited


def use(page):
    search, total, rows = page.get_by_role("searchbox"), ".list-foot > .soft", "[col-id=address]"
    yield (
        "search",
        [milliseconds(page, total, lambda text=text: search.fill(text)) for text in ("大阪", "東京 1-2", "")],
        300,
    )
    headers = [page.get_by_role("columnheader", name=name) for name in ("宛名", "住所", "郵便番号")]
    yield "sort", [milliseconds(page, f".ag-row {rows}", header.click) for header in headers], 300
    page.get_by_role("button", name="絞り込み").click()
    yield "filter", [milliseconds(page, total, page.get_by_text("確認が必要な宛先").click)], 300
    page.get_by_role("button", name="確認が必要な宛先").click()
    page.wait_for_timeout(500)
    page.locator(".form").get_by_role("textbox").first.click()
    keys = [
        milliseconds(page, ".card img", lambda key=key: page.keyboard.insert_text(key))
        for key in "架空見本例"
    ]
    yield "keystroke to card", keys, 150


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", type=Path, help="a list of your own, in place of a generated one")
    parser.add_argument("--rows", type=int, default=100_000)
    options, memory = parser.parse_args(), Memory()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        source, books = options.list or folder / "list.csv", folder / "books"
        if not options.list:
            measure(sys.executable, HERE / "make_list.py", options.rows, source)
        measure(
            sys.executable, "-m", "pluto", "address", "東京都千代田区丸の内1-9-1"
        )  # builds the postal index
        check = measure(sys.executable, "-m", "pluto", "check", source, "-o", folder / "checked").wall
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(600_000)
        memory.start()
        with studio(memory, "--books", books, source) as url:
            page.goto(url)
            imported = seconds_to_rows(page, page.get_by_role("button", name="取り込む"))
        print(
            f"import and check   {imported:6.1f} s   {imported / check:.1f}× pluto check ({check:.1f} s); at most 3×"
        )
        with studio(memory, "--books", books) as url:
            page.goto(url)
            print(f"open to first rows {seconds_to_rows(page, page.locator('.spine')):6.1f} s   at most 2 s")
            for what, times, limit in use(page):
                print(f"{what:18} {median(times):6.0f} ms  slowest {max(times):.0f} ms; at most {limit} ms")
        print(
            f"memory             {memory.megabytes:6.0f} MB  at most 500 MB, on {len(os.sched_getaffinity(0))} cores"
        )


if __name__ == "__main__":
    main()
