"""Decides what lines a recipient has, and spells and measures them."""

import re
from functools import lru_cache
from typing import NamedTuple

from pluto.fonts import EM
from pluto.layout.lines import NO_LINE, Line, Setter
from pluto.layout.piece import Addressee
from pluto.layout.plan import Role
from pluto.layout.spelling import APART, Speller, tidy

_UNITS: tuple[Role, ...] = ("company", "department", "title")
_CARE_OF = re.compile(
    r"(?P<building>.*\d(?:号[室館棟]|号(?!店)|[階棟FＦ]|室? )++ ?"  # 架空ハイツ2号室, but not 第2ビル or 203室井
    r"|.*\d{3}(?![\d号階])|.*\d(?=[一-鿿]{1,3}様方)|\S{5,} )?"  # 架空ハイツ203, 架空荘2-5
    r"(?P<host>[^ ].*(?:様方|気付))"  # 見本様方
)


class Row(NamedTuple):
    role: Role
    text: str
    line: Line


Name = tuple[Line, Line, Line, Line]  # the fields of a `Person`


class Lines(NamedTuple):
    """The rows before the names, a short title, and the names. `unit` is a row that stands in for a name."""

    rows: list[Row]
    title: Line
    names: list[Name]
    unit: Row | None = None


class Collector:
    def __init__(self, speller: Speller, setter: Setter, short_title: int) -> None:
        self._spell, self._address, self._setter = speller.spell, speller.address, setter
        self._short_title = short_title * EM
        # Surnames, titles and honorifics come again and again.
        self._named = lru_cache(8192)(self._spelt)

    def collect(self, to: Addressee) -> Lines:
        building, host = tidy(to.line2), ""
        if building.endswith(("様方", "気付")) and (parts := _CARE_OF.fullmatch(building)):
            building, host = parts["building"] or "", parts["host"]
        first = self._address(to.line1[: to.lot_start], to.line1[to.lot_start :])
        rows = [self.row("line1", first), self.row("line2", self._spell(building, "building"))]
        rows = [row for row in (*rows, self._named("care_of", host)) if row.text]
        names = [
            self._name(*person, first=not number) for number, person in enumerate(_people(to)) if person[0]
        ]
        units, title = self.units(to.company, to.department, to.title, before_name=bool(names))
        return Lines(rows + units, title, names) if names else self._to_a_unit(rows, units, to.honorific)

    def units(
        self, company: str, department: str, title: str, before_name: bool = True
    ) -> tuple[list[Row], Line]:
        """Their rows, and the title apart if it is short enough to share the name's line."""
        rows = [
            row
            for role, text in zip(_UNITS, (company, department, title), strict=True)
            if text and (row := self._named(role, text)).text
        ]
        if before_name and rows and rows[-1].role == "title" and rows[-1].line.advance <= self._short_title:
            return rows[:-1], rows[-1].line
        return rows, NO_LINE

    def names_in_a_row(self, to: Addressee, count: int) -> list[Name]:
        """Joint names one after the other on `count` lines, each still with its honorific."""
        people = [f"{name} {honorific}".rstrip() for name, honorific in _people(to) if name]
        each = -(-len(people) // count)
        texts = [APART.join(map(self._spell, people[at : at + each])) for at in range(0, len(people), each)]
        return [(self._setter.line(text)._replace(gaps=0), NO_LINE, NO_LINE, NO_LINE) for text in texts]

    def row(self, role: Role, spelt: str) -> Row:
        return Row(role, spelt, self._setter.line(spelt))

    def _to_a_unit(self, rows: list[Row], units: list[Row], honorific: str) -> Lines:
        """The smallest unit takes the name's place and its honorific. A title is not one that takes 御中."""
        if not units:
            return Lines(rows, NO_LINE, [])
        unit = units.pop(-2 if honorific == "御中" and len(units) > 1 and units[-1].role == "title" else -1)
        return Lines(rows + units, NO_LINE, [(unit.line, NO_LINE, NO_LINE, self._word(honorific))], unit)

    def _name(self, name: str, honorific: str, first: bool) -> Name:
        word, closing = self._word, self._word(honorific)
        surname, _, given = name.partition(" ")
        if given and not name.isascii():
            return NO_LINE, word(surname), word(given), closing
        if given or first:
            return word(name), NO_LINE, NO_LINE, closing
        return NO_LINE, NO_LINE, word(name), closing

    def _word(self, text: str) -> Line:
        return self._named("name", text).line

    def _spelt(self, role: Role, text: str) -> Row:
        return self.row(role, self._spell(text))


def _people(to: Addressee) -> list[tuple[str, str]]:
    return [(tidy(name), honorific) for name, honorific in ((to.name, to.honorific), *to.joint)]
