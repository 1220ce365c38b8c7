"""Times cards that each have their own sentence and QR code on the back, beside ReportLab drawing the same."""

import argparse
import csv
import json
import sys
import tempfile
from pathlib import Path

from postcard import HEIGHT, MM, SENDER, WIDTH
from timing import measure
from typeset import head, make_list

SENTENCE = "{氏名}様、ただいま{ポイント}ポイントです。今月中にご来店いただくと、ポイントが二倍になります。"
URL = "https://example.com/r/{会員番号}"
TICKET = f"""
barcode = true
sender_address = "{SENDER[0]}"
sender_name = "{SENDER[1]}"
[[element]]
side = "back"
box = [10, 20, 80, 60]
text = "{SENTENCE}"
[[element]]
side = "back"
box = [8, 118, 20, 20]
qr = "{URL}"
"""


def with_members(source):
    target = source.with_name("members.csv")
    with (
        source.open(encoding="utf-8-sig", newline="") as rows,
        target.open("w", encoding="utf-8", newline="") as file,
    ):
        for number, row in enumerate(csv.reader(rows)):
            own = (f"M{number:08}", f"{number * 7919 % 100_000:,}") if number else ("会員番号", "ポイント")
            csv.writer(file).writerow([*row, *own])
    return target


def reportlab(source, target):
    from reportlab.graphics.barcode.qr import QrCode
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfbase.ttfonts import TTFont
    from reportlab.pdfgen.canvas import Canvas
    from reportlab.platypus import Paragraph
    from reportlab_baseline import FONT_FILE, add_sender, page

    registerFont(TTFont("Mincho", FONT_FILE))
    canvas = Canvas(target, (WIDTH, HEIGHT), pageCompression=0)
    add_sender(canvas)
    style = ParagraphStyle("back", fontName="Mincho", fontSize=10, leading=15, wordWrap="CJK")
    with Path(source).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            page(canvas, row["郵便番号"], row["住所"], row["氏名"])
            text = Paragraph(SENTENCE.format_map(row), style)
            text.drawOn(canvas, 10 * MM, HEIGHT - 20 * MM - text.wrap(80 * MM, 60 * MM)[1])
            QrCode(URL.format_map(row), width=20 * MM, height=20 * MM, qrLevel="M").drawOn(
                canvas, 8 * MM, 10 * MM
            )
            canvas.showPage()
    canvas.save()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--peer-rows", type=int, default=1000)
    parser.add_argument("--peer", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        return reportlab(*args.peer)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = with_members(make_list(folder, args.rows))
        (folder / "job.toml").write_text(TICKET, "utf-8")
        peer = measure(sys.executable, __file__, "--peer", head(source, args.peer_rows), folder / "peer.pdf")
        ours = measure(
            sys.executable,
            "-m",
            "pluto",
            "typeset",
            source,
            "--ticket",
            folder / "job.toml",
            "-o",
            folder / "out",
        )
        printed = json.loads((folder / "out/summary.json").read_text("utf-8"))["printed"]
    for name, cards, cost in (("ReportLab", args.peer_rows, peer), ("Pluto", printed, ours)):
        rate = 2 * cards / cost.cpu
        print(f"{name:10}{cards:9,} cards{rate:9,.0f} pages/CPU s{cost.megabytes:6.0f} MB", end="")
        print(f"{rate / (2 * args.peer_rows / peer.cpu):7.1f}×")
    return None


if __name__ == "__main__":
    main()
