"""Turns pieces into fragments, and fragments into files."""

from collections.abc import Collection, Iterator, Sequence
from typing import BinaryIO

import msgspec

from pluto.layout import Composer, Piece
from pluto.layout.geometry import PT
from pluto.pdf.artwork import Artwork, load_artwork
from pluto.pdf.bars import embed_bars
from pluto.pdf.content import drawn, text
from pluto.pdf.file import File
from pluto.pdf.fonts import Fonts
from pluto.pdf.sheet import BACK, FIXED, RECORD_KEY, Assembler, Record, Sheet

_BATCH = 1000  # pages at a time, so that memory does not grow with the file
_FRAMES = b"/P Do\n"


class Item(msgspec.Struct, gc=False):
    """`number` is the running number, or 0 for a slip; `mark` is the bundle mark."""

    fragment: bytes
    number: int
    mark: str = ""


class Press:
    """Raises `Refusal` or `UsageError` for artwork that cannot be used."""

    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._design = design = composer.design
        self._imposition = composer.imposition
        self._sheet = Sheet(
            composer.imposition, (design.offset_x, design.offset_y), design.black, design.rotate
        )
        self._assembler = Assembler(self._sheet)
        sources = {
            "background": (design.background, design.background_page),
            "logo": (design.logo, 1),
            "back": (design.back, design.back_page),
        }
        self._artwork: dict[str, Artwork] = {
            name: load_artwork(path, page) for name, (path, page) in sources.items() if path
        }
        self._opening = FIXED.decode() if composer.fixed or self._artwork else ""

    def fragment(self, piece: Piece) -> bytes:
        """The piece's own content. It is the same in every process, and can go anywhere in any file."""
        if self._opening and not piece.is_slip:
            return (self._opening + text(piece.runs, piece.bars)).encode()
        return text(piece.runs, piece.bars).encode()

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
    ) -> None:
        """One PDF. The start position holds for the `first_file`; `frames` draws the stock in, for proofs.

        `glyphs`, if given, has all of the first font that the items use, and spares the search for them.
        """
        file = File(out, self._design.compress)
        fonts, resources = Fonts(self._composer.lettering.chain, glyphs), file.reserve()
        one_up = len(self._imposition.cells) == 1
        for contents in self._singly(items, frames) if one_up else self._imposed(items, first_file, frames):
            file.add_pages(fonts.note(contents, known=bool(glyphs)))
        forms = self._add_forms(file, fonts, resources, frames)
        gauge = self._composer.places.gauge
        bars = embed_bars(file, gauge) if gauge else ""
        file.put(resources, f"<</Font<<{fonts.embed(file)}{bars}>>/XObject<<{forms}>>>>")
        record = Record(1, self._sheet, first_file, [item.number for item in items])
        catalog = f"{RECORD_KEY} {file.add_stream('', msgspec.json.encode(record))} 0 R"
        file.finish(self._imposition.size, resources, self._design.rotate, catalog)

    def _finished(self, items: Sequence[Item], frames: bool) -> list[bytes]:
        """The fragments with what only the file knows."""
        if stamp := self._composer.stamp:
            pieces = [
                item.fragment + text(stamp.set(item.number, item.mark)).encode()
                if item.number
                else item.fragment
                for item in items
            ]
        else:
            pieces = [item.fragment for item in items]
        return [piece + _FRAMES for piece in pieces] if frames else pieces

    def _singly(self, items: Sequence[Item], frames: bool) -> Iterator[list[bytes]]:
        opening, back = self._assembler.opening, self._assembler.back([0])
        for start in range(0, len(items), _BATCH):
            pieces = self._finished(items[start : start + _BATCH], frames)
            if self._imposition.duplex:
                yield [side for piece in pieces for side in (opening + piece, back * piece.startswith(FIXED))]
            else:
                yield [opening + piece for piece in pieces]

    def _imposed(self, items: Sequence[Item], first_file: bool, frames: bool) -> Iterator[list[bytes]]:
        sheets: list[dict[int, Item]] = [{} for _ in range(self._imposition.sheets(len(items), first_file))]
        for item, (sheet, cell) in zip(
            items, self._imposition.positions(len(items), first_file), strict=True
        ):
            sheets[sheet][cell] = item
        for start in range(0, len(sheets), _BATCH // 10):
            contents = []
            for cells in sheets[start : start + _BATCH // 10]:
                pieces = dict(zip(cells, self._finished(list(cells.values()), frames), strict=True))
                if frames:
                    pieces = dict.fromkeys(range(len(self._imposition.cells)), _FRAMES) | pieces
                contents.append(self._assembler.front(dict(sorted(pieces.items()))))
                if self._imposition.duplex:
                    contents.append(
                        self._assembler.back(c for c, own in pieces.items() if own.startswith(FIXED))
                    )
            yield contents

    def _add_forms(self, file: File, fonts: Fonts, resources: int, frames: bool) -> str:
        """What is the same on every piece is stored once a file."""
        places, bleed = self._composer.places, self._imposition.bleed
        entries = ""
        placed = dict.fromkeys(("background", "logo", "back"), "")
        for name, artwork in self._artwork.items():
            entries += f"/{name} {artwork.add_to(file)} 0 R"
            matrix = artwork.inside(places.parts["logo"]) if name == "logo" else artwork.over(places.page)
            placed[name] = f"q {matrix} cm/{name} Do Q\n"
        forms = {
            FIXED: self._opening
            and placed["background"] + placed["logo"] + drawn(self._composer.fixed) + "\n",
            BACK: placed["back"],
            _FRAMES: drawn(self._composer.frames()) if frames else "",
        }
        clip = places.page.grown(bleed)
        box = " ".join(f"{edge / PT:.3f}" for edge in (clip.left, -clip.bottom, clip.right, -clip.top))
        for call, content in forms.items():
            if content:
                form = f"/Type/XObject/Subtype/Form/BBox[{box}]/Resources {resources} 0 R"
                entries += (
                    f"{call.split()[0].decode()} {file.add_stream(form, *fonts.note([content.encode()]))} 0 R"
                )
        return entries
