"""One case on 確認: what was found beside what is suggested, or two duplicates side by side."""

from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from typing import Any

from nicegui import ui

from pluto.book import Entry
from pluto.book.columns import ADDRESS, BETWEEN_PEOPLE
from pluto.book.history import greeting_year
from pluto.book.review import MOURNING, Case
from pluto.findings import Level, catalogue
from pluto.mail.lists.fields import NAME_FIELDS
from pluto.studio.review.difference import difference, pointed_out
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, text
from pluto.studio.widgets.controls import Kind

Settle = Callable[[Callable[[], object]], Awaitable[None]]  # makes a change, and moves on to the next case


def is_pair(code: str) -> bool:
    """Whether the finding is about two people who both print."""
    return code in ("duplicate", "duplicate_in_part", "duplicate_perhaps", "duplicate_household")


def accept_word(case: Case) -> str:
    if case.has_repair:
        return "review.write" if case.is_applied else "review.take"
    return "review.seen" if case.finding.level != Level.WARNING else "review.as_it_is"


class CaseView:
    def __init__(self, session: Session, case: Case, settle: Settle, edit: Callable[[int], Any]) -> None:
        self._session, self._book, self._say = session, session.book, session.say
        self._case, self._settle, self._edit = case, settle, edit
        self._columns = session.book.settings.columns
        with box("case").props("tabindex=0 role=group") as self.element:
            self.element.props["aria-label"] = self._who(case.entry)
            if case.other and is_pair(case.finding.code):
                self._pair(case.other, case.entry)
            else:
                self._single()

    def _single(self) -> None:
        case, say, review = self._case, self._say, self._book.review
        entry, finding = case.entry, case.finding
        with box("line"):
            text(self._who(entry), "who clipped")
            text(say("review.number", number=entry.id), "soft small")
            box("grow")
            if finding.code == MOURNING:
                year = greeting_year(date.today())
                self._button(
                    say("review.mourning", year=year),
                    partial(review.mark_mourning, [entry.id], year),
                    "enter",
                    "primary",
                )
                self._button(say(accept_word(case)), partial(review.accept, finding.code, [entry.id]), "w")
            elif case.can_accept:
                self._button(
                    say(accept_word(case)),
                    partial(review.accept, finding.code, [entry.id]),
                    "enter",
                    "primary",
                )
            edit = button(
                say("review.edit"), partial(self._edit, entry.id), "plain" if case.can_accept else "primary"
            )
            edit.props["data-key"] = "e" if case.can_accept else "enter"
            if case.can_vouch:
                self._button(say("review.vouch"), partial(review.vouch, [entry.id]), "w")
            if finding.level >= Level.WARNING:
                self._button(
                    say("review.leave_out"),
                    partial(self._book.people.set_off, [entry.id], True),
                    "x",
                    "quiet",
                )
        with box("sides"):
            self._sides()

    def _sides(self) -> None:
        case, say, finding = self._case, self._say, self._case.finding
        place = self._place(case.entry.cells)
        is_about_place = case.has_repair or catalogue()[finding.code].topic == "address"
        found = place if is_about_place or not finding.found else finding.found
        if case.other:
            found = say(
                "review.other",
                number=case.other.id,
                who=self._who(case.other),
                place=self._place(case.other.cells),
            )
        suggested = (
            self._place(case.corrected) if case.has_repair else "" if is_about_place else finding.suggested
        )
        with box("side"), box("stack"):
            text(say("review.in_book"), "subheading")
            if suggested:
                difference(found or say("people.blank"), suggested, "gone")
            else:
                pointed_out(
                    found or say("people.blank"), finding.found if len(finding.found) < len(found) / 2 else ""
                )
            if found != place:
                text(place, "soft small")
        with box("side"), box("stack"):
            with box("line"):
                applied = suggested and case.is_applied
                text(
                    say(
                        "review.printed_as"
                        if applied
                        else "review.suggestion"
                        if suggested
                        else "review.for_now"
                    ),
                    "subheading",
                )
                if suggested:
                    text(
                        say("review.applied" if applied else "review.not_applied"),
                        "standing" if applied else "standing look",
                    )
            if suggested:
                difference(suggested, found, "marked")
            else:
                text(
                    say("review.prints_unchanged" if self._prints() else "review.stays_held"),
                    "soft",
                )
            if is_about_place and finding.level >= Level.WARNING:
                self._candidates()

    def _prints(self) -> bool:
        person = self._case.entry.id
        return self._book.search.listed([person])[person].status == "printed"

    def _candidates(self) -> None:
        case = self._case
        places = [
            one
            for one in case.repaired.candidates
            if not (case.has_repair and one.postal_code == case.finding.suggested)
        ]
        if places:
            with box("line wrap candidates").style("margin-top: 4px; gap: 4px 8px"):
                text(self._say("review.or_else" if case.has_repair else "review.candidates"), "subheading")
                for number, place in enumerate(places, 1):
                    self._button(
                        str(place), partial(self._book.review.choose, case.entry, place), str(number)
                    )

    def _pair(self, first: Entry, second: Entry) -> None:
        say, review, code = self._say, self._book.review, self._case.finding.code
        can_join = bool(review.newcomers(first, second))
        with box("sides"):
            for key, own, other in (("1", first, second), ("2", second, first)):
                with box("side"), box("stack"):
                    with box("line"):
                        text(say("review.number", number=own.id), "subheading grow")
                        button(say("review.edit"), partial(self._edit, own.id), "inline")
                    for describe in (self._names, self._place):
                        difference(describe(own.cells), describe(other.cells), "marked")
                    text(self._columns.text(own.cells, "group", "", between=" / ")[:120], "soft small")
                    with box("line").style("margin-top: auto; padding-top: 4px"):
                        self._button(say("review.keep_this"), partial(review.merge, own, other), key)
        with box("line"):
            box("grow")
            if can_join:
                self._button(say("review.join"), partial(review.merge, first, second, as_joint=True), "j")
            self._button(say("review.keep_both"), partial(review.accept, code, [second.id]), "b")

    def _button(self, words: str, change: Callable[[], object], key: str, kind: Kind = "plain") -> ui.button:
        return button(words, partial(self._settle, change), kind).props(f"data-key={key}")

    def _who(self, entry: Entry) -> str:
        return self._names(entry.cells) or self._say("people.nameless")

    def _names(self, cells: list[str]) -> str:
        columns = self._columns
        name = columns.text(cells, *NAME_FIELDS[1:]) or columns.text(cells, "name")
        people = BETWEEN_PEOPLE.join(
            filter(None, (name, columns.text(cells, "joint", between=BETWEEN_PEOPLE)))
        )
        return " ".join(filter(None, (columns.text(cells, "company", "department"), people)))

    def _place(self, cells: list[str]) -> str:
        code = self._columns.text(cells, "postal_code", between="-")
        return f"{code and '〒' + code.lstrip('〒')} {self._columns.text(cells, *ADDRESS)}".strip()
