"""Spreads names along their lines (字取り), in ems. The first name sets the pitch, and joint names follow it."""

from typing import NamedTuple

from msgspec import Struct

from pluto.fonts import EM

_SPACE = 0.3  # added between surname and given name: a whole square looks too wide
_BEFORE_HONORIFIC = 0.4
_TOUCHING = 0.2  # the least between a long joint name and its honorific
_HONORIFIC_YIELDS_TO = (
    1.0  # the gap that the first name's honorific may leave, to stay in line with the others
)
_LONGEST_MATCHED = 3 * EM  # a name of one character takes the length of a joint name up to this
_WIDEST_IN_A_WORD = 0.95  # with a whole square between them, readers of a PDF part two characters
_BOTH_SHORT = 1.4  # times the padding, for 林 誠


class Measure(Struct, frozen=True, eq=False, gc=False):
    """A word's advance, the number of places where it may be spread, and its glyphs if one pen draws them.

    Words that measure alike share one, so that it is a quick key for what was worked out before.
    """

    advance: int = 0
    gaps: int = 0
    glyphs: int = 0

    @property
    def is_one_character(self) -> bool:
        return 0 < self.advance <= EM and not self.gaps

    def length(self, spacing: float = 0) -> float:
        return self.advance / EM + self.gaps * spacing


class NameShape(NamedTuple):
    """A name whose parts are unknown is all `whole`. A joint name may be just `given`; 奥様 is all `honorific`."""

    whole: Measure = Measure()
    surname: Measure = Measure()
    given: Measure = Measure()
    honorific: Measure = Measure()

    @property
    def solid_name(self) -> float:
        both = self.surname.advance and self.given.advance
        return self.whole.length() + self.surname.length() + self.given.length() + (_SPACE if both else 0)

    @property
    def solid(self) -> float:
        between = _BEFORE_HONORIFIC if self.honorific.advance and self.solid_name else 0
        return self.solid_name + between + self.honorific.length()


class Stretch(NamedTuple):
    """Where a word starts, the gap between its characters, and how far it is condensed."""

    at: float = 0
    spacing: float = 0
    squeeze: float = 1


Stretches = tuple[Stretch, Stretch, Stretch, Stretch]  # for the fields of a `NameShape`
_UNUSED = Stretch()


