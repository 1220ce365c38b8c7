"""Baseline: vertical 100x148 mm postcards with Pango + Cairo, one multi-page PDF.

Usage: /usr/bin/python3 pango_baseline.py INPUT.csv OUTPUT.pdf

INPUT.csv is UTF-8 with the header 郵便番号,住所,氏名. The first space in 住所
splits it into two lines. Each line is measured, then shrunk to fit; the name is
set one character at a time. The barcode has the 67 bars of a Japan Post customer
barcode but is a drawing workload only: do not post it.

Debian: python3-gi python3-gi-cairo gir1.2-pango-1.0 fonts-ipaexfont-mincho.
Set PANGO_BASELINE_FONT to use another font family.
"""

import csv
import math
import os
import re
import sys
from pathlib import Path

import cairo
import gi
from postcard import HEIGHT, MM, SENDER, WIDTH, ZIP_X, bars, name_cells

gi.require_version("Pango", "1.0")
gi.require_version("PangoCairo", "1.0")
from gi.repository import Pango, PangoCairo  # noqa: E402

FAMILY = os.environ.get("PANGO_BASELINE_FONT", "IPAexMincho")


def make_layout(gravity):
    context = PangoCairo.FontMap.get_default().create_context()
    options = cairo.FontOptions()
    options.set_hint_metrics(cairo.HINT_METRICS_OFF)
    options.set_hint_style(cairo.HINT_STYLE_NONE)
    PangoCairo.context_set_font_options(context, options)
    context.set_round_glyph_positions(False)
    context.set_language(Pango.Language.from_string("ja"))
    context.set_base_gravity(gravity)
    context.set_gravity_hint(Pango.GravityHint.STRONG)
    return Pango.Layout.new(context)


class Typesetter:
    """Keeps layouts and font descriptions between pages, as a careful user would."""

    def __init__(self):
        self.horizontal = make_layout(Pango.Gravity.SOUTH)
        self.vertical = make_layout(Pango.Gravity.EAST)
        self.fonts = {}
        self.sender = []
        for text in SENDER:
            layout = make_layout(Pango.Gravity.EAST)
            self.measure(layout, text, 9)
            self.sender.append(layout)

    def measure(self, layout, text, size):
        size = math.floor(size * 10) / 10
        if size not in self.fonts:
            font = Pango.FontDescription.from_string(FAMILY)
            font.set_absolute_size(size * Pango.SCALE)
            self.fonts[size] = font
        layout.set_font_description(self.fonts[size])
        layout.set_text(text, -1)
        length, breadth = layout.get_size()
        return length / Pango.SCALE, breadth / Pango.SCALE

    @staticmethod
    def show_vertical(cr, layout, right, top):
        cr.save()
        cr.translate(right, top)
        cr.rotate(math.pi / 2)
        cr.move_to(0, 0)
        PangoCairo.show_layout(cr, layout)
        cr.restore()

    def line(self, cr, text, size, x, top, room, align_bottom=False):
        length, breadth = self.measure(self.vertical, text, size)
        if length > room:
            length, breadth = self.measure(self.vertical, text, size * room / length)
        if align_bottom:
            top += room - length
        self.show_vertical(cr, self.vertical, x + breadth / 2, top)

    def page(self, cr, postal, address, name):
        postal = re.sub("[^0-9]", "", postal)[:7]
        for digit, x in zip(postal, ZIP_X, strict=False):
            width, height = self.measure(self.horizontal, digit, 16)
            cr.move_to(x * MM - width / 2, 16 * MM - height / 2)
            PangoCairo.show_layout(cr, self.horizontal)

        line1, _, line2 = address.replace("　", " ").partition(" ")
        self.line(cr, line1, 15, 88 * MM, 26 * MM, 104 * MM)
        self.line(cr, line2, 13, 80 * MM, 70 * MM, 60 * MM, align_bottom=True)

        for char, size, y in name_cells(name):
            _, breadth = self.measure(self.vertical, char, size)
            self.show_vertical(cr, self.vertical, 52 * MM + breadth / 2, y)

        for i, layout in enumerate(self.sender):
            self.show_vertical(cr, layout, (23.5 - 5 * i) * MM, (66 + 8 * i) * MM)

        for bar in bars(postal, line1):
            cr.rectangle(*bar)
        cr.fill()
        cr.show_page()


def main(source, target):
    typesetter = Typesetter()
    with Path(source).open(encoding="utf-8-sig", newline="") as file:
        surface = cairo.PDFSurface(target, WIDTH, HEIGHT)
        cr = cairo.Context(surface)
        for row in csv.DictReader(file):
            typesetter.page(cr, row["郵便番号"], row["住所"], row["氏名"])
        surface.finish()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
