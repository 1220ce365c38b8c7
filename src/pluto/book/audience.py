"""Who gets a mailing, and why each of the others does not."""

from collections import Counter
from datetime import date, timedelta
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from pluto.book.book import Book
from pluto.book.database import IN_LIST, to_json
from pluto.book.history import greeting_year, token
from pluto.book.keys import Keys
from pluto.book.search import Query
from pluto.mail import Ticket
from pluto.mail.postage import count_pieces, estimate_postage
from pluto.results import Estimate

Who = Literal["all", "ticked", "column", "history"]
Past = Literal["received", "sent", "either", "unanswered"]
Order = Literal["id", "name", "postal_code"]
GREETING_PAPER, GREETING_MARK = "nenga", "年賀"
SEASON = (11, 12)  # the months in which labels and plain cards may be for New Year too
YEAR_HOLDS = timedelta(days=60)


class Audience(Struct, frozen=True):
    """The user's choice. The year follows the calendar, and `greeting` the paper, unless they were just set."""

    who: Who = "all"
    column: int | None = None  # with `value`, for "column"; by default the groups
    value: str | None = None
    past: Past = "received"  # for "history": last year's marks, or this year's mail that has no answer yet
    year: int = 0
    year_set: date = date.min
    greeting: bool = False  # whether this is 年賀, which nobody in mourning gets
    greeting_design: int = 0  # the design for which the user said so
    unsent_only: bool = False
    order: Order = "id"

    def changed(self, **changes: object) -> "Audience":
        return msgspec.structs.replace(self, **changes)


class Selection(NamedTuple):
    """`printed` and `others` add up to `chosen`."""

    year: int
    greeting: bool
    chosen: int
    printed: list[int]
    others: Counter[str]  # by reason: a standing, `mourning`, `sent` or `duplicate`
    to_look: int  # of the printed


def saved_audience(book: Book) -> Audience:
    try:
        return msgspec.convert(book.settings.get("audience", {}), Audience)
    except msgspec.ValidationError:
        return Audience()


def select_audience(book: Book, audience: Audience, today: date) -> Selection:
    """The checks must be fresh."""
    design, greeting, year = book.designs.current(), audience.greeting, audience.year
    if audience.greeting_design != design.id:
        greeting = _is_for_new_year(design.keys)
    if today - audience.year_set > YEAR_HOLDS:
        year = greeting_year(today) if greeting or _is_for_new_year(design.keys) else today.year
    is_open = audience.who == "column" and audience.value is None
    chosen = [] if is_open else book.search.ids(_query(book, audience, year))
    reasons = dict(book.database.rows("SELECT id, status FROM checks WHERE status != 'printed'"))
    for mark, applies in (("sent", audience.unsent_only), ("mourning", greeting)):
        sql = "SELECT id FROM history WHERE instr(marks, ?)"
        reasons |= dict.fromkeys(book.database.column(sql, f"{year:04}:{mark}") if applies else (), mark)
    options = book.tickets.options()
    if options.get("dedupe"):
        rest = [person for person in chosen if person not in reasons]
        decisions = book.checks.decisions(rest, options.get("dedupe_by", "person"))
        reasons |= {person: "duplicate" for person, decision in decisions.items() if decision.left_out}
    printed = [person for person in chosen if person not in reasons]
    sql = f"SELECT count(DISTINCT person) FROM findings WHERE level >= 2 AND NOT seen AND person {IN_LIST}"
    others = Counter(reasons[person] for person in chosen if person in reasons)
    return Selection(year, greeting, len(chosen), printed, others, book.database.value(sql, to_json(printed)))


def mourners_in(book: Book, selection: Selection, today: date) -> int:
    """How many people in mourning would get what may be this season's New Year card."""
    if not (selection.greeting or today.month in SEASON or _is_for_new_year(book.designs.current().keys)):
        return 0
    sql = "SELECT id FROM history WHERE instr(marks, ?)"
    mourners = set(book.database.column(sql, token(greeting_year(today), "mourning")))
    return len(mourners.intersection(selection.printed))


def _is_for_new_year(design: Keys) -> bool:
    return design.get("paper") == GREETING_PAPER or GREETING_MARK in (design.get("marks") or ())


def estimate_for(book: Book, ticket: Ticket, selection: Selection) -> Estimate:
    """Raises a `Problem` if the options allow none."""
    sql = f"SELECT postal_code, barcoded FROM checks WHERE id {IN_LIST}"
    pieces = [
        (code, bool(barcoded)) for code, barcoded in book.database.rows(sql, to_json(selection.printed))
    ]
    return estimate_postage(ticket, count_pieces(ticket, pieces))


def _query(book: Book, audience: Audience, year: int) -> Query:
    query = Query(order=audience.order)
    if audience.who == "ticked":
        return query._replace(show="ticked")
    if audience.who == "column":
        column = book.settings.columns.having("group")[0] if audience.column is None else audience.column
        return query._replace(column=column, value=audience.value or "")
    if audience.who == "history" and audience.past == "unanswered":
        return query._replace(marks=(token(year, "received"),), without_marks=(token(year, "sent"),))
    if audience.who == "history":
        sent, received = token(year - 1, "sent"), token(year - 1, "received")
        return query._replace(
            marks={"sent": (sent,), "received": (received,)}.get(audience.past, (sent, received))
        )
    return query
