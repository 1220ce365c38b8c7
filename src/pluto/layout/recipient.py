"""Sets the recipient's lines: spell them, measure them, plan the box, and fit each into its slot."""

import re
from functools import lru_cache
from typing import NamedTuple

from pluto.findings import Finding
from pluto.fonts import EM
from pluto.layout.design import Design
from pluto.layout.fit import Slot, Track
from pluto.layout.geometry import PT
from pluto.layout.lines import Line, Setter, hang
from pluto.layout.names import Measure, NamePens, Person, place_names
from pluto.layout.piece import Addressee, Pen, Run
from pluto.layout.places import Places
from pluto.layout.plan import Plan, Planner, Role
from pluto.layout.spelling import Speller, tidy
from pluto.layout.wrap import wrap

MOST_NAMES = 6
_CACHED = 4096
_LONGEST = 600  # no paper holds more, and measuring it would only waste time
_JOIN_GAP = EM // 2
_FOLLOWS: dict[Role, Role] = {"line2": "line1", "department": "company"}
_CARE_OF = re.compile(
    r"(?P<building>.*[0-9０-９][号室階棟FＦ]*+ ?|\S{5,} )?"  # 架空ハイツ203
    r"(?P<host>[^ ].*(?:様方|気付))"  # 見本様方
)


class Row(NamedTuple):
    role: Role
    text: str
    line: Line


class Address(NamedTuple):
    """The pens of the lines before the names, None where one does not fit, and the plan that they follow."""

    pens: tuple[Pen | None, ...]
    plan: Plan


class Setting(NamedTuple):
    runs: list[Run]
    findings: list[Finding]
    smallest: float = 0
    plan: Plan | None = None


