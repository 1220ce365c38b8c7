"""Makes a new PDF of chosen pieces from a job's finished files."""

import re
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import msgspec
from xxhash import xxh3_128_digest

from pluto.findings import Refusal
from pluto.layout.geometry import PT
from pluto.layout.piece import Side
from pluto.pdf.pdfx import PDFX_VERSION, with_new_id
from pluto.pdf.pictures.library import OF_A_ROW
from pluto.pdf.sheet import RECORD_KEY, Assembler, Record

if TYPE_CHECKING:
    from pikepdf import Object, Pdf

_Sides = dict[Side, bytes]  # the content of one piece
_FIXED_BACK = b"/K Do\n"
_ROW_PICTURE = re.compile(rf"/{OF_A_ROW}\d+".encode())


def reprint(sources: Sequence[tuple[Path, Collection[int]]], out: BinaryIO) -> None:
    """`sources` pairs each file with the running numbers wanted from it. Sheets are packed afresh."""
    import pikepdf

    with ExitStack() as stack:
        target = stack.enter_context(pikepdf.new())
        pieces: list[tuple[_Sides, Object]] = []
        record, last = None, None
        for path, numbers in sources:
            try:
                source = stack.enter_context(pikepdf.open(path, inherit_page_attributes=False))
                record = msgspec.json.decode(source.Root[RECORD_KEY].read_bytes(), type=Record)
                if missing := set(numbers).difference(record.numbers):
                    raise Refusal("reprint_piece_absent", name=path.name, number=min(missing))
                chosen = _chosen(source, record, set(numbers))
                last = source
                resources = target.copy_foreign(_resources_for(source, chosen))
                pieces += [(piece, resources) for piece in chosen]
            except (OSError, LookupError, AttributeError, pikepdf.PdfError, msgspec.DecodeError):
                raise Refusal("reprint_source_unreadable", name=path.name) from None
        if record:
            _fill(target, record, pieces)
        target.Root.ViewerPreferences = pikepdf.Dictionary(PrintScaling=pikepdf.Name("/None"))
        pdfx = last is not None and "/OutputIntents" in last.Root
        if last is not None and pdfx:
            _keep_pdfx(last, target, repr([sorted(numbers) for _, numbers in sources]))
        version = PDFX_VERSION if pdfx else "1.7"
        target.save(out, deterministic_id=True, force_version=version, fix_metadata_version=False)


def _keep_pdfx(source: "Pdf", target: "Pdf", pieces: str) -> None:
    """The job's output intent and metadata, under an id of the reprint's own."""
    from pikepdf import Array, Name

    xmp = source.Root.Metadata.read_bytes()
    xmp = with_new_id(xmp, xxh3_128_digest(xmp + pieces.encode()))
    target.Root.Metadata = target.make_stream(xmp, Type=Name.Metadata, Subtype=Name.XML)
    target.Root.OutputIntents = Array([target.copy_foreign(source.Root.OutputIntents[0])])
    target.trailer.Info = target.copy_foreign(source.trailer.Info)


def _chosen(source: "Pdf", record: Record, wanted: set[int]) -> list[_Sides]:
    """The content of each wanted piece, in the order of the file."""
    assembler, sides, pages = Assembler(record.sheet), record.page_sides, list(source.pages)
    positions = record.sheet.imposition.positions(len(record.numbers), record.first_file)
    seen: dict[int, int] = {}
    chosen = []
    for number, (sheet, _) in zip(record.numbers, positions, strict=True):
        place = seen[sheet] = seen.get(sheet, -1) + 1
        if number in wanted:
            chosen.append(
                {
                    side: _FIXED_BACK
                    if side == "back" and record.format == 1
                    else assembler.pieces(side, page.Contents.read_bytes())[place]
                    for side, page in zip(
                        sides, pages[sheet * len(sides) : (sheet + 1) * len(sides)], strict=True
                    )
                }
            )
    return chosen


def _resources_for(source: "Pdf", pieces: list[_Sides]) -> "Object":
    """The file's resources without the pictures of other people's pieces."""
    resources = source.Root.Pages.Resources
    used = {
        name.decode() for piece in pieces for side in piece.values() for name in _ROW_PICTURE.findall(side)
    }
    for name in resources.XObject.keys() - used:
        if name.startswith(f"/{OF_A_ROW}"):
            del resources.XObject[name]
    return resources


def _fill(target: "Pdf", record: Record, pieces: list[tuple[_Sides, "Object"]]) -> None:
    """Each piece becomes a form, since pieces from different files bring different fonts."""
    from pikepdf import Dictionary, Name

    sheet = record.sheet
    imposition, assembler = sheet.imposition, Assembler(sheet)
    width, height = (side / PT for side in imposition.size)
    tree = target.Root.Pages  # filled directly: `pages.append` takes longer with every page

    def add_page(side: Side, content: bytes, resources: "Object") -> None:
        page = Dictionary(Type=Name.Page, MediaBox=[0, 0, width, height], Rotate=sheet.rotate)
        page.Contents, page.Resources = target.make_stream(content), resources
        page.Parent = tree
        for name, box in sheet.boxes(side).items():
            page[name] = box
        tree.Kids.append(target.make_indirect(page))

    sheets: list[dict[int, tuple[_Sides, Object]]] = [
        {} for _ in range(imposition.sheets(len(pieces), False))
    ]
    for piece, (number, cell) in zip(pieces, imposition.positions(len(pieces), False), strict=True):
        sheets[number][cell] = piece
    for cells, side in product(sheets, record.page_sides):
        forms = Dictionary()
        for cell, (content, resources) in cells.items():
            forms[f"/C{cell}"] = target.make_stream(
                content[side],
                Type=Name.XObject,
                Subtype=Name.Form,
                BBox=[-width, -height, width, height],
                Resources=resources,
            )
        add_page(
            side,
            assembler.page(side, {cell: b"/C%d Do\n" % cell for cell in cells}),
            Dictionary(XObject=forms),
        )
    tree.Count = len(tree.Kids)
