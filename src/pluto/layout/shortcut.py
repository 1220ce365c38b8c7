"""The fast path for the usual row: one name, and an address with no character that needs thought.

It decides nothing itself. Its codes come from the speller and its pens from the recipient's layout.
"""

from dataclasses import dataclass
from functools import lru_cache, partial

from pluto.fonts import EM, Chain
from pluto.layout.fit import Slot
from pluto.layout.lines import Codebook, Line, Span, hang, hang_together
from pluto.layout.names import Measure, Person
from pluto.layout.piece import Addressee, Pen, Run
from pluto.layout.plan import Plan, Role
from pluto.layout.recipient import LONGEST, Recipient, Shape
from pluto.layout.spelling import NEEDS_CONTEXT, NUMBER_SIGNS, Speller

_CACHED = 16384
_BLANK = "_"


@dataclass(slots=True)
class _Pens:
    line1: Pen
    line2: Pen
    name: Pen
    after_surname: str
    after_given: str  # the honorific, with its gap
    smallest: float
    plan: Plan
    title: Pen


class Shortcut:
    def __init__(self, chain: Chain, speller: Speller, recipient: Recipient) -> None:
        self._recipient, self._speller = recipient, speller
        self._vertical = recipient.track.vertical
        book = partial(Codebook, chain, self._vertical)
        # Latin names are not spread, so they are left to the general path.
        self._names = book(lambda character: "" if character.isascii() else speller.alone(character, "name"))
        self._lots = book(partial(speller.alone, kind="lot"))
        self._buildings = book(partial(speller.alone, kind="building"))
        self._spelt = book(str)
        self._pens = lru_cache(_CACHED)(self._find_pens)
        self._name = lru_cache(_CACHED)(self._find_name)

    def set(self, to: Addressee, runs: list[Run]) -> tuple[float, Plan] | None:
        """Adds the recipient's runs and returns the smallest size and the plan, or leaves the row alone."""
        line1, line2, lot_start = to.line1, to.line2, to.lot_start
        if to.joint or not 0 < lot_start <= len(line1) or line1[lot_start - 1] in NUMBER_SIGNS:
            return None
        place, lot = line1[:lot_start], line1[lot_start:]
        surname, _, given = to.name.partition(" ")
        # One call for three words is faster than three, and every character gives four hex digits.
        words = f"{place}{surname}{given}"
        codes = words.translate(self._names.codes)
        if not codes.isascii() and not (codes := self._names.encode(words) or ""):
            return None
        lots = self._lots
        lot_codes = lot.translate(lots.codes)
        if not lot_codes.isascii() and not (lot_codes := lots.encode(lot) or ""):
            lot, lots = self._speller.spell(lot[:LONGEST], "lot"), self._spelt
            if not (lot_codes := lots.encode(lot) or "") or len(line1) > LONGEST:
                return None
        second, second_advance, joins = "", 0, False
        if line2:
            second, second_advance, joins = self._building(line2)
            if not second:
                return None
        if self._vertical:
            first_advance = (lot_start + len(lot)) * EM
        elif self._names.advance(surname + given) == (len(surname) + len(given)) * EM:
            first_advance = self._recipient.coarse(self._names.advance(place) + lots.advance(lot))
        else:
            return None

        unit_runs = None
        if to.company or to.department or to.title:
            units = self._with_units(to, (first_advance, second_advance, joins, len(surname), len(given)))
            if units is None:
                return None
            pens, smallest, unit_runs = units
        elif found := self._pens(
            first_advance, second_advance, joins, len(surname), len(given), to.honorific
        ):
            pens, smallest = found, found.smallest
        else:
            return None
        name_start = 4 * lot_start
        given_start = name_start + 4 * len(surname)
        runs.append((pens.line1, codes[:name_start] + lot_codes))
        if second:
            runs.append((pens.line2, second))
        if unit_runs:
            runs += unit_runs
        name = f"{codes[name_start:given_start]}{pens.after_surname}{codes[given_start:]}{pens.after_given}"
        runs.append((pens.name, name))
        return smallest, pens.plan

    def _building(self, text: str) -> tuple[str, int, bool]:
        """The codes, the advance and whether it may join line 1. No codes leaves it to the general path."""
        book = self._buildings
        codes: str | None
        if NEEDS_CONTEXT.search(text) or not (
            (codes := text.translate(book.codes)).isascii() or (codes := book.encode(text))
        ):
            if len(text) > LONGEST:
                return "", 0, False
            text, book = self._speller.spell(text, "building"), self._spelt
            codes = book.encode(text)
        if not codes or text[-1] in "方付":  # 様方, 気付
            return "", 0, False
        advance = len(text) * EM if self._vertical else self._recipient.coarse(book.advance(text))
        return codes, advance, text[0] not in NUMBER_SIGNS

    def _with_units(
        self, to: Addressee, lengths: tuple[int, int, bool, int, int]
    ) -> tuple[_Pens, float, list[Run]] | None:
        """The units are fitted apart, since the other lines depend only on which of them there are."""
        recipient = self._recipient
        if len(to.company) + len(to.department) + len(to.title) > LONGEST:
            return None
        rows, title = recipient.collector.units(to.company, to.department, to.title)
        pens = self._pens(*lengths, to.honorific, tuple([row.role for row in rows]), title.advance)
        if pens is None or title.findings:
            return None
        runs: list[Run] = []
        smallest = pens.smallest
        fitted = recipient.fitted(pens.plan.slots[-1 - len(rows) : -1], recipient.shape(rows))
        for row, pen in zip(rows, fitted, strict=True):
            if pen is None or row.line.findings:
                return None
            runs += hang(row.line, pen)
            smallest = min(smallest, pen.apparent_size)
        if title.spans:
            runs += hang(title, pens.title)
        return pens, smallest, runs

    def _find_pens(
        self,
        first: int,
        second: int,
        joins: bool,
        surname: int,
        given: int,
        honorific: str,
        units: tuple[Role, ...] = (),
        title: int = 0,
    ) -> _Pens | None:
        lines: Shape = (("line1", first), ("line2", second)) if second else (("line1", first),)
        address = self._recipient.address(lines + tuple([(role, 0) for role in units]), 1, joins)
        if not (address and all(address.pens) and surname):
            return None
        name = self._name(address.plan.slots[-1], surname, given, honorific, title)
        if name is None:
            return None
        title_pen, name_pen, gap, closing = name
        rows = [pen for pen in address.pens if pen]
        smallest = min([pen.apparent_size for pen in (*rows, name_pen, title_pen if title else name_pen)])
        return _Pens(rows[0], rows[len(lines) - 1], name_pen, gap, closing, smallest, address.plan, title_pen)

    def _find_name(
        self, slot: Slot, surname: int, given: int, honorific: str, title: int
    ) -> tuple[Pen, Pen, str, str] | None:
        """Sets a blank name of this shape: the title's pen, the name's, and the codes after its two parts."""
        codes = self._names.encode(honorific)
        if not codes:
            return None
        none, first, second = Line(), _blank(surname), _blank(given)
        advance = self._names.advance(honorific)
        closing = Line((Span(codes, advance),), advance, len(honorific) - 1)
        words = (none, first, second, closing) if given else (first, none, none, closing)
        person = Person(*[Measure(word.advance, word.gaps) for word in words])
        pens = self._recipient.names((slot,), (person,), title, False)
        if pens is None:
            return None
        ((pen, run),) = hang_together(
            [each for each in zip(words, pens.people[0], strict=True) if each[0].spans]
        )
        gap, _, rest = run.lstrip(_BLANK).rpartition(_BLANK)
        return pens.title, pen, gap.rstrip(_BLANK), rest


def _blank(count: int) -> Line:
    return Line((Span(_BLANK * 4 * count, count * EM),), count * EM, count - 1)
