"""Spreads names evenly (字取り), with given names and honorifics in line with each other."""

from typing import NamedTuple

from pluto.fonts import EM
from pluto.layout.geometry import PT
from pluto.layout.piece import Pen
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lines import one_pen

_SPACE = 0.3  # ems added between surname and given name: a whole square looks too wide
_BEFORE_HONORIFIC = 0.4
_WIDEST = 0.55  # with a whole square before its honorific, a name falls apart, also for text extraction
_WIDEST_IN_A_CROWD = 0.15  # three names or more stand close, and must not read across their columns
_AFTER_TITLE = 0.4
_TITLE_SCALE = 0.46
_UNIT_SCALE = 0.8  # a company that stands in a name's place


class Measure(NamedTuple):
    """A word's advance, the number of places where it may be spread, and its glyphs if one pen draws them."""

    advance: int = 0
    gaps: int = 0
    glyphs: int = 0


class NameShape(NamedTuple):
    """A name whose parts are not known is all `whole`. A joint name may be just `given`."""

    whole: Measure = Measure()
    surname: Measure = Measure()
    given: Measure = Measure()
    honorific: Measure = Measure()


class NamePens(NamedTuple):
    """For each person, one pen for the whole name if that can be, and a pen for each of its words."""

    title: Pen
    together: tuple[Pen | None, ...]
    words: tuple[tuple[Pen, ...], ...]
    smallest: float


def place_names(
    track: Track,
    slots: tuple[Slot, ...],
    people: tuple[NameShape, ...],
    title: int,
    is_unit: bool,
    centred: bool,
) -> NamePens | None:
    """Pens for a short title, of advance `title`, and for the names. None if they cannot fit."""
    slot = slots[0]
    full = max(min(track.floor, slot.size), slot.size * _UNIT_SCALE) if is_unit else slot.size
    title_size = min(full, max(track.floor, full * _TITLE_SCALE))
    lead = (title / EM * title_size + _AFTER_TITLE * full) * PT if title else 0
    room = slot.length - lead
    solid = _Columns.of(people, 0).total
    scale = track.scale(solid * EM, room, full)
    if scale is None:
        return None
    size, squeeze = scale
    em = size * PT * squeeze
    spacing = _spacing(people, room / em, track.vertical, is_unit)
    columns = _Columns.of(people, spacing)
    start = slot.start + (room - columns.total * em) * ((0.3 if track.vertical else 0.5) if centred else 0)

    def pen(line: Slot, at: float, word: Measure, length: float | None = None) -> Pen:
        spread = spacing if length is None or not word.gaps else (length - word.advance / EM) / word.gaps
        return track.pen(
            start + lead + at * em, line.across, size, squeeze, spread if word.gaps else 0, "name"
        )

    given_at, honorific_at = columns.name - columns.given, columns.total - columns.honorific
    pens = tuple(
        (
            pen(line, 0, person.whole, columns.name),
            pen(line, 0, person.surname, columns.surname),
            pen(line, given_at, person.given, columns.given),
            pen(line, honorific_at, Measure()),
        )
        for line, person in zip(slots, people, strict=True)
    )
    title_size = min(title_size, size)
    # A horizontal title shares the name's baseline.
    across = slot.across + (0 if track.vertical else (size - title_size) * PT * 0.38)
    title_pen = track.pen(start, across, title_size, role="name")
    smallest = min(size * squeeze, title_size if title else size)
    return NamePens(title_pen, tuple(map(_together, people, pens)), pens, smallest)


def _together(person: NameShape, pens: tuple[Pen, ...]) -> Pen | None:
    words = [(pen, word.advance, word.glyphs) for word, pen in zip(person, pens, strict=True) if word.advance]
    return one_pen(words) if len(words) > 1 and all(glyphs for _, _, glyphs in words) else None


class _Columns(NamedTuple):
    """The lengths, in ems, that all the names share."""

    surname: float
    given: float
    name: float
    honorific: float
    total: float

    @classmethod
    def of(cls, people: tuple[NameShape, ...], spacing: float) -> "_Columns":
        whole, surname, given = (
            max(word.advance / EM + word.gaps * spacing for word in words)
            for words in list(zip(*people, strict=True))[:3]
        )
        honorific = max(person.honorific.advance for person in people) / EM
        name = max(whole, surname + given + (_SPACE + spacing if surname and given else 0))
        total = name + honorific + (_BEFORE_HONORIFIC + spacing if honorific and name else 0)
        return cls(surname, given, name, honorific, total)


def _spacing(people: tuple[NameShape, ...], room: float, vertical: bool, is_unit: bool) -> float:
    """As wide as the room allows, up to a limit that is the wider the shorter the name is."""
    solid = _Columns.of(people, 0)
    widest = min(_WIDEST, 1.8 / max(solid.name, 1)) * (1 if vertical else 0.5) * (0.5 if is_unit else 1)
    widest = min(widest, _WIDEST_IN_A_CROWD) if len(people) > 2 else widest
    spread = _Columns.of(people, widest).total
    room = max(solid.total, room * 0.94)
    # The length is convex in the spacing, so this share of the way never overshoots.
    return widest if spread <= room else widest * (room - solid.total) / (spread - solid.total)
