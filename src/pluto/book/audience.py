"""Who gets a mailing, and why each of the others does not."""

from collections import Counter
from datetime import date
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from pluto.book.book import Book
from pluto.book.database import IN_LIST, to_json
from pluto.book.history import greeting_year, token
from pluto.book.search import Query

Who = Literal["all", "ticked", "column", "history"]
Past = Literal["received", "sent", "either", "unanswered"]
GREETING_PAPER = "nenga"


class Audience(Struct, frozen=True):
    """The user's choice. What is None follows the calendar and the paper."""

    who: Who = "all"
    column: int | None = None  # with `value`, for "column"; by default the groups
    value: str = ""
    past: Past = "received"  # for "history": last year's marks, or this year's mail that has no answer yet
    year: int | None = None
    greeting: bool | None = None  # whether this is 年賀, which nobody in mourning gets
    unsent_only: bool = False
    order: Literal["id", "name", "postal_code"] = "id"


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
    on_greeting_paper = book.designs.current().keys.get("paper") == GREETING_PAPER
    greeting = on_greeting_paper if audience.greeting is None else audience.greeting
    year = audience.year or (greeting_year(today) if greeting else today.year)
    chosen = book.search.ids(_query(book, audience, year))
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


def _query(book: Book, audience: Audience, year: int) -> Query:
    query = Query(order=audience.order)
    if audience.who == "ticked":
        return query._replace(show="ticked")
    if audience.who == "column":
        column = book.settings.columns.having("group")[0] if audience.column is None else audience.column
        return query._replace(column=column, value=audience.value)
    if audience.who == "history" and audience.past == "unanswered":
        return query._replace(marks=(token(year, "received"),), without_marks=(token(year, "sent"),))
    if audience.who == "history":
        sent, received = token(year - 1, "sent"), token(year - 1, "received")
        return query._replace(
            marks={"sent": (sent,), "received": (received,)}.get(audience.past, (sent, received))
        )
    return query
