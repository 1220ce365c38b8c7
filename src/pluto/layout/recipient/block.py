"""Sets the recipient's block: collect its lines, plan the box, fit each line into its slot, and place the names."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from pluto.findings import Finding
from pluto.fonts import EM
from pluto.layout.design import Design
from pluto.layout.geometry import PT
from pluto.layout.paper.places import Places
from pluto.layout.piece import Addressee, Pen, Run
from pluto.layout.recipient.collect import Collected, Collector, Name
from pluto.layout.recipient.names import NamePens, place_names
from pluto.layout.recipient.plan import Plan, Planner, Role
from pluto.layout.recipient.spread import Measure, NameShape
from pluto.layout.recipient.wrap import wrap
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lettering import Scribe
from pluto.layout.text.lines import Line, hang
from pluto.layout.text.spelling import NUMBER_SIGNS

MOST_NAMES = 6
LONGEST = 600  # no paper holds more, and measuring it would only waste time
_CACHED = 16384
_NO_SIZE = 1000.0  # the smallest size where there is no line
_JOIN_GAP = EM // 2
_NAME: Role = "name"
_NO_LARGER_THAN: dict[Role, Role] = {"line2": "line1", "department": "company"}
_MAY_SHARE_A_LINE = (("department", "title"), ("company", "department"), ("company", "title"))
_WRAPPED_LENGTH = 0.9  # of the box, which leaves room for any indent


class Arrangement(Struct, eq=False, gc=False):
    """A plan, with a slot for each line and each name."""

    plan: Plan
    lines: tuple[Slot, ...]
    names: tuple[Slot, ...]
    follows: tuple[bool, ...]  # whether a line carries on from the one before, and so is never the larger
    hugs: tuple[bool, ...]  # whether a line is a title, which starts where the name does
    joined: bool  # the second line goes on where the first one ends


class RecipientBlock:
    """The geometry depends on the lines' lengths alone, so the methods that find pens remember them."""

    def __init__(self, design: Design, places: Places, scribe: Scribe) -> None:
        self._scribe, self._may_wrap = scribe, design.allow_wrap
        self._collector = Collector(scribe, design.short_title)
        sizes = places.orientation.type
        floor = design.min_size or sizes.floor
        self.track = Track(places.recipient, places.vertical, floor, design.min_condense)
        self._full_line = self.track.length / (max(floor, sizes.address) * PT) * EM
        # Horizontal lengths are rounded up to half an em, or hardly two rows would share their pens.
        self._step = 1 if places.vertical else EM // 2
        self._centred = not places.is_compact
        self._planner = Planner(places, self.track)
        self._arrangement = lru_cache(1024)(self._arrange)
        self._line_pen = lru_cache(_CACHED)(self._fit_line)
        self._name_pens = lru_cache(_CACHED)(self._fit_names)

    @property
    def has_room(self) -> bool:
        return self._arrangement(("line1",), 1, False) is not None

    def set(self, to: Addressee, runs: list[Run], findings: list[Finding]) -> tuple[Plan, float] | None:
        """Adds to the runs and the findings. Returns the plan and the smallest size, or None if there is no plan."""
        size = len(to.line1 + to.line2 + to.company + to.department + to.title + to.name)
        if (size > LONGEST or to.joint) and (excess := _excess(to)):
            findings.append(excess)
            return None
        collected = self._collector.collect(to)
        for line in collected.lines:
            if line.findings:
                findings += line.findings
        for line in collected.titles:
            findings += line.findings
        for name in collected.names:
            for word in name:
                if word.line.findings:
                    findings += word.line.findings
        if to.breaks:
            collected = self._collector.broken(collected, to)
        if self._may_wrap:
            collected = self._wrapped(collected, to, findings)
        if not (arrangement := self._arranged(collected)):
            count = len(collected.lines) + len(collected.names)
            for collected in self._ever_fewer(collected, to):  # noqa: B020
                if arrangement := self._arranged(collected):
                    break
            else:
                findings.append(Finding("too_many_lines", str(count)))
                return None
        names, titles, pens = collected.names, collected.titles, None
        if names:
            measures: tuple[Measure, ...] = ()
            for whole, surname, given, honorific in names:
                measures += (whole.measure, surname.measure, given.measure, honorific.measure)
            lengths = tuple([line.advance for line in titles]) if titles else ()
            pens = self._name_pens(arrangement, measures, lengths, collected.unit is not None)
        smallest = self._place_lines(collected, arrangement, pens.start if pens else 0, to, runs, findings)
        if pens:
            _place_names(names, titles, pens, runs)
            if pens.smallest < smallest:
                smallest = pens.smallest
        elif names:
            findings.append(Finding("line_too_long", _source(collected.unit or "name", to)))
        return arrangement.plan, smallest

    def _arranged(self, collected: Collected) -> Arrangement | None:
        """Two short address lines join, if that needs no shrinking."""
        roles, joined = collected.roles, False
        if "line2" in roles and roles[:2] == ("line1", "line2"):
            first, second = collected.lines[0], collected.lines[1]
            length = (
                first.advance + -first.advance % self._step + second.advance + -second.advance % self._step
            )
            # A second line that starts with a number would read as a part of the lot.
            joined = length + _JOIN_GAP <= self._full_line and second.text[0] not in NUMBER_SIGNS
        return self._arrangement(roles, len(collected.names), joined)

    def _arrange(self, roles: tuple[Role, ...], people: int, joined: bool) -> Arrangement | None:
        names = (_NAME,) * people
        plan = self._planner.plan((roles[:1] + roles[2:] if joined else roles) + names or ("line1",))
        if plan is None:
            return None
        slots = (plan.slots[0]._replace(role="line2"), *plan.slots[1:])
        slots = (plan.slots[0], *slots) if joined else plan.slots
        follows = [
            at > 0 and roles[at - 1] in (role, _NO_LARGER_THAN.get(role)) for at, role in enumerate(roles)
        ]
        hugs = tuple([role == "title" for role in roles])
        return Arrangement(plan, slots[: len(roles)], slots[len(roles) :], tuple(follows), hugs, joined)

    def _place_lines(
        self,
        collected: Collected,
        arrangement: Arrangement,
        name_start: float,
        to: Addressee,
        runs: list[Run],
        findings: list[Finding],
    ) -> float:
        smallest, size, after, step = _NO_SIZE, 0.0, 0, self._step
        follows, hugs = arrangement.follows, arrangement.hugs
        for at, line in enumerate(collected.lines):
            advance = line.advance + -line.advance % step
            pen, apparent = self._line_pen(
                arrangement, at, advance, follows[at] and size, after, hugs[at] and name_start
            )
            after = advance if arrangement.joined and not at else 0
            if pen is None:
                size = 0
                findings.append(Finding("line_too_long", _source(collected.roles[at], to)))
                continue
            size = pen.size
            if line.glyphs:
                runs.append((pen, line.glyphs))
            else:
                runs += hang(line, pen)
            if apparent < smallest:
                smallest = apparent
        return smallest

    def _fit_line(
        self, arrangement: Arrangement, at: int, advance: int, largest: float, after: int, start: float = 0
    ) -> tuple[Pen | None, float]:
        """The pen of one line, and its apparent size. `after` is the advance of the line that it joins.

        It starts at `start`, or as near to it as its length allows.
        """
        slot = arrangement.lines[at]
        if start:
            spare = max(slot.length - advance / EM * slot.size * PT, 0)
            later = min(start - slot.start, spare)
            slot = slot._replace(start=slot.start + later, length=slot.length - later)
        if after:
            along = (after + _JOIN_GAP) / EM * slot.size * PT
            slot = slot._replace(start=along, length=slot.length - along)
        pen = self.track.fit(slot._replace(size=min(slot.size, largest or slot.size)), advance)
        return pen, pen.apparent_size if pen else 0

    def _fit_names(
        self,
        arrangement: Arrangement,
        measures: tuple[Measure, ...],
        titles: tuple[int, ...],
        is_unit: bool,
    ) -> NamePens | None:
        people = tuple([NameShape(*measures[at : at + 4]) for at in range(0, len(measures), 4)])
        return place_names(
            self.track, arrangement.names, people, titles, is_unit, self._centred, self._scribe.blank
        )

    def _ever_fewer(self, collected: Collected, to: Addressee) -> Iterator[Collected]:
        """Where there are too many lines, as on a small label, the units close up, and then the joint names."""
        for pair in _MAY_SHARE_A_LINE:
            if collected.roles[-2:] == pair:
                *lines, one, other = collected.lines
                both = self._scribe.setter.line(f"{self._scribe.spelt(one)} {self._scribe.spelt(other)}")
                collected = replace(collected, roles=collected.roles[:-1], lines=[*lines, both])
                yield collected
        for count in range(min(len(collected.names) - 1, 2), 0, -1):
            names = self._collector.names_in_a_row(to, count)
            yield replace(collected, names=names, titles=collected.titles[:1] if to.name else ())

    def _wrapped(self, collected: Collected, to: Addressee, findings: list[Finding]) -> Collected:
        speller, setter, track = self._scribe.speller, self._scribe.setter, self.track

        def parts(role: Role, line: Line, after: int = 0) -> list[tuple[Role, Line]]:
            def fits(text: str) -> bool:
                advance = setter.line(text).advance + after
                return bool(track.scale(advance, track.length * _WRAPPED_LENGTH, track.floor))

            alone, advance = self._arrangement((role,), 0, False), line.advance + after
            if not alone or to.breaks or self._line_pen(alone, 0, advance + -advance % self._step, 0, 0)[0]:
                return [(role, line)]
            place, lot = to.line1[: to.lot_start], to.line1[to.lot_start :]
            if role == "line1":
                texts = wrap(speller.address(place, lot), fits, len(speller.spell(place)))
            else:
                texts = wrap(self._scribe.spelt(line, "building" if role == "line2" else "name"), fits)
            if texts is None:
                return [(role, line)]
            findings.append(Finding("line_wrapped", _source(role, to), " / ".join(texts)))
            return [(role, setter.line(text)) for text in texts]

        rows = [part for row in zip(collected.roles, collected.lines, strict=True) for part in parts(*row)]
        if not collected.unit:
            return collected.with_lines(rows, [])
        whole, _, _, honorific = collected.names[0]
        return collected.with_lines(rows, parts(collected.unit, whole.line, honorific.line.advance + 2 * EM))