class Spread:
    """The columns that the first name makes. `padding` stands beside a name of one character.

    A joint name is condensed to `least_squeeze` at most.
    """

    def __init__(
        self, people: tuple[NameShape, ...], spacing: float, padding: float, least_squeeze: float
    ) -> None:
        self._people, self._spacing, self._least = people, spacing, least_squeeze
        first, others = people[0], people[1:]
        self._whole_spacing, before_honorific = spacing, _BEFORE_HONORIFIC + spacing
        if first.whole.advance:
            if first.whole.advance <= 2 * EM and (first.whole.gaps or first.whole.is_one_character):
                self._whole_spacing = min(spacing + padding, _WIDEST_IN_A_WORD)
                before_honorific += padding / 2
            self._name = first.whole.length(self._whole_spacing)
            lengths = [one.given.length(self._whole_spacing) for one in others if not one.surname.advance]
            self._surname = 0.0
            self._given = max((length for length in lengths if length <= self._name), default=0)
        else:
            short = first.surname.is_one_character and first.given.is_one_character
            self._surname = self._column([one.surname for one in people], 0 if short else padding)
            self._given = self._column(
                [one.given for one in people], 2 * padding * (_BOTH_SHORT if short else 1)
            )
            self._name = self._surname + self._given + (_SPACE + spacing if self._surname else 0)
        # A longer given name, such as 由美子 beside 太郎, moves the honorifics a little.
        longer = [one.given.length(spacing / 2) - self._given for one in others if one.given.advance]
        wanted = [more + _BEFORE_HONORIFIC for more in longer if more < 2 * _HONORIFIC_YIELDS_TO]
        self._honorific_at = self._name + max(
            before_honorific, min(max(wanted, default=0), _HONORIFIC_YIELDS_TO)
        )
        honorific = max((one.honorific.length() for one in people if one.solid_name), default=0)
        self._end = self._honorific_at + first.honorific.length() if first.honorific.advance else self._name
        self.length = self._honorific_at + honorific if honorific else self._name

    def stretches(self, room: float) -> list[Stretches]:
        """For each person. A name that is too long for the columns runs past them, within `room`."""
        first, spacing, given_at = self._people[0], self._spacing, self._name - self._given
        own = (
            Stretch(0, self._whole_spacing),
            Stretch(0, spacing),
            Stretch(given_at + (self._given - first.given.length(spacing)) / 2, spacing),
            Stretch(self._honorific_at),
        )
        return [own, *(self._in_line(one) or _solid(one, room) for one in self._people[1:])]

    def _column(self, words: list[Measure], padding: float) -> float:
        """The length of the first word, which one character shares with the words beside it."""
        if not words[0].is_one_character:
            return words[0].length(self._spacing)
        beside = [word.length(self._spacing) for word in words if word.advance <= _LONGEST_MATCHED]
        return max(1 + padding, *beside)

    def _in_line(self, person: NameShape) -> Stretches | None:
        """With its honorific level with the first one, and its given name too if that can be."""
        if not person.solid_name:
            word = self._word_alone(person.honorific)
            return word and (_UNUSED, _UNUSED, _UNUSED, word)
        honorific, given_at = Stretch(self._honorific_at), self._name - self._given
        end = self._honorific_at - _TOUCHING if person.honorific.advance else self.length
        if person.given.advance and person.surname.length() <= self._surname:
            given = self._fitted(person.given, given_at, self._given, end - given_at)
            if given and (given.squeeze == 1 or not person.surname.advance):
                return _UNUSED, self._spread(person.surname, 0, self._surname), given, honorific
        solid = person.solid_name
        if solid * self._least > end:
            return None
        squeeze = min(1, end / solid)
        if person.surname.advance:
            gaps = person.surname.gaps + 1 + person.given.gaps
            spacing = min(max(self._name - solid, 0) / gaps, self._widest)
            given_at = (person.surname.length(spacing) + _SPACE + spacing) * squeeze
            return _UNUSED, Stretch(0, spacing, squeeze), Stretch(given_at, spacing, squeeze), honorific
        if person.whole.advance:
            return self._fitted(person.whole, 0, self._name, end) or _UNUSED, _UNUSED, _UNUSED, honorific
        return _UNUSED, _UNUSED, Stretch(max(self._name - solid, 0), 0, squeeze), honorific

    def _word_alone(self, word: Measure) -> Stretch | None:
        """奥様 and 御家族様 end with the first honorific, and start no higher than its given name if they can."""
        if word.length() * self._least > self._end:
            return None
        if word.length() > self._end:
            return Stretch(0, 0, self._end / word.length())
        below_surname = self._end - (self._name - self._given if self._surname else 0)
        spacing = min(max(below_surname - word.length(), 0) / max(word.gaps, 1), self._spacing)
        return Stretch(self._end - word.length(spacing), spacing)

    def _fitted(self, word: Measure, at: float, column: float, most: float) -> Stretch | None:
        """Over the column, or closed up to fit in `most`."""
        solid = word.length()
        if word.is_one_character and column >= 1:
            return Stretch(at + (column - solid) / 2)
        if solid <= column:
            return self._spread(word, at, column)
        return Stretch(at, 0, min(1, most / solid)) if solid * self._least <= most else None

    def _spread(self, word: Measure, at: float, column: float) -> Stretch:
        return Stretch(at, min((column - word.length()) / word.gaps, self._widest) if word.gaps else 0)

    @property
    def _widest(self) -> float:
        """As if one character were left out."""
        return 1 + 2 * self._spacing


def _solid(person: NameShape, room: float) -> Stretches:
    squeeze = min(1, room / person.solid)
    given_at = person.solid_name - person.given.length()
    head, honorific_at = Stretch(0, 0, squeeze), person.solid - person.honorific.length()
    return head, head, Stretch(given_at * squeeze, 0, squeeze), Stretch(honorific_at * squeeze, 0, squeeze)
