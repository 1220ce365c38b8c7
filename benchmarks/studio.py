"""Drives the studio in Chromium on a book of 100,000 people, and prints each figure beside its limit. Linux only.

It ends with an error if a step takes longer than `--patience` allows.
"""

import argparse
import os
import select
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from statistics import median

from PIL import Image
from playwright.sync_api import Error, sync_playwright
from timing import measure

from pluto.book import Book

HERE = Path(__file__).parent
FIRST_ROW = "[row-index='0'] [col-id=name]:not(:empty)"
ROWS, TOTAL, CARD = ".ag-row [col-id=name]", ".list-foot > .soft", ".card img"
LONG_STEP = 6  # times the patience, for a step that goes through the whole list
# Milliseconds from the user's next key, click or drop until each of these parts has changed, and has been painted.
WATCH = """selectors => {
    const read = selector =>
        [...document.querySelectorAll(selector)].map(one => one.src ?? one.textContent).sort().join("");
    const before = selectors.map(read);
    let start;
    for (const type of ["input", "pointerup"]) {
        addEventListener(type, event => start ??= event.timeStamp, { capture: true, once: true });
    }
    window.waited = new Promise(resolve => {
        const observer = new MutationObserver(() => {
            if (!selectors.map(read).every((now, at) => now && now !== before[at])) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["src"] });
    });
}"""
WAITED = (
    "limit => Promise.race([waited, new Promise((_, fail) => setTimeout(fail, limit, 'nothing changed'))])"
)


def family(pid):
    """A process and all its descendants."""
    found = [pid]
    for path in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += [one for child in path.read_text().split() for one in family(child)]
    return found