def _place_names(names: list[Name], titles: tuple[Line, ...], pens: NamePens, runs: list[Run]) -> None:
    for at, together in enumerate(pens.together):
        name = names[at]
        if titles and at < len(titles):
            runs += hang(titles[at], pens.titles[at])
        if together:
            whole, surname, given, honorific = name
            glyphs = whole.glyphs + surname.glyphs + together.before_given + given.glyphs
            runs.append((together.pen, glyphs + together.before_honorific + honorific.glyphs))
        else:
            each = zip(name, pens.words[at], strict=True)
            runs += [run for word, pen in each for run in hang(word.line, pen)]


def _excess(to: Addressee) -> Finding | None:
    """What is so long, or so many, that it need not be measured."""
    texts = [to.line1, to.line2, to.company, to.department, to.title, to.name]
    for name, honorific in to.joint:
        texts.append(name + honorific)
    if len("".join(texts)) > LONGEST and len(longest := max(texts, key=len)) > LONGEST:
        return Finding("line_too_long", f"{longest[:60]}…")
    return Finding("too_many_names", str(len(to.joint) + 1)) if len(to.joint) >= MOST_NAMES else None


def _source(role: Role, to: Addressee) -> str:
    """The text as the list has it."""
    return str(getattr(to, "line2" if role == "care_of" else role))
