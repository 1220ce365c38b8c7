"""The fast path for the usual row: an address, one name, and no character that needs thought.

It decides nothing itself. Its codes come from the speller and its pens from the recipient's layout.
"""

from collections.abc import Callable
from functools import lru_cache, partial

from pluto.fonts import EM, Chain
from pluto.layout.lines import Codebook
from pluto.layout.names import Measure, Person
from pluto.layout.piece import Addressee, Pen, Run
from pluto.layout.plan import Plan, Role
from pluto.layout.recipient import Recipient
from pluto.layout.spelling import NEEDS_CONTEXT, Speller

_Pens = tuple[Pen, Pen, Pen, Pen, Run, float, Plan]
_CACHED = 8192


class Shortcut:
    def __init__(self, chain: Chain, speller: Speller, recipient: Recipient) -> None:
        self._recipient, self._speller = recipient, speller
        self._vertical = vertical = recipient.track.vertical

        def book(spelt: Callable[[str], str]) -> Codebook:
            return Codebook(chain, vertical, spelt)

        # Latin names are not spread, so they are left to the general path.
        self._names = book(lambda character: "" if character.isascii() else speller.alone(character, "name"))
        self._lots = book(partial(speller.alone, kind="lot"))
        self._buildings = book(partial(speller.alone, kind="building"))
        self._spelt = book(str)
        self._pens = lru_cache(_CACHED)(self._find_pens)

    def set(self, to: Addressee, runs: list[Run]) -> tuple[float, Plan] | None:
        """Adds the recipient's runs and returns the smallest size and the plan, or leaves the row alone."""
        _, line1, line2, lot_start, company, department, title, name, honorific, joint, _, _ = to
        if company or department or title or joint or not line1:
            return None
        surname, _, given = name.partition(" ")
        # One call for all three is faster than three, and every character gives four hex digits.
        words = f"{line1[:lot_start]}{surname}{given}"
        codes = words.translate(self._names.codes)
        if not codes.isascii() and not (codes := self._names.encode(words) or ""):
            return None
        lot, lots = line1[lot_start:], self._lots
        lot_codes = lot.translate(lots.codes)
        if not lot_codes.isascii() and not (lot_codes := lots.encode(lot) or ""):
            lot, lots = self._speller.spell(lot, "lot"), self._spelt
            if not (lot_codes := lots.encode(lot) or ""):
                return None
        second, second_advance = "", 0
        if line2:
            buildings = self._buildings
            if line2[-1] in "方付":
                return None
            if NEEDS_CONTEXT.search(line2) or not (second := buildings.encode(line2) or ""):
                line2, buildings = self._speller.spell(line2, "building"), self._spelt
                if not (second := buildings.encode(line2) or ""):
                    return None
            second_advance = buildings.advance(line2)
        if self._vertical:
            first_advance = (lot_start + len(lot)) * EM
        elif self._names.advance(name.replace(" ", "", 1)) == (len(surname) + len(given)) * EM:
            first_advance = self._names.advance(line1[:lot_start]) + lots.advance(lot)
        else:
            return None
        pens = self._pens(first_advance, second_advance, len(surname), len(given), honorific)
        if pens is None or lot_start > len(line1):
            return None
        first_pen, second_pen, surname_pen, given_pen, closing, smallest, plan = pens
        name_start = 4 * lot_start
        given_start = name_start + 4 * len(surname)
        runs.append((first_pen, codes[:name_start] + lot_codes))
        if second:
            runs.append((second_pen, second))
        runs.append((surname_pen, codes[name_start:given_start]))
        if given:
            runs.append((given_pen, codes[given_start:]))
        runs.append(closing)
        return smallest, plan

    def _find_pens(self, first: int, second: int, surname: int, given: int, honorific: str) -> _Pens | None:
        rows: tuple[tuple[Role, int], ...] = (("line1", first), ("line2", second))
        address = self._recipient.address(rows[: 2 if second else 1], 1)
        closing = self._names.encode(honorific)
        if not (address and closing and first and surname):
            return None
        person = _person(surname, given, Measure(self._names.advance(honorific), len(honorific) - 1))
        names = self._recipient.names(address.plan.slots[-1:], (person,), 0, False)
        first_pen, second_pen = address.pens[0], address.pens[-1]
        if not (names and first_pen and second_pen):
            return None
        whole_pen, surname_pen, given_pen, closing_pen = names.people[0]
        smallest = min(first_pen.apparent_size, second_pen.apparent_size, closing_pen.apparent_size)
        opening_pen = surname_pen if given else whole_pen
        return first_pen, second_pen, opening_pen, given_pen, (closing_pen, closing), smallest, address.plan


@lru_cache(256)
def _person(surname: int, given: int, honorific: Measure) -> Person:
    first, second = Measure(surname * EM, surname - 1), Measure(given * EM, given - 1)
    return (
        Person(surname=first, given=second, honorific=honorific)
        if given
        else Person(first, honorific=honorific)
    )
