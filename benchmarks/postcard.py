"""The page that the baselines draw, in points from the top left."""

import re

MM = 72 / 25.4
WIDTH, HEIGHT = 100 * MM, 148 * MM
ZIP_X = [46.85, 53.85, 60.85, 68.45, 75.25, 82.05, 88.85]  # box centres, mm
SENDER = ["東京都千代田区丸の内一丁目九－一", "株式会社プルート印刷", "営業部　山田太郎"]
BARS = dict(zip("0123456789-", "144 114 132 312 123 141 321 213 231 411 414".split(), strict=True))
BAR_SHAPE = {"1": (0, 3.6), "2": (0, 2.4), "3": (1.2, 2.4), "4": (1.2, 1.2)}  # top, height
DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")


def barcode(postal, address):
    """Return 67 bar types: start, 20 symbols, check symbol, stop."""
    body = (postal + "-".join(re.findall("[0-9]+", address.translate(DIGITS))))[:20]
    total = sum(10 if c == "-" else int(c) for c in body) + 14 * (20 - len(body))
    check = "0123456789-"[-total % 19 % 11]
    return "13" + "".join(BARS[c] for c in body) + "432" * (20 - len(body)) + BARS[check] + "31"


def bars(postal, address):
    """Each bar's left, top, width and height."""
    for i, bar in enumerate(barcode(postal, address)):
        top, height = BAR_SHAPE[bar]
        yield (10 + 1.2 * i) * MM, (134 + top) * MM, 0.6 * MM, height * MM


def name_cells(name):
    """Each character of the spread name and its honorific, with its size and its top."""
    name = name.replace("　", " ") + " 様"
    cells = len(name) - 0.6 * name.count(" ")  # a space takes 0.4 of a cell
    size = min(28, 90 * MM / cells)
    step = (90 * MM - size) / (cells - 1)
    y = 34 * MM
    for char in name:
        if char != " ":
            yield char, size, y
        y += step * (0.4 if char == " " else 1)
