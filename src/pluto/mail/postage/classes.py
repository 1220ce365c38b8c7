"""Finds the class that a piece goes as, and its price, from its paper, weight and thickness."""

from typing import NamedTuple

from pluto.findings import UsageError, phrase
from pluto.layout.paper.stock import Paper, bundled_papers, load_paper
from pluto.mail.postage.options import MailClass, PostageOptions
from pluto.mail.postage.rates import Rates, step_for
from pluto.mail.postage.wording import Notes

YUMAIL_MARK = "ゆうメール"
_LETTERS: tuple[MailClass, ...] = ("teikei", "kikakunai", "kikakugai")
_LEAST = (90, 140)
# The largest short side, long side and thickness of each class, in mm. A 往復はがき is measured folded.
_MOST: dict[MailClass, tuple[float, float, float]] = {
    "postcard": (107, 154, 1),
    "reply_card": (107, 154, 1),
    "teikei": (120, 235, 10),
    "kikakunai": (250, 340, 30),
    "yumail": (250, 340, 30),
    "kikakugai": (600, 600, 600),
}
_MOST_GIRTH = 900  # the three sides together


class Tariff(NamedTuple):
    """A piece's class and its price without any discount. `issued` cards are Japan Post's own."""

    mail_class: MailClass
    grams: float  # the top of its weight step
    price: int
    issued: bool
    insert: bool  # Pluto prints what goes behind a window, and not the face


def tariff_of(options: PostageOptions, rates: Rates, notes: Notes) -> Tariff:
    """The cheapest class that takes the piece. Raises `UsageError` if none does."""
    paper = load_paper(options.paper)
    sides, thickness = _sides(paper), options.thickness or 0
    wanted = options.mail_class or ("yumail" if YUMAIL_MARK in options.marks else None)
    candidates = (wanted,) if wanted else _candidates(options, paper, sides, notes)
    for name in candidates:
        prices = rates.prices.get(name)
        if not _takes(name, sides, thickness):
            continue
        if prices is None:
            raise UsageError("rates_class_missing", name=name)
        if not (step := step_for(prices.steps, options.weight or 0)):
            continue
        if name not in ("postcard", "reply_card"):
            _note_the_unknown(options, name, step[0], notes)
            if candidates[0] in ("postcard", "reply_card"):
                notes.add("assumption", "card_as_letter")
        if prices.unconfirmed:
            notes.add("assumption", "price_unconfirmed")
        return Tariff(name, *step, paper == bundled_papers()["nenga"], sides is None and not paper.labels)
    size = "×".join(f"{side:g}" for side in (*(sides or ()), thickness) if side)
    raise UsageError(
        "no_mail_class",
        piece=", ".join(
            filter(None, (size and f"{size} mm", f"{options.weight:g} g" if options.weight else ""))
        ),
        class_ja=phrase(f"postage.class_{candidates[-1]}", "ja"),
        class_en=phrase(f"postage.class_{candidates[-1]}", "en"),
    )


def _sides(paper: Paper) -> tuple[float, float] | None:
    """The short and the long one. None for a label or an insert, which says nothing of its envelope."""
    orientation = paper.orientations[paper.direction]
    if paper.labels or "window" in orientation.boxes:
        return None
    width, height = orientation.size
    width /= 2 if paper.folded else 1
    return min(width, height), max(width, height)


def _candidates(
    options: PostageOptions, paper: Paper, sides: tuple[float, float] | None, notes: Notes
) -> tuple[MailClass, ...]:
    if sides is None:
        notes.add("assumption", "envelope_unknown")
        return _LETTERS
    if not _takes("postcard", sides, 0):
        return _LETTERS
    if options.paper.lower().endswith(".toml"):  # a small envelope has a card's size
        notes.add("assumption", "card_by_size")
    return ("reply_card" if paper.folded else "postcard", *_LETTERS)


def _takes(name: MailClass, sides: tuple[float, float] | None, thickness: float) -> bool:
    measures = (*(sides or _LEAST), thickness)
    large_enough = measures[0] >= _LEAST[0] and measures[1] >= _LEAST[1]
    small_enough = all(one <= most for one, most in zip(measures, _MOST[name], strict=True))
    return large_enough and small_enough and sum(measures) <= _MOST_GIRTH


def _note_the_unknown(options: PostageOptions, name: MailClass, grams: float, notes: Notes) -> None:
    if options.weight is None:
        notes.add("assumption", "weight_unknown", grams=grams)
    if options.thickness is None and name != "kikakugai":
        notes.add("assumption", "thickness_unknown", most=_MOST[name][2])
