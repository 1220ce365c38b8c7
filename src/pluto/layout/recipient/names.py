"""Finds the size and the pens of the names, and of the short titles before them."""

from functools import lru_cache
from math import ceil, inf

from msgspec import Struct
from msgspec.structs import replace

from pluto.fonts import EM
from pluto.layout.geometry import PT
from pluto.layout.piece import Pen
from pluto.layout.recipient.spread import NameShape, Spread
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lines import Line, one_pen

_WIDEST = 0.55  # ems between characters
_WIDEST_IN_A_CROWD = 0.15  # three names or more stand close, and must not read across their columns
_PADDING = 0.5  # beside a name of one character
_FILLED = 0.94  # of its line, at most, by spreading
_LEAST_SQUEEZE = 0.8  # of a joint name
_AFTER_TITLE = 0.4
_TITLE_SCALES = (0.36, 0.46)  # of the name's size
_TITLE_LENGTH = 1.9  # in the name's ems: a longer title is set smaller
_BREAK, _BREAK_IN_A_CROWD = 0.97, 0.69  # ems: Poppler reads a wider gap as one between columns
_UNIT_SCALE = 0.8  # a company that stands in a name's place

_kept = lru_cache(4096)(Spread)  # many arrangements of lines meet the same names


class WholeName(Struct, frozen=True, gc=False):
    """One pen for all the words of a name, and the blank glyphs that it draws between them."""

    pen: Pen
    before_given: tuple[bytes, ...]
    before_honorific: tuple[bytes, ...]


class NamePens(Struct, frozen=True, gc=False):
    """For each person: a pen for the title, one for the whole name if that can be, and one for each of its words."""

    titles: tuple[Pen, ...]
    together: tuple[WholeName | None, ...]
    words: tuple[tuple[Pen, ...], ...]
    smallest: float
    start: float  # of it all, along the track


def place_names(
    track: Track,
    slots: tuple[Slot, ...],
    people: tuple[NameShape, ...],
    titles: tuple[int, ...],
    is_unit: bool,
    centred: bool,
    blank: Line,
) -> NamePens | None:
    """Pens for the names, and for titles with these advances. None if they cannot fit."""
    slot, title = slots[0], max(titles, default=0) / EM
    full = max(min(track.floor, slot.size), slot.size * _UNIT_SCALE) if is_unit else slot.size
    title_scale = min(max(_TITLE_LENGTH / max(title, 1), _TITLE_SCALES[0]), _TITLE_SCALES[1])
    title_size = min(full, max(track.floor, full * title_scale))
    lead = (title * title_size + _AFTER_TITLE * full) * PT if title else 0
    room = slot.length - lead
    fit = _size(track, people, room, full) if room > 0 else None
    if fit is None:
        return None
    size, squeeze, least = fit
    em = size * PT * squeeze
    spread = _spread(people, room / em, least, 1 if track.vertical else 0.5, is_unit, bool(blank.glyphs))
    stretches = spread.stretches(room / em)
    length = max(
        one.at + word.length(one.spacing) * one.squeeze
        for person, each in zip(people, stretches, strict=True)
        for word, one in zip(person, each, strict=True)
        if word.advance or one.at == 0
    )
    start = slot.start + (room - length * em) * ((0.3 if track.vertical else 0.5) if centred else 0)
    pens = tuple(
        tuple(
            track.pen(
                start + lead + at * em, line.across, size, squeeze * own, spacing if word.gaps else 0, "name"
            )
            for word, (at, spacing, own) in zip(person, each, strict=True)
        )
        for line, person, each in zip(slots, people, stretches, strict=True)
    )
    title_size = min(title_size, size)
    title_end = start + lead - _AFTER_TITLE * full * PT
    drop = 0 if track.vertical else (size - title_size) * PT * 0.38  # to share the name's baseline
    title_pens = tuple(
        track.pen(title_end - advance / EM * title_size * PT, line.across + drop, title_size, role="name")
        for line, advance in zip(slots, titles, strict=False)
    )
    smallest = min(*(pen.apparent_size for each in pens for pen in each), title_size if title else size)
    too_wide = _BREAK_IN_A_CROWD if len(people) > 2 else _BREAK
    together = tuple(
        _together(person, each, blank, too_wide) for person, each in zip(people, pens, strict=True)
    )
    return NamePens(title_pens, together, pens, smallest, start)


def _size(
    track: Track, people: tuple[NameShape, ...], room: float, full: float
) -> tuple[float, float, float] | None:
    """The size and the squeeze of all the names, and how much further a joint name may be condensed."""
    columns = _kept(people, 0, 0, 1).length
    longest = max(person.solid for person in people)
    least = max(_LEAST_SQUEEZE, track.least_squeeze)
    scale = track.scale(max(columns, longest * least) * EM, room, full)
    if scale and scale[1] == 1:
        return *scale, least
    scale = track.scale(max(columns, longest) * EM, room, full)
    return scale and (*scale, 1)


def _spread(
    people: tuple[NameShape, ...], room: float, least: float, share: float, is_unit: bool, has_blank: bool
) -> Spread:
    """As wide as the room allows, up to a limit that is the wider the shorter the first name is."""
    spacing = min(_WIDEST, 1.8 / max(people[0].solid_name, 1)) * share * (0.5 if is_unit else 1)
    # Padding needs the blank glyphs of `_together`.
    one_pen_draws_it = has_blank and all(word.glyphs for word in people[0] if word.advance)
    padding = _PADDING * share if one_pen_draws_it and not is_unit else 0
    if len(people) > 2:
        spacing, padding = min(spacing, _WIDEST_IN_A_CROWD), min(padding, _WIDEST_IN_A_CROWD)
    solid, widest = _kept(people, 0, 0, least), _kept(people, spacing, padding, least)
    room = max(solid.length, room * _FILLED)
    if widest.length <= room:
        return widest
    ease = (room - solid.length) / (widest.length - solid.length)
    # The length is nearly in proportion to the spacing.
    tries = (Spread(people, spacing * part, padding * part, least) for part in (ease, ease * 0.8, ease * 0.5))
    return next((one for one in tries if one.length <= room + 1e-9), solid)


def _together(person: NameShape, pens: tuple[Pen, ...], blank: Line, too_wide: float) -> WholeName | None:
    """A gap that is `too_wide` gets blank glyphs, so that the name is still extracted as one line."""
    present = [
        (at, word, pen) for at, (word, pen) in enumerate(zip(person, pens, strict=True)) if word.advance
    ]
    alike = len({pen.apparent_size for _, _, pen in present}) == 1
    if len(present) < 2 or not alike or not all(word.glyphs for _, word, _ in present):
        return None
    words: list[tuple[Pen, int, int]] = []
    blanks: list[tuple[bytes, ...]] = [()] * len(person)
    em, reached = present[0][2].apparent_size * PT, inf
    for at, word, pen in present:
        along = pen.y if pen.vertical else pen.x
        if blank.glyphs and (gap := (along - reached) / em) >= too_wide:
            count = ceil((gap - too_wide) / (1 + too_wide) + 0.01)
            between = (gap - count * blank.advance / EM) / (count + 1)
            start = {"y" if pen.vertical else "x": reached + between * em}
            words.append((replace(pen, spacing=between, **start), blank.advance * count, count))
            blanks[at] = (blank.glyphs,) * count
        words.append((pen, word.advance, word.glyphs))
        reached = along + word.length(pen.spacing) * em
    return WholeName(one_pen(words), *blanks[2:])
