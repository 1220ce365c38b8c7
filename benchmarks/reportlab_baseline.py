"""Baseline: the postcard of pango_baseline.py with ReportLab, in one PDF with an embedded font.

Usage: reportlab_baseline.py INPUT.csv OUTPUT.pdf

ReportLab has no vertical writing for embedded fonts, so characters are stacked without their vertical forms.
"""

import csv
import re
import sys
from pathlib import Path

from postcard import HEIGHT, MM, SENDER, WIDTH, ZIP_X, bars, name_cells
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

FONT_FILE = "/usr/share/fonts/opentype/ipaexfont-mincho/ipaexm.ttf"


def column(text, chars, size, x, top, room=None, align_bottom=False):
    if chars and room:
        size = min(size, room / len(chars))
        top += (room - size * len(chars)) * align_bottom
    text.setFont("Mincho", size, leading=size)
    text.setTextOrigin(x - size / 2, HEIGHT - top - size * 0.88)
    for char in chars:
        text.textLine(char)


def page(canvas, postal, address, name):
    postal = re.sub("[^0-9]", "", postal)[:7]
    line1, _, line2 = address.replace("　", " ").partition(" ")
    text = canvas.beginText()
    text.setFont("Mincho", 16)
    for digit, x in zip(postal, ZIP_X, strict=False):
        text.setTextOrigin(x * MM - 5, HEIGHT - 18 * MM)
        text.textOut(digit)
    column(text, line1, 15, 88 * MM, 26 * MM, 104 * MM)
    column(text, line2, 13, 80 * MM, 70 * MM, 60 * MM, align_bottom=True)
    for char, size, y in name_cells(name):
        column(text, char, size, 52 * MM, y)
    canvas.drawText(text)
    canvas.doForm("sender")
    path = canvas.beginPath()
    for left, top, width, height in bars(postal, line1):
        path.rect(left, HEIGHT - top - height, width, height)
    canvas.drawPath(path, stroke=0, fill=1)
    canvas.showPage()


def add_sender(canvas):
    canvas.beginForm("sender")
    text = canvas.beginText()
    for i, line in enumerate(SENDER):
        column(text, line, 9, (22 - 5 * i) * MM, (66 + 8 * i) * MM)
    canvas.drawText(text)
    canvas.endForm()


def main(source, target):
    registerFont(TTFont("Mincho", FONT_FILE))
    canvas = Canvas(target, (WIDTH, HEIGHT), pageCompression=0)
    add_sender(canvas)
    with Path(source).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            page(canvas, row["郵便番号"], row["住所"], row["氏名"])
    canvas.save()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
