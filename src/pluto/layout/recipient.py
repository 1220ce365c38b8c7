"""Sets the recipient's lines: collect them, plan the box, and fit each into its slot."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pluto.findings import Finding
from pluto.fonts import EM
from pluto.layout.collect import Collector, Lines, Row
from pluto.layout.design import Design
from pluto.layout.fit import Slot, Track
from pluto.layout.geometry import PT
from pluto.layout.lines import Line, Setter, hang_together
from pluto.layout.names import Measure, NamePens, Person, place_names
from pluto.layout.piece import Addressee, Pen, Run
from pluto.layout.places import Places
from pluto.layout.plan import Plan, Planner, Role
from pluto.layout.spelling import NUMBER_SIGNS, Speller
from pluto.layout.wrap import wrap

MOST_NAMES = 6
_CACHED = 4096
LONGEST = 600  # no paper holds more, and measuring it would only waste time
_JOIN_GAP = EM // 2
_NO_LARGER_THAN: dict[Role, Role] = {"line2": "line1", "department": "company"}
_MAY_SHARE_A_LINE = (("department", "title"), ("company", "department"), ("company", "title"))
_WRAPPED_LENGTH = 0.9  # of the box, which leaves room for any indent


Shape = tuple[tuple[Role, int], ...]  # the role and the advance of each row
_Words = list[tuple[Line, Pen]]  # on one line


class Address(NamedTuple):
    """The pens of the rows, None where one does not fit, and the plan that they follow."""

    pens: tuple[Pen | None, ...]
    plan: Plan


class Setting(NamedTuple):
    runs: list[Run]
    findings: list[Finding]
    smallest: float = 0
    plan: Plan | None = None


class Recipient:
    """The geometry depends on the lines' lengths alone, so the methods that find pens remember them."""

    def __init__(self, design: Design, places: Places, speller: Speller, setter: Setter) -> None:
        self._speller, self._setter, self._may_wrap = speller, setter, design.allow_wrap
        self.collector = Collector(speller, setter, design.short_title)
        floor = design.min_size or places.side.type.floor
        self.track = Track(places.recipient, places.vertical, floor, design.min_condense)
        self._full_line = self.track.length / (max(floor, places.side.type.address) * PT) * EM
        self._centred = not places.is_compact
        self._plan = lru_cache(256)(Planner(places, self.track).plan)
        self.address = lru_cache(_CACHED)(self._address)
        self.fitted = lru_cache(_CACHED)(self._fitted)
        self.names = lru_cache(_CACHED)(self._names)

    def set(self, to: Addressee) -> Setting:
        texts = (to.line1, to.line2, to.company, to.department, to.title, to.name, *map("".join, to.joint))
        if len(longest := max(texts, key=len)) > LONGEST:
            return Setting([], [Finding("line_too_long", f"{longest[:60]}…")])
        if len(to.joint) >= MOST_NAMES:
            return Setting([], [Finding("too_many_names", str(len(to.joint) + 1))])
        lines = self.collector.collect(to)
        every = [
            *[row.line for row in lines.rows],
            lines.title,
            *[line for name in lines.names for line in name],
        ]
        findings = [finding for line in every for finding in line.findings]
        if self._may_wrap:
            lines = self._wrapped(lines, to, findings)
        # A second line that starts with a number would read as a part of the lot if it joined the first.
        joins = next((row.text[0] not in NUMBER_SIGNS for row in lines.rows if row.role == "line2"), False)
        for fewer in self._ever_fewer(lines, to):
            if address := self.address(self.shape(fewer.rows), len(fewer.names), joins):
                return self._placed(fewer, address, to, findings)
        return Setting([], [*findings, Finding("too_many_lines", str(len(lines.rows) + len(lines.names)))])

    def shape(self, rows: list[Row]) -> Shape:
        return tuple([(row.role, self.coarse(row.line.advance)) for row in rows])

    def coarse(self, advance: int) -> int:
        """Horizontal lengths are rounded up to half an em, or hardly two rows would share their geometry."""
        return advance if self.track.vertical else advance + -advance % (EM // 2)

    def _placed(self, lines: Lines, address: Address, to: Addressee, findings: list[Finding]) -> Setting:
        placed: list[_Words] = []
        for row, pen in zip(lines.rows, address.pens, strict=True):
            if pen:
                placed.append([(row.line, pen)])
            else:
                findings.append(Finding("line_too_long", _source(row, to)))
        names = self._placed_names(lines, address.plan) if lines.names else []
        if names is None:
            findings.append(Finding("line_too_long", _source(lines.unit, to) if lines.unit else to.name))
        placed += names or []
        runs = [run for words in placed for run in hang_together(words)]
        smallest = min([words[0][1].apparent_size for words in placed], default=0)
        return Setting(runs, findings, smallest, address.plan)

    def _placed_names(self, lines: Lines, plan: Plan) -> list[_Words] | None:
        people = tuple([Person(*[Measure(line.advance, line.gaps) for line in name]) for name in lines.names])
        pens = self.names(plan.slots[-len(people) :], people, lines.title.advance, lines.unit is not None)
        if pens is None:
            return None
        groups = [((lines.title,), (pens.title,)), *zip(lines.names, pens.people, strict=True)]
        placed = [[(line, pen) for line, pen in zip(*group, strict=True) if line.spans] for group in groups]
        return [words for words in placed if words]

    def _ever_fewer(self, lines: Lines, to: Addressee) -> Iterator[Lines]:
        """Where there are too many, as on a small label, the units close up, and then the joint names."""
        yield lines
        rows = lines.rows
        for pair in _MAY_SHARE_A_LINE:
            if len(rows) > 1 and (rows[-2].role, rows[-1].role) == pair:
                rows = [*rows[:-2], self.collector.row(rows[-2].role, f"{rows[-2].text} {rows[-1].text}")]
                yield lines._replace(rows=rows)
        for count in range(min(len(lines.names) - 1, 2), 0, -1):
            yield lines._replace(rows=rows, names=self.collector.names_in_a_row(to, count))

    def _wrapped(self, lines: Lines, to: Addressee, findings: list[Finding]) -> Lines:
        def parts(row: Row, after: int = 0) -> list[Row]:
            def fits(text: str) -> bool:
                advance = self._setter.line(text).advance + after
                return bool(self.track.scale(advance, self.track.length * _WRAPPED_LENGTH, self.track.floor))

            alone = self.address(((row.role, self.coarse(row.line.advance + after)),), 0, False)
            lot = len(self._speller.spell(to.line1[: to.lot_start])) if row.role == "line1" else 0
            texts = wrap(row.text, fits, lot) if alone and not alone.pens[0] else None
            if texts is None:
                return [row]
            findings.append(Finding("line_wrapped", _source(row, to), " / ".join(texts)))
            return [self.collector.row(row.role, text) for text in texts]

        rows = [part for row in lines.rows for part in parts(row)]
        if lines.unit is None:
            return lines._replace(rows=rows)
        _, surname, given, honorific = lines.names[0]
        *earlier, last = parts(lines.unit, after=honorific.advance + 2 * EM)
        return lines._replace(rows=rows + earlier, names=[(last.line, surname, given, honorific)])

    def _address(self, rows: Shape, people: int, joins: bool) -> Address | None:
        roles = [role for role, _ in rows]
        # Two short address lines join, if that needs no shrinking.
        joined = (
            joins
            and roles[:2] == ["line1", "line2"]
            and rows[0][1] + _JOIN_GAP + rows[1][1] <= self._full_line
        )
        if joined:
            del roles[1]
        roles += ["name"] * people
        plan = self._plan(tuple(roles) or ("line1",))
        if plan is None:
            return None
        slots = plan.slots
        if joined:
            along = (rows[0][1] + _JOIN_GAP) / EM * slots[0].size * PT
            slots = (slots[0], slots[0]._replace(start=along, length=slots[0].length - along), *slots[1:])
        return Address(self._fitted(slots, rows), plan)

    def _fitted(self, slots: tuple[Slot, ...], rows: Shape) -> tuple[Pen | None, ...]:
        """A line that carries on from the one before is never the larger of the two."""
        pens: list[Pen | None] = []
        before, before_role = None, None
        for slot, (role, advance) in zip(slots, rows, strict=False):
            follows = before_role in (role, _NO_LARGER_THAN.get(role))
            size = min(slot.size, before.size) if before and follows else slot.size
            before, before_role = self.track.fit(slot._replace(size=size), advance), role
            pens.append(before)
        return tuple(pens)

    def _names(
        self, slots: tuple[Slot, ...], people: tuple[Person, ...], title: int, is_unit: bool
    ) -> NamePens | None:
        return place_names(self.track, slots, people, title, is_unit, self._centred)


def _source(row: Row, to: Addressee) -> str:
    """The text as the list has it."""
    return str(getattr(to, "line2" if row.role == "care_of" else row.role))