class Memory(threading.Thread):
    """The peak of what a process and its children hold together, with shared pages counted once."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self._pid, self._peak = pid, 0

    def run(self):
        while Path(f"/proc/{self._pid}").exists():
            with suppress(OSError, IndexError):
                rollups = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in family(self._pid)]
                self._peak = max(self._peak, sum(int(text.split("\nPss:")[1].split()[0]) for text in rollups))
            time.sleep(0.25)

    def report(self, when):
        """Prints the peak since the last report."""
        print(f"{'memory, ' + when:30} {self._peak / 1024:6.0f} MB  at most 500 MB", flush=True)
        self._peak = 0


class User:
    """Does each step in the page, and gives up on one that takes more than `patience` seconds."""

    def __init__(self, page, patience):
        self.page, self.patience = page, patience
        page.set_default_timeout(patience * 1000)

    @contextmanager
    def studio(self, *words):
        """Starts one, opens it, and yields its `Memory`."""
        command = [
            sys.executable,
            "-m",
            "pluto",
            "studio",
            "--no-browser",
            "--port",
            "0",
            "--lang",
            "ja",
            *words,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                if not select.select([process.stdout], [], [], self.patience)[0]:
                    sys.exit("The studio did not start.")
                (memory := Memory(process.pid)).start()
                self.page.goto(process.stdout.readline().strip())
                yield memory
                self.page.goto("about:blank")
            finally:
                process.terminate()

    def seconds(self, control, until):
        control.wait_for()
        self.page.wait_for_function("window.did_handshake")
        started = time.perf_counter()
        control.click()
        until.wait_for(timeout=self.patience * 1000 * LONG_STEP)
        return time.perf_counter() - started

    def time(self, what, limit, changes, acts):
        """Prints how long each of the acts takes to change these parts of the page."""
        times = []
        for act in acts:
            self.page.wait_for_timeout(400)
            self.page.evaluate(WATCH, changes)
            try:
                act()
                times.append(self.page.evaluate(WAITED, self.patience * 1000))
            except Error as error:
                sys.exit(f"Stalled at {what}, step {len(times) + 1}: {error.message}")
        each = " ".join(f"{one:.0f}" for one in times)
        print(f"{what:30} {median(times):6.0f} ms  at most {limit} ms; the median of {each}", flush=True)

    def find(self):
        page = self.page
        search = page.get_by_role("searchbox")
        texts = ("大阪", "東京 1-2", "京", "県 1", "")
        self.time("search", 300, [TOTAL, ROWS], [partial(search.fill, text) for text in texts])
        # Addresses go by postal code first, so the one order after the other would show the same rows.
        names = ("住所", "宛名", "郵便番号", "郵便番号")
        headers = [page.get_by_role("columnheader", name=name, exact=True) for name in names]
        headers.append(page.locator(".ag-header-cell[col-id^=c]").first)  # one of the list's own columns
        self.time("sort", 300, [ROWS], [header.click for header in headers])

        def choose(name):
            page.get_by_role("button", name="絞り込み").click()
            page.wait_for_timeout(400)
            page.evaluate(WATCH, [TOTAL, ROWS])  # anew, from the click in the menu
            page.locator(".q-menu").get_by_text(name).click()

        self.time("filter", 300, [], [partial(choose, name) for name in ("確認が必要", "すべて") * 2])

    def type(self):
        self.page.locator(".form").get_by_role("textbox").first.fill("見本")
        keys = [partial(self.page.keyboard.insert_text, key) for key in "架空太郎丸"]
        self.time("keystroke to card", 150, [CARD], keys)

    def drag(self, book):
        """The postal code goes to and fro, further than it would snap back."""
        page, handle = self.page, self.page.locator("[data-role=code]")

        def drag_by(pixels):
            box = handle.bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            page.mouse.move(x, y)
            page.mouse.down()
            page.mouse.move(x + pixels, y, steps=4)
            page.wait_for_timeout(200)
            page.mouse.up()

        drags = [partial(drag_by, pixels) for pixels in (-30, 20, -20, 20, -20)]
        self.go("デザイン")
        handle.wait_for()
        self.time("drag's end to card", 150, [CARD], drags)
        add_photograph(book)
        page.locator(f"{CARD}[src^='data:image/jpeg']").wait_for()
        self.time("the same, over 12 megapixels", 150, [CARD], drags)

    def print_everybody(self):
        self.go("印刷")
        button = self.page.get_by_role("button", name="通の PDF を作る")
        button.wait_for(timeout=self.patience * 1000 * LONG_STEP)
        self.seconds(button, self.page.get_by_role("dialog", name="できました"))

    def go(self, screen):
        self.page.get_by_role("navigation").first.get_by_role("button", name=screen).click()


def add_photograph(path):
    """Noise at two scales, which makes a file of a photograph's size. The open studio follows the change."""
    grain = Image.effect_noise((4000, 3000), 12)
    shades = [Image.effect_noise((40, 30), 90).resize(grain.size, Image.Resampling.BICUBIC) for _ in "RGB"]
    photograph = Image.merge("RGB", [Image.blend(shade, grain, 0.3) for shade in shades])
    photograph.transpose(Image.Transpose.ROTATE_90).save(jpeg := BytesIO(), "JPEG", quality=92)
    with closing(Book(path)) as book, book.journal.change("design"):
        name = book.files.add("photograph.jpg", jpeg.getvalue())
        book.designs.update(book.designs.current().id, {"background": name})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", type=Path, help="a list of your own, in place of a generated one")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument(
        "--patience", type=int, default=20, help="seconds for a step; six times that for a long one"
    )
    options = parser.parse_args()
    python = "timeout", options.patience * LONG_STEP, sys.executable
    print(f"On {len(os.sched_getaffinity(0))} cores, with a load of {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        source, books = options.list or folder / "list.csv", folder / "books"
        if not options.list:
            measure(*python, HERE / "make_list.py", options.rows, source)
        measure(*python, "-m", "pluto", "address", "東京都千代田区丸の内1-9-1")  # builds the postal index
        check = measure(*python, "-m", "pluto", "check", source, "-o", folder / "checked").wall
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        user, first_row = User(page, options.patience), page.locator(FIRST_ROW)
        with user.studio("--books", books, source) as memory:
            took = user.seconds(page.get_by_role("button", name="取り込む"), first_row)
            ratio = f"{took / check:.1f}× pluto check ({check:.1f} s)"
            print(f"{'import and check':30} {took:6.1f} s   {ratio}; at most 3×")
            memory.report("importing")
            user.print_everybody()
            memory.report("printing after that")
        with user.studio("--books", books) as memory:
            print(
                f"{'open to first rows':30} {user.seconds(page.locator('.spine'), first_row):6.1f} s   at most 2 s"
            )
            user.find()
            user.type()
            user.drag(next(books.glob("*.pluto")))
            memory.report("editing")
            user.print_everybody()
            memory.report("printing the picture")


if __name__ == "__main__":
    main()
