"""A design's fonts, ready to spell and set text in either direction."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from pathlib import Path

from pluto.fonts import EM, Chain, load_chain
from pluto.layout.design import Design
from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Run
from pluto.layout.text.lines import NO_LINE, Codebook, Line, Setter, apart, joined
from pluto.layout.text.spelling import (
    ANY_PLAIN_NAME,
    APART,
    KANJI_CHOME,
    LADDER,
    LOT_NEEDS_CONTEXT,
    NEEDS_CONTEXT,
    NUMBER_SIGNS,
    NUMERALS,
    PLAIN_NAME,
    Kind,
    Speller,
)

_LONGEST_ROOM = 8  # what follows the name of a building, if it is no longer than this, comes again and again
_ROOM_STARTS = len("1-2-3-")  # at the earliest, in a lot


class Scribe:
    """Turns a list's text into lines, in one font and one direction.

    Most characters are spelt the same whatever stands beside them, and text of only those takes one `translate`.
    That is a fast path: `general` gives the same line.
    """

    def __init__(self, design: Design, chain: Chain, vertical: bool) -> None:
        self.speller, self.setter = Speller(design, vertical), Setter(chain, vertical)
        book, alone = partial(Codebook, chain, vertical), self.speller.alone
        # Latin names are not spread, which the setter sees to.
        self._names = book(lambda character: "" if character.isascii() else alone(character, "name"))
        self._lots = book(partial(alone, kind="lot"))
        self._buildings = book(partial(alone, kind="building"))
        self._room = lru_cache(8192)(self._after)
        self._vertical = vertical
        space = chain.glyph(APART, vertical)
        # The first font's blank square, if it has one.
        self.blank = (
            Line(APART, space.advance, 0, b"%04x" % space.id) if space.id and not space.face else NO_LINE
        )

    def general(self, text: str, kind: Kind = "name") -> Line:
        return self.setter.line(self.speller.spell(text, kind))

    def spelt(self, line: Line, kind: Kind = "name") -> str:
        """The characters that a name's or a building's line prints."""
        return self.speller.spell(line.text, kind) if line.as_typed else line.text

    def name(self, text: str) -> Line:
        """A person, a company or any other text that keeps its numbers."""
        if glyphs := self._names.encode(text):
            return Line(text, self._names.advance(text), len(text) - 1, glyphs, as_typed=True)
        return self.general(text) if text else NO_LINE

    def address(self, text: str, lot_start: int) -> Line:
        """A place name, and from `lot_start` on its lot."""
        place, lot = text[:lot_start], text[lot_start:]
        if (first := self._names.encode(place)) and place[-1] not in NUMBER_SIGNS:
            may_have_room = (
                self._vertical and len(lot) > _ROOM_STARTS + 1 and LADDER.search(lot, _ROOM_STARTS)
            )
            is_plain = not (may_have_room and LOT_NEEDS_CONTEXT.match(lot))
            chome = lot[:1] in NUMERALS and is_plain and KANJI_CHOME.match(lot)
            if chome and (glyphs := self._names.encode(chome[0])):  # it prints as it stands, like the place
                first, place, lot = first + glyphs, place + chome[0], lot[chome.end() :]
            if is_plain and (second := self._lots.encode(lot)):
                advance = (
                    len(text) * EM if self._vertical else self._names.advance(place) + self._lots.advance(lot)
                )
                return Line(text, advance, 0, first + second, (), (), True)
            return joined(text, first, self._names.advance(place), self.general(lot, "lot"))
        return self.setter.line(self.speller.address(place, lot))

    def building(self, text: str) -> Line:
        if not NEEDS_CONTEXT.search(text) and (glyphs := self._buildings.encode(text)):
            return Line(text, self._buildings.advance(text), 0, glyphs, as_typed=True)
        name = found[0] if (found := PLAIN_NAME.match(text)) else ""
        rest = text[len(name) :]
        if len(rest) <= _LONGEST_ROOM:
            if not name:
                return self._room("", rest)
            if (glyphs := self._buildings.encode(name)) and (
                room := self._room(ANY_PLAIN_NAME, rest)
            ).advance:
                return joined(text, glyphs, self._buildings.advance(name), room)
        return self.general(text, "building")

    def _after(self, name: str, room: str) -> Line:
        """The end of a building's line, as it is spelt after this name."""
        return self.setter.line(self.speller.spell(name + room, "building")[len(name) :])


class Typeface:
    """One font with its fallbacks. `number` is its place among the design's fonts, which `extent` all knows."""

    def __init__(self, design: Design, chain: Chain, number: int, extent: Callable[[Run], Box]) -> None:
        self._design, self.chain, self.number, self.extent = design, chain, number, extent

    def scribe(self, vertical: bool) -> Scribe:
        return self._vertical if vertical else self._horizontal

    def line(self, text: str, vertical: bool = False, kind: Kind = "name") -> Line:
        return self.scribe(vertical).general(text, kind)

    @cached_property
    def _horizontal(self) -> Scribe:
        return Scribe(self._design, self.chain, vertical=False)

    @cached_property
    def _vertical(self) -> Scribe:
        return Scribe(self._design, self.chain, vertical=True)


class Lettering:
    """All the fonts of a design. `main` is that of the address."""

    def __init__(self, design: Design) -> None:
        self._design = design
        chain = load_chain(design.font, design.font_file, design.font_index, design.fallback_fonts)
        self.main = Typeface(design, chain, 0, self.extent)
        self._others: dict[str | Path, Typeface] = {}

    def typeface(self, font: str | Path | None) -> Typeface:
        """A font by its name or its file, with the design's fallbacks; for None, the main one."""
        if font is None:
            return self.main
        if font not in self._others:
            design = self._design
            style, own = (design.font, font) if isinstance(font, Path) else (font, None)
            chain = load_chain(style, own, None, design.fallback_fonts)
            self._others[font] = Typeface(design, chain, len(self._others) + 1, self.extent)
        return self._others[font]

    @property
    def chains(self) -> list[Chain]:
        return [self.main.chain, *(typeface.chain for typeface in self._others.values())]

    def extent(self, run: Run) -> Box:
        """The box around the squares of a run's glyphs."""
        pen, glyphs = run
        face = self.chains[pen.font].faces[pen.face]
        numbers = [int(glyph, 16) for glyph in (apart(glyphs) if isinstance(glyphs, bytes) else glyphs)]
        advance = sum(map(face.height if pen.vertical else face.width, numbers)) + sum(pen.gaps)
        em = pen.size * PT
        length = em * (advance / EM + pen.spacing * (len(numbers) - 1))
        if pen.vertical:
            return Box(pen.x - em * pen.wide / 2, pen.y, em * pen.wide, length * pen.tall)
        if pen.turned:
            return Box(pen.x - em * pen.tall / 2, pen.y, em * pen.tall, length * pen.wide)
        return Box(pen.x, pen.y - em * pen.tall / 2, length * pen.wide, em * pen.tall)
