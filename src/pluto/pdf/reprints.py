"""Makes a new PDF of chosen pieces from a job's finished files."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import msgspec

from pluto.findings import Refusal
from pluto.layout.geometry import PT
from pluto.pdf.sheet import RECORD_KEY, Assembler, Record, Sheet, pieces_of

if TYPE_CHECKING:
    from pikepdf import Object, Pdf


def reprint(sources: Sequence[tuple[Path, Collection[int]]], out: BinaryIO) -> None:
    """`sources` pairs each file with the running numbers wanted from it. Sheets are packed afresh."""
    import pikepdf

    with ExitStack() as stack:
        target = stack.enter_context(pikepdf.new())
        pieces: list[tuple[bytes, Object]] = []
        sheet = None
        for path, numbers in sources:
            try:
                source = stack.enter_context(pikepdf.open(path, inherit_page_attributes=False))
                record = msgspec.json.decode(source.Root[RECORD_KEY].read_bytes(), type=Record)
                if missing := set(numbers).difference(record.numbers):
                    raise Refusal("reprint_piece_absent", name=path.name, number=min(missing))
                resources = target.copy_foreign(source.Root.Pages.Resources)
                pieces += [(piece, resources) for piece in _chosen(source, record, set(numbers))]
            except (OSError, LookupError, AttributeError, pikepdf.PdfError, msgspec.DecodeError):
                raise Refusal("reprint_source_unreadable", name=path.name) from None
            sheet = record.sheet
        if sheet:
            _fill(target, sheet, pieces)
        target.Root.ViewerPreferences = pikepdf.Dictionary(PrintScaling=pikepdf.Name("/None"))
        target.save(out, deterministic_id=True, min_version="1.7")


def _chosen(source: "Pdf", record: Record, wanted: set[int]) -> list[bytes]:
    """The content of each wanted piece, in the order of the file."""
    imposition = record.sheet.imposition
    opening = Assembler(record.sheet).opening
    pages = list(source.pages)
    seen: dict[int, int] = {}
    chosen = []
    for number, page in zip(
        record.numbers, imposition.pages(len(record.numbers), record.first_file), strict=True
    ):
        place = seen[page] = seen.get(page, -1) + 1
        if number in wanted:
            front = pages[page - 1].Contents.read_bytes()
            chosen.append(
                pieces_of(front)[place] if len(imposition.cells) > 1 else front.removeprefix(opening)
            )
    return chosen


def _fill(target: "Pdf", sheet: Sheet, pieces: list[tuple[bytes, "Object"]]) -> None:
    """Each piece becomes a form, since pieces from different files bring different fonts."""
    from pikepdf import Dictionary, Name

    imposition, assembler = sheet.imposition, Assembler(sheet)
    width, height = (side / PT for side in imposition.size)
    tree = target.Root.Pages  # filled directly: `pages.append` takes longer with every page

    def add_page(content: bytes, resources: "Object") -> None:
        page = Dictionary(Type=Name.Page, MediaBox=[0, 0, width, height], Rotate=sheet.rotate)
        page.Contents, page.Resources = target.make_stream(content), resources
        page.Parent = tree
        tree.Kids.append(target.make_indirect(page))

    sheets: list[dict[int, tuple[bytes, Object]]] = [{} for _ in range(imposition.sheets(len(pieces), False))]
    for piece, (number, cell) in zip(pieces, imposition.positions(len(pieces), False), strict=True):
        sheets[number][cell] = piece
    for cells in sheets:
        forms = Dictionary()
        for cell, (content, resources) in cells.items():
            forms[f"/C{cell}"] = target.make_stream(
                content,
                Type=Name.XObject,
                Subtype=Name.Form,
                BBox=[-width, -height, width, height],
                Resources=resources,
            )
        add_page(assembler.front({cell: b"/C%d Do\n" % cell for cell in cells}), Dictionary(XObject=forms))
        if imposition.duplex:
            add_page(assembler.back(cells), cells[0][1])
    tree.Count = len(tree.Kids)
