"""Times `pluto preview` beside soffice + pdftoppm + pdftotext, and `pluto search` over many documents.

python benchmarks/documents.py [pdf] [office] [search] [--pages 200] [--files 30] [--documents 10000]
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from odf import draw, opendocument, style, table, text

from pluto.documents import SearchIndex

PLUTO = (sys.executable, "-m", "pluto")
IMAGE_SIZE = "1600"
KANJI = [bytes((high, low)).decode("euc_jp") for high in range(0xB0, 0xCF) for low in range(0xA1, 0xFF)]
RANDOM = random.Random(7)
WORDS = ["".join(RANDOM.choices(KANJI[::3], k=2)) for _ in range(5000)]
ZIPF = [1 / rank for rank in range(1, len(WORDS) + 1)]


def prose(characters: int) -> str:
    words = RANDOM.choices(WORDS, ZIPF, k=characters // 3)
    return "".join(word + RANDOM.choice("のにはをがでと、。") for word in words)


def writer_file(path: Path, pages: int) -> None:
    document = opendocument.OpenDocumentText()
    new_page = style.Style(name="page", family="paragraph")
    new_page.addElement(style.ParagraphProperties(breakbefore="page"))
    document.automaticstyles.addElement(new_page)
    for _ in range(pages):
        document.text.addElement(text.P(stylename=new_page, text=prose(15)))
        for _ in range(4):
            document.text.addElement(text.P(text=prose(200)))
    document.save(path)


def calc_file(path: Path, pages: int) -> None:
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="一覧")
    for number in range(45 * pages):
        sheet.addElement(row := table.TableRow())
        for value in (str(number), prose(3), prose(3), str(RANDOM.randrange(10**6))):
            row.addElement(cell := table.TableCell())
            cell.addElement(text.P(text=value))
    document.spreadsheet.addElement(sheet)
    document.save(path)


def impress_file(path: Path, pages: int) -> None:
    document = opendocument.OpenDocumentPresentation()
    document.automaticstyles.addElement(layout := style.PageLayout(name="layout"))
    document.masterstyles.addElement(master := style.MasterPage(name="master", pagelayoutname=layout))
    for _ in range(pages):
        document.presentation.addElement(slide := draw.Page(masterpagename=master))
        slide.addElement(frame := draw.Frame(x="2cm", y="2cm", width="20cm", height="10cm"))
        frame.addElement(box := draw.TextBox())
        box.addElement(text.P(text=prose(150)))
    document.save(path)


def run(*words: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, words)), check=True, capture_output=True)
    return time.perf_counter() - started


def soffice(scratch: Path, type: str, out: Path, *files: Path) -> float:
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    return run("soffice", profile, "--headless", "--convert-to", type, "--outdir", out, *files)


def poppler(pdf: Path) -> float:
    return run("pdftoppm", "-png", "-scale-to", IMAGE_SIZE, pdf, pdf.with_suffix("")) + run("pdftotext", pdf)


def compare(label: str, source: Path, plain: Path, baselines: dict[str, float]) -> None:
    for workers in ((), ("--workers", "1")):
        out = plain.with_name(f"{plain.name}-pluto")
        seconds = run(*PLUTO, "preview", source, "-o", out, "--image-size", IMAGE_SIZE, *workers)
        pages = len(list(out.rglob("pages/*.webp")))
        if pages != len(list(plain.glob("*.png"))):
            sys.exit(f"{label}: Pluto and the plain tools made different numbers of pages")
        ratios = "; ".join(
            f"{name} {theirs:.1f} s, {theirs / seconds:.1f}×" for name, theirs in baselines.items()
        )
        print(f"{label}, {pages} pages, {' '.join(workers) or 'all cores'}: Pluto {seconds:.1f} s; {ratios}")


def long_pdf(scratch: Path, options: argparse.Namespace) -> None:
    writer_file(scratch / "long.odt", options.pages)
    soffice(scratch, "pdf", scratch / "long", scratch / "long.odt")
    pdf = scratch / "long" / "long.pdf"
    compare("PDF", pdf, pdf.parent, {"plain": poppler(pdf)})


def office_batch(scratch: Path, options: argparse.Namespace) -> None:
    """Word, Excel and PowerPoint files, old and new, of one to five pages."""
    makers = {"odt": writer_file, "ods": calc_file, "odp": impress_file}
    types = {"docx": "odt", "xlsx": "ods", "pptx": "odp", "doc": "odt", "xls": "ods", "ppt": "odp"}
    batch, plain = scratch / "batch", scratch / "plain"
    for first, (type, native) in enumerate(types.items()):
        drafts = [scratch / f"{number}.{native}" for number in range(first, options.files, len(types))]
        for draft in drafts:
            makers[native](draft, int(draft.stem) % 5 + 1)
        soffice(scratch, type, batch, *drafts)
    files = sorted(batch.iterdir())
    apart = sum(soffice(scratch, "pdf", plain, file) for file in files)
    together = soffice(scratch, "pdf", plain, *files)
    drawing = sum(map(poppler, sorted(plain.glob("*.pdf"))))
    baselines = {"plain": apart + drawing, "plain with one soffice call": together + drawing}
    compare(f"{len(files)} office files", batch, plain, baselines)


def search(scratch: Path, options: argparse.Namespace) -> None:
    results, pages = scratch / "results", [prose(800) for _ in range(2000)]
    for number in range(options.documents):
        (folder := results / f"{number:06}").mkdir(parents=True)
        content = f"整理番号{number:06} " + "".join(f"{page}\n\f" for page in RANDOM.sample(pages, 5))
        (folder / "text.txt").write_text(content, "utf-8")
        (folder / "summary.json").write_text(json.dumps({"kind": "documents", "name": f"{number}.docx"}))
    queries = {"common": WORDS[0], "rare": WORDS[-1], "one document": "番号000001", "absent": "ののはは"}
    queries["absent, Latin"] = "invoice"
    index = SearchIndex.of_folder(results)
    assert index.file

    def timed(query: str, forget: Path | None = None) -> float:
        times = []
        for _ in range(3):
            if forget:
                forget.unlink(missing_ok=True)
            times.append(run(*PLUTO, "search", query, "--in", results))
        return statistics.median(times)

    first = {query: timed(query, forget=index.file) for query in queries.values()}
    started = time.perf_counter()
    index.refresh()
    seconds, size = time.perf_counter() - started, index.file.stat().st_size >> 20
    print(
        f"Indexing {options.documents:,} documents of 5 pages of 800 characters: {seconds:.1f} s, {size} MB"
    )
    for kind, query in queries.items():
        print(f"Search, {kind} ({query}): {timed(query):.2f} s; with nothing indexed {first[query]:.2f} s")


def main() -> None:
    parts = {"pdf": long_pdf, "office": office_batch, "search": search}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    for name, default in (("--pages", 200), ("--files", 30), ("--documents", 10_000)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            parts[part](Path(scratch), options)


if __name__ == "__main__":
    main()