class Recipient:
    """The geometry depends on the lines' lengths alone, so `address` and `names` remember their answers."""

    def __init__(self, design: Design, places: Places, speller: Speller, setter: Setter) -> None:
        self._design, self._speller, self._setter = design, speller, setter
        floor = design.min_size or places.side.type.floor
        self.track = Track(places.recipient, places.vertical, floor, design.min_condense)
        self._full_line = self.track.length / (max(floor, places.side.type.address) * PT) * EM
        self._centred = not (places.paper.labels or places.window)
        self._plan = lru_cache(256)(Planner(places, self.track).plan)
        self.address = lru_cache(_CACHED)(self._address)
        self.names = lru_cache(_CACHED)(self._names)

    def set(self, to: Addressee) -> Setting:
        texts = (to.line1, to.line2, to.company, to.department, to.title, to.name, *map("".join, to.joint))
        if len(longest := max(texts, key=len)) > _LONGEST:
            return Setting([], [Finding("line_too_long", f"{longest[:60]}…")])
        if len(to.joint) >= MOST_NAMES:
            return Setting([], [Finding("too_many_names", str(len(to.joint) + 1))])
        rows, title, people, is_unit = self._collect(to)
        findings = [found for line in (title, *(row.line for row in rows)) for found in line.findings]
        findings += [found for person in people for line in person for found in line.findings]
        if self._design.allow_wrap:
            rows = [part for row in rows for part in self._wrapped(row, to, findings)]
        address = self.address(tuple([(row.role, row.line.advance) for row in rows]), len(people))
        if address is None:
            return Setting([], [*findings, Finding("too_many_lines", str(len(rows) + len(people)))])
        placed = [(row.line, pen) for row, pen in zip(rows, address.pens, strict=True)]
        findings += [
            Finding("line_too_long", _source(row, to))
            for row, pen in zip(rows, address.pens, strict=True)
            if not pen
        ]
        if people:
            measures = tuple(
                [Person(*[Measure(line.advance, line.gaps) for line in lines]) for lines in people]
            )
            pens = self.names(address.plan.slots[-len(people) :], measures, title.advance, is_unit)
            if pens is None:
                findings.append(Finding("line_too_long", to.name or to.department or to.company or to.title))
            else:
                placed.append((title, pens.title))
                for lines, own in zip(people, pens.people, strict=True):
                    placed += zip(lines, own, strict=True)
        drawn = [(line, pen) for line, pen in placed if pen and line.spans]
        runs = [run for line, pen in drawn for run in hang(line, pen)]
        return Setting(runs, findings, min([pen.apparent_size for _, pen in drawn], default=0), address.plan)

    def _collect(self, to: Addressee) -> tuple[list[Row], Line, list[tuple[Line, ...]], bool]:
        """The lines before the names, a short title, the names, and whether a unit stands in their place."""
        spell = self._speller.spell
        building, host = tidy(to.line2), ""
        if building.endswith(("様方", "気付")) and (parts := _CARE_OF.fullmatch(building)):
            building, host = parts["building"] or "", parts["host"]
        texts: dict[Role, str] = {
            "line1": spell(to.line1[: to.lot_start]) + spell(to.line1[to.lot_start :], "lot"),
            "line2": building and spell(building, "building"),
            "care_of": host and spell(host),
            "company": to.company and spell(to.company),
            "department": to.department and spell(to.department),
            "title": to.title and spell(to.title),
        }
        none = Line()
        names = [(tidy(name), honorific) for name, honorific in ((to.name, to.honorific), *to.joint)]
        people = [
            self._person(name, honorific, first=not number)
            for number, (name, honorific) in enumerate(names)
            if name
        ]
        units: list[Role] = ["department", "company"]
        units.insert(2 if to.honorific == "御中" else 0, "title")
        unit = None if people else next((role for role in units if texts[role]), None)
        if unit:
            people = [(self._setter.line(texts.pop(unit)), none, none, self._word(to.honorific))]
        title = self._setter.line(texts.get("title", ""))
        if title.advance <= self._design.short_title * EM and not unit and people:
            del texts["title"]
        else:
            title = none
        rows = [Row(role, text, self._setter.line(text)) for role, text in texts.items() if text]
        if unit and self._design.allow_wrap:
            *earlier, last = self._wrapped(Row(unit, spell(getattr(to, unit)), people[0][0]), to, [], 4 * EM)
            rows, people = rows + earlier, [(last.line, *people[0][1:])]
        return rows, title, people, unit is not None

    def _person(self, name: str, honorific: str, first: bool) -> tuple[Line, ...]:
        none, closing = Line(), self._word(honorific)
        surname, _, given = name.partition(" ")
        if not given:
            return (
                (self._word(name), none, none, closing) if first else (none, none, self._word(name), closing)
            )
        if name.isascii():
            return self._word(name), none, none, closing
        return none, self._word(surname), self._word(given), closing

    def _word(self, text: str) -> Line:
        return self._setter.line(self._speller.spell(text))

    def _wrapped(self, row: Row, to: Addressee, findings: list[Finding], reserve: int = 0) -> list[Row]:
        def fits(text: str, length: float = self.track.length * 0.9) -> bool:
            return (
                self.track.scale(self._setter.line(text).advance + reserve, length, self.track.floor)
                is not None
            )

        alone = self.address(((row.role, row.line.advance + reserve),), 0)
        if alone is None or alone.pens[0]:
            return [row]
        lot = len(self._speller.spell(to.line1[: to.lot_start])) if row.role == "line1" else 0
        parts = wrap(row.text, fits, lot)
        if parts is None:
            return [row]
        findings.append(Finding("line_wrapped", _source(row, to), " / ".join(parts)))
        return [Row(row.role, part, self._setter.line(part)) for part in parts]

    def _address(self, rows: tuple[tuple[Role, int], ...], people: int) -> Address | None:
        roles = [role for role, _ in rows]
        joined = roles[:2] == ["line1", "line2"] and roles.count("line2") == 1
        joined = joined and rows[0][1] + _JOIN_GAP + rows[1][1] <= self._full_line
        if joined:
            del roles[1]
        roles += ["name"] * people
        plan = self._plan(tuple(roles) or ("line1",))
        if plan is None:
            return None
        pens: list[Pen | None] = []
        slots = iter(plan.slots)
        for number, (role, advance) in enumerate(rows):
            before = pens[-1] if pens else None
            if joined and number == 1 and before:
                along = (rows[0][1] + _JOIN_GAP) / EM * before.size * PT
                pens.append(self.track.pen(along, plan.slots[0].across, before.size))
                continue
            slot = next(slots)
            # A line that had to shrink takes the lesser line after it along.
            if before and rows[number - 1][0] in (role, _FOLLOWS.get(role)):
                slot = slot._replace(size=min(slot.size, before.size))
            pens.append(self.track.fit(slot, advance))
        return Address(tuple(pens), plan)

    def _names(
        self, slots: tuple[Slot, ...], people: tuple[Person, ...], title: int, is_unit: bool
    ) -> NamePens | None:
        return place_names(self.track, slots, people, title, is_unit, self._centred)


def _source(row: Row, to: Addressee) -> str:
    """The text as the list has it."""
    return str(getattr(to, "line2" if row.role == "care_of" else row.role))
