"""Measures OCR on Japanese pages: the character error rate, and CPU seconds a page.

python benchmarks/ocr.py [--rapidocr-python VENV/bin/python]      VENV needs rapidocr and onnxruntime
"""

import argparse
import io
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops, ImageFilter
from rapidfuzz.distance import Levenshtein

from pluto.documents import DocumentsContext, to_pdf
from pluto.documents.inside.ocr import recognize
from pluto.text import fold_tight

DPI = 200
LETTER, MINUTES = Path(__file__).with_name("ocr_text.txt").read_text("utf-8").strip().split("\n\n")
ITEMS = "六角ボルト 平座金 配管用継手 空調フィルター 蛍光灯 延長コード 作業用手袋 潤滑油 梱包テープ 出張作業費".split()
TABLE = [["品名", "数量", "単価", "金額"]] + [
    [item, str(count), f"{count * 37 + 80:,}", f"{count * (count * 37 + 80):,}"]
    for item, count in zip(ITEMS, range(12, 99, 7), strict=False)
]
ODF = "urn:oasis:names:tc:opendocument:xmlns"
# Prints each page's text and CPU seconds. RapidOCR gives boxes, so its columns are put in order here.
RAPIDOCR = """
import json, sys, time
from rapidocr import RapidOCR
engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
for path in sys.argv[1:]:
    started = time.process_time()
    found = engine(path)
    lines = list(zip(found.boxes, found.txts)) if found.txts else []
    if "Vertical" in path:
        lines.sort(key=lambda line: -line[0][0][0] + line[0][0][1] * 0.02)
    print(json.dumps(["".join(text for _, text in lines), time.process_time() - started]))
"""


def document(body: str, font: str, mode: str) -> str:
    spaces = " ".join(f'xmlns:{name}="{ODF}:{name}:1.0"' for name in ("office", "style", "text", "table"))
    return f"""<office:document {spaces} xmlns:fo="{ODF}:xsl-fo-compatible:1.0" office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>
<style:style style:name="p" style:family="paragraph"><style:paragraph-properties fo:line-height="18pt"/>
<style:text-properties fo:font-family="{font}" style:font-family-asian="{font}" fo:font-size="10.5pt"
 style:font-size-asian="10.5pt"/></style:style><style:style style:name="c" style:family="table-cell">
<style:table-cell-properties fo:border="0.5pt solid #000000" fo:padding="1.5mm"/></style:style>
<style:page-layout style:name="a4"><style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm"
 fo:margin="2.5cm" style:writing-mode="{mode}"/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="a4"/></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""


def paragraphs(text: str) -> str:
    return "".join(f'<text:p text:style-name="p">{line}</text:p>' for line in text.split("\n"))


def originals() -> list[tuple[str, str, str]]:
    """Each page's kind, its text and its document."""
    cell = '<table:table-cell table:style-name="c">{}</table:table-cell>'.format
    rows = "".join(
        f"<table:table-row>{''.join(map(cell, map(paragraphs, row)))}</table:table-row>" for row in TABLE
    )
    table = f'<table:table><table:table-column table:number-columns-repeated="4"/>{rows}</table:table>'
    serif, sans = "Noto Serif JP", "Noto Sans JP"
    return [
        ("Horizontal", LETTER, document(paragraphs(LETTER), serif, "lr-tb")),
        ("Horizontal", MINUTES, document(paragraphs(MINUTES), sans, "lr-tb")),
        ("Vertical", LETTER, document(paragraphs(LETTER), serif, "tb-rl")),
        ("Vertical", LETTER, document(paragraphs(LETTER), sans, "tb-rl")),
        ("Ruled table", "".join(map("".join, TABLE)), document(table, sans, "lr-tb")),
    ]


def grainy(page: Image.Image, strength: float) -> Image.Image:
    """With the same noise in every run."""
    noise = Image.frombytes("L", page.size, random.Random(7).randbytes(page.width * page.height))
    return ImageChops.add(page, noise.point(lambda grey: 128 + (grey - 128) * strength), offset=-128)


def scanned(page: Image.Image) -> Image.Image:
    """Askew by 1.5°, soft and grainy, in black and white."""
    askew = page.rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.6))
    return grainy(askew, 0.2).point(lambda grey: 255 * (grey > 175))


def photographed(page: Image.Image) -> Image.Image:
    """In perspective, half in shadow, out of focus, as a JPEG file."""
    slant = (1.02, 0.03, -40, -0.02, 1.02, 0, 0, 1.2e-5)
    page = page.transform(
        page.size, Image.Transform.PERSPECTIVE, slant, Image.Resampling.BICUBIC, fillcolor=255
    )
    light = Image.linear_gradient("L").rotate(90).resize(page.size).point(lambda grey: 110 + grey // 2)
    photo = grainy(ImageChops.multiply(page.filter(ImageFilter.GaussianBlur(0.8)), light), 0.05)
    photo.save(file := io.BytesIO(), "JPEG", quality=70)
    return Image.open(file)


def by_pluto(pages: list[Path]) -> list[tuple[str, float]]:
    results = []
    for page in pages:
        started = sum(os.times()[:4])
        results.append((recognize(Image.open(page), page.parent).text, sum(os.times()[:4]) - started))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rapidocr-python")
    options = parser.parse_args()
    groups: dict[str, list[tuple[Path, str]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        source, pdf = Path(scratch, "page.fodt"), Path(scratch, "page.pdf")
        for number, (kind, text, content) in enumerate(originals()):
            source.write_text(content, "utf-8")
            to_pdf(source, pdf, DocumentsContext())
            clean = pypdfium2.PdfDocument(pdf.read_bytes())[0].render(DPI / 72, grayscale=True).to_pil()
            for state, image in (("clean", clean), ("scan", scanned(clean)), ("photo", photographed(clean))):
                image.save(page := Path(scratch, f"{kind} {state} {number}.png"), compress_level=1)
                groups.setdefault(f"{kind}, {state}", []).append((page, fold_tight(text)))
        pages = [page for group in groups.values() for page, _ in group]
        python = options.rapidocr_python
        rival = python and subprocess.Popen([python, "-c", RAPIDOCR, *pages], stdout=subprocess.PIPE)
        engines = {"Tesseract": by_pluto(pages)}
        if rival:
            engines["RapidOCR"] = [json.loads(line) for line in rival.communicate()[0].splitlines()]
    for engine, results in engines.items():
        read = dict(zip(pages, results, strict=True))
        for label, group in groups.items():
            errors = sum(Levenshtein.distance(truth, fold_tight(read[page][0])) for page, truth in group)
            characters, seconds = (
                sum(len(truth) for _, truth in group),
                sum(read[page][1] for page, _ in group),
            )
            print(
                f"{engine}: {label}: {errors / characters:.1%} of {characters}, {seconds / len(group):.1f} s a page"
            )


if __name__ == "__main__":
    main()
