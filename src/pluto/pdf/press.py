"""Turns pieces into fragments, and fragments into files."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import cached_property, lru_cache
from io import BytesIO
from itertools import groupby
from math import cos, sin
from pathlib import Path
from typing import BinaryIO

import msgspec

from pluto.findings import Finding
from pluto.layout import Composer, Design, Piece
from pluto.layout.geometry import PT
from pluto.layout.piece import Drawing, Side
from pluto.layout.sheets.impose import Imposition
from pluto.layout.sheets.proof import proof_marks
from pluto.pdf.bars import embed_bars
from pluto.pdf.bleed import ink_stops_at_the_cut
from pluto.pdf.content import number, text
from pluto.pdf.drawings import drawn
from pluto.pdf.file import File
from pluto.pdf.fonts import Fonts
from pluto.pdf.pdfx import PDFX_VERSION, OutputIntent
from pluto.pdf.pictures import Library, Locate, PictureFiles
from pluto.pdf.sheet import RECORD_KEY, Assembler, Record, Sheet

_BATCH = 1000  # pieces at a time, so that memory does not grow with the file
_FRAMES = "P"
_TURN = b"%back\n"  # in a fragment, between the front and the back
_FORM_LETTERS: dict[Side, str] = {"front": "F", "back": "K"}


class Item(msgspec.Struct, gc=False):
    """A fragment in its file. `number` is the running number, or 0 for a slip; `mark` is the bundle mark."""

    fragment: bytes
    number: int
    mark: str = ""


class Press:
    """A design with its fonts and pictures. Raises `UsageError` or `Refusal` if one of them cannot be used."""

    def __init__(self, design: Design, locate: Locate, library: Library | None = None) -> None:
        """A `library` from an earlier press spares reading the same pictures again. PDF/X needs its own."""
        self._intent = OutputIntent(design.output_intent, design) if design.output_intent else None
        self._design = design
        self._library = Library(locate, pdfx=True) if self._intent else library or Library(locate)
        self.composer = composer = Composer(design, self._library.measure)
        self._imposition = composer.imposition
        offsets = (design.offset_x, design.offset_y), (design.back_offset_x, design.back_offset_y)
        self._sheet = Sheet(
            composer.imposition, offsets[0], design.black, design.rotate, offsets[1], bool(self._intent)
        )
        self._assembler = Assembler(self._sheet)
        self._drawn = lru_cache(256)(self._draw)
        self._forms: dict[str, str] = {}
        self._steps = {side: self._plan(side) for side in _FORM_LETTERS}
        self._fixed = self._around(composer.fixed)
        self._has_row_pictures = any(part.columns for part in composer.parts)

    @cached_property
    def alone(self) -> "Press":
        """For pictures on a screen: each piece on a page of its own size, neither moved nor turned."""
        return self._with_margin(0)

    def artwork_findings(self) -> list[Finding]:
        """Warnings about the design, with those that only a picture of its artwork shows."""
        findings, bleed, parts = list(self.composer.findings), self._design.bleed, self.composer.parts
        if not bleed or any(finding.code == "artwork_no_bleed" for finding in findings):
            return findings
        press, trim = self._with_margin(bleed), self.composer.places.page.moved(bleed, bleed)
        for side in self._design.sides:
            pictures = [one.bare.picture for one in parts if one.side == side and one.bare.picture]
            if pictures:
                press.write(pdf := BytesIO(), [Item(b"".join(self._fixed), 0)], sides=[side])
                if ink_stops_at_the_cut(pdf.getvalue(), 0, trim, bleed):
                    findings.append(Finding("artwork_no_bleed", Path(pictures[0].name).name))
        return findings

    def write_proof(self, out: BinaryIO, pieces: Sequence[tuple[Item, str]]) -> None:
        """The pieces, each with its caption, stamped as a proof. It is for a screen, so it carries no profile."""
        page, items = self.composer.places.page, []
        for item, caption in pieces:
            stamp, angle, words = proof_marks(self.composer.lettering.main, page, caption)
            matrix = (
                cos(angle),
                sin(angle),
                -sin(angle),
                cos(angle),
                page.width / 2 / PT,
                -page.height / 2 / PT,
            )
            place = " ".join(number(value, 4) for value in matrix)
            marks = f"{drawn(words)}q {place} cm 1 Tr .6 w\n{drawn(stamp)}Q\n".encode()
            sides = item.fragment.split(_TURN)
            items.append(Item(_TURN.join(side + marks for side in sides), item.number, item.mark))
        press = copy(self)
        press._intent = None
        press.write(out, items, frames=True, sides=self._design.sides)

    def fragment(self, piece: Piece) -> bytes:
        """The piece's own content. It is the same in every process, and can go anywhere in any file."""
        under, back = self._fixed if piece.drawings is self.composer.fixed else self._around(piece.drawings)
        return under + text(piece.runs, piece.bars) + back

    def slip(self, heading: str, lines: Sequence[str]) -> bytes:
        """The fragment of a bundle slip."""
        return drawn(self.composer.slip(heading, lines)).encode()

    def capacity(self, pages: int, first_file: bool) -> int:
        """How many items go in a file of at most so many pages, but at least one sheet's worth."""
        return self._imposition.capacity(pages, first_file)

    def pages(self, count: int, first_file: bool) -> Sequence[int]:
        """The physical page, from 1, of each item in a file of `count` items."""
        return self._imposition.pages(count, first_file)

    def write(
        self,
        out: BinaryIO,
        items: Sequence[Item],
        *,
        first_file: bool = True,
        frames: bool = False,
        glyphs: Collection[int] = (),
        sides: Sequence[Side] = (),
    ) -> None:
        """One PDF. The start position holds for the `first_file`; `frames` draws the stock in, for proofs.

        `glyphs`, if given, has all of the first font that the items use, and spares the search for them.
        `sides` are the pages of each sheet: by default the front, and for duplex the back.
        """
        sides = sides or (("front", "back") if self._imposition.duplex else ("front",))
        boxes = [_entries(self._sheet.boxes(side)) for side in sides]
        version = PDFX_VERSION if self._intent else "1.7"
        file = File(out, self._design.compress, version=version, boxes=boxes, hashed=bool(self._intent))
        fonts, resources = Fonts(self.composer.lettering.chains, glyphs), file.reserve()
        pictures = PictureFiles(self._library, file)
        for contents in self._contents(items, first_file, frames, sides):
            named = pictures.note(contents) if self._has_row_pictures else contents
            file.add_pages(fonts.note(named, known=bool(glyphs)))
        forms = self._add_forms(file, fonts, pictures, resources, frames, sides)
        gauge = self.composer.places.gauge
        bars = embed_bars(file, gauge) if gauge else ""
        file.put(resources, f"<</Font<<{fonts.embed(file)}{bars}>>/XObject<<{forms}{pictures.entries()}>>>>")
        record = Record(2, self._sheet, first_file, [item.number for item in items], tuple(sides))
        catalog = f"{RECORD_KEY} {file.add_stream('', msgspec.json.encode(record))} 0 R"
        identity = self._intent.identify(file) if self._intent else None
        file.finish(self._imposition.size, resources, self._sheet.rotate, catalog, identity)

    def _with_margin(self, margin: float) -> "Press":
        press, page = copy(self), self.composer.places.page
        cell = page.moved(margin, margin)
        press._imposition = Imposition(page.grown(margin)[2:], (cell,), self._design.has_back, bleed=margin)
        press._sheet, press._intent = Sheet(press._imposition, black="gray"), None
        press._assembler = Assembler(press._sheet)
        return press

    def _draw(self, drawing: Drawing) -> str:
        if self._intent:
            drawing = msgspec.structs.replace(drawing, ink=self._intent.ink(drawing.ink))
        return drawn(drawing, self._library.shown)

    def _plan(self, side: Side) -> list[str | int]:
        """What draws a side's parts: the call of a form for each run of fixed ones, and the others' indexes."""
        steps: list[str | int] = []
        parts = [(at, part) for at, part in enumerate(self.composer.parts) if part.side == side]
        for varies, run in groupby(parts, lambda pair: bool(pair[1].columns)):
            if varies:
                steps += [at for at, _ in run]
                continue
            name = f"{_FORM_LETTERS[side]}{len(steps) or ''}"
            self._forms[name] = "".join(self._drawn(part.bare) for _, part in run) + "\n"
            steps.append(f"/{name} Do\n")
        return steps

    def _around(self, drawings: Sequence[Drawing]) -> tuple[bytes, bytes]:
        """What lies under the address, and the back."""
        front, back = (
            "".join(
                [step if isinstance(step, str) else self._drawn(drawings[step]) for step in steps]
            ).encode()
            for steps in self._steps.values()
        )
        return front, _TURN + back if self._design.has_back else b""

    def _sides(self, items: Sequence[Item], frames: bool) -> dict[Side, list[bytes]]:
        """The items' fronts, with what only the file knows, and their backs."""
        fronts, backs = [item.fragment for item in items], []
        if self._design.has_back:
            halves = [fragment.partition(_TURN) for fragment in fronts]
            fronts, backs = [half[0] for half in halves], [half[2] for half in halves]
        if numbering := self.composer.numbering:
            fronts = [
                front + text(numbering.set(item.number, item.mark)) if item.number else front
                for front, item in zip(fronts, items, strict=True)
            ]
        return {"front": [front + _call(_FRAMES) for front in fronts] if frames else fronts, "back": backs}

    def _contents(
        self, items: Sequence[Item], first_file: bool, frames: bool, sides: Sequence[Side]
    ) -> Iterator[list[bytes]]:
        """The content of each page, in batches."""
        assembler, cells = self._assembler, len(self._imposition.cells)
        if cells == 1 and tuple(sides) == ("front",):
            for start in range(0, len(items), _BATCH):
                yield [
                    assembler.opening + one
                    for one in self._sides(items[start : start + _BATCH], frames)["front"]
                ]
            return
        sheets: list[dict[int, Item]] = [{} for _ in range(self._imposition.sheets(len(items), first_file))]
        for item, (sheet, cell) in zip(
            items, self._imposition.positions(len(items), first_file), strict=True
        ):
            sheets[sheet][cell] = item
        empty = dict.fromkeys(range(cells), _call(_FRAMES)) if frames else {}
        for start in range(0, len(sheets), step := max(_BATCH // cells, 1)):
            contents = []
            for placed in sheets[start : start + step]:
                both = self._sides(list(placed.values()), frames)
                for side in sides:
                    own = dict(zip(placed, both[side], strict=True))
                    contents.append(assembler.page(side, empty | own if side == "front" else own))
            yield contents

    def _add_forms(
        self,
        file: File,
        fonts: Fonts,
        pictures: PictureFiles,
        resources: int,
        frames: bool,
        sides: Sequence[Side],
    ) -> str:
        """What is the same on every piece is stored once a file."""
        letters = [_FORM_LETTERS[side] for side in sides]
        forms = {name: content for name, content in self._forms.items() if name[0] in letters}
        if frames:
            forms[_FRAMES] = "".join(map(drawn, self.composer.frames()))
        clip = self.composer.places.page.grown(self._imposition.bleed)
        box = " ".join(f"{edge / PT:.3f}" for edge in (clip.left, -clip.bottom, clip.right, -clip.top))
        head = f"/Type/XObject/Subtype/Form/BBox[{box}]/Resources {resources} 0 R"
        return "".join(
            f"/{name} {file.add_stream(head, *fonts.note(pictures.note([content.encode()], 'Art')))} 0 R"
            for name, content in forms.items()
        )


def _entries(boxes: dict[str, list[float]]) -> str:
    return "".join(f"{name}[{' '.join(f'{edge:.3f}' for edge in box)}]" for name, box in boxes.items())


def _call(form: str) -> bytes:
    return f"/{form} Do\n".encode()
