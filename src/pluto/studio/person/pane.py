"""A person's form beside their card, with what the engine has to say about it."""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

from nicegui import ui

from pluto.book import Entry
from pluto.findings import Finding, Level
from pluto.mail.row import Status
from pluto.studio.person.form import Form
from pluto.studio.session import Session
from pluto.studio.widgets import CardView, box, button, checkbox, text
from pluto.studio.wording import headline

BETWEEN_CARDS = 0.06  # seconds; keystrokes that come sooner are each saved, and drawn together


class PersonPane:
    """`on_edit` hears of every saved change. Without `on_delete` there is no button for it."""

    def __init__(
        self, session: Session, on_edit: Callable[[int], Any], on_delete: Callable[[int], Any] | None = None
    ) -> None:
        self._session, self._book, self._on_edit, self._on_delete = session, session.book, on_edit, on_delete
        self._form: Form | None = None
        self._drawn_at, self._is_due = 0.0, False
        with box("person") as self._root:
            self._fields = box("form stack scrolls saves")
            with box("card-pane desk"):
                self._card = CardView(session.say("person.card"))
                self._verdict = box("verdict stack scrolls").props("aria-live=polite")

    @property
    def person(self) -> int | None:
        return self._form.entry.id if self._form else None

    def show(self, person: int | None) -> None:
        entry, form = self._book.people.get(person) if person else None, self._form
        if entry and form and (form.entry.id, form.columns) == (entry.id, self._book.settings.columns):
            form.fill(entry)
            self._off.value = entry.off
        else:
            self._form = None
            with self._fields.clear():
                if entry:
                    self._build(entry)
            self._fields.visible = entry is not None
        self._session.client.run_javascript("markSaved(null)")
        self._draw()

    def focus(self) -> None:
        if self._form:
            self._form.focus()

    def _build(self, entry: Entry) -> None:
        say, on_delete = self._session.say, self._on_delete
        self._form = Form(self._session, entry, self._saved)
        with box("line").style("margin-top: 6px"):
            self._off = checkbox(say("person.off"), entry.off, self._switch).classes("grow")
            if on_delete:
                button(say("person.delete"), lambda: on_delete(entry.id), "quiet", "o_delete")

    def _saved(self) -> None:
        if monotonic() - self._drawn_at > BETWEEN_CARDS:
            self._draw()
        elif not self._is_due:
            self._is_due = True
            with self._root:
                ui.timer(BETWEEN_CARDS, self._catch_up, once=True)
        if self._form:
            self._off.value = self._form.entry.off
            self._on_edit(self._form.entry.id)

    def _catch_up(self) -> None:
        if self._is_due:
            self._draw()

    def _switch(self, off: bool) -> None:
        if self._form and off != self._form.entry.off:
            self._apply(partial(self._book.people.set_off, [self._form.entry.id], off))

    def _apply(self, change: Callable[[], object]) -> None:
        if form := self._form:
            with self._session.saving():
                change()
            self.show(form.entry.id)
            self._on_edit(form.entry.id)

    def _draw(self) -> None:
        self._is_due = False
        self._show_card_and_verdict()
        self._drawn_at = monotonic()

    def _show_card_and_verdict(self) -> None:
        session, say, tools = self._session, self._session.say, self._book.checks.tools()
        self._verdict.clear()
        if self._form is None or not any(self._form.entry.cells):
            self._card.show(tools.engine, None, say("person.type_here") if self._form else "")
            return
        entry = self._form.entry
        row = tools.engine.check(entry, self._book.designs.adjustment(tools.design, entry.id))
        # A row that is held for its cells still has a card, which shows the user what they are typing.
        is_whole = row.status == Status.PRINTED or all(one.level < Level.ERROR for one in row.piece.findings)
        self._card.show(
            tools.engine, row.piece if is_whole else None, "" if is_whole else say("person.no_card")
        )
        listed = self._book.search.listed([entry.id]).get(entry.id)
        findings = [one for one in self._book.review.findings_of(entry.id) if one.level >= Level.NOTICE]
        with self._verdict:
            if tools.fault:
                text(say("person.design_fault", cause=session.explain(tools.fault)), "note warns")
            if listed and listed.status not in ("printed", "held"):
                text(say(f"person.is_{listed.status}"), "calm")
            elif any(one.code == "address_as_written" for one in row.findings):
                with box("line calm"):
                    text(say("person.as_written"))
                    button(
                        say("person.check_again"),
                        partial(self._apply, partial(self._book.review.vouch, [entry.id], False)),
                        "inline",
                    )
            elif not findings:
                text(say("person.fine"), "calm")
            for finding in findings if listed and listed.status in ("printed", "held") else ():
                self._finding(entry, finding, alone=len(findings) == 1)

    def _finding(self, entry: Entry, finding: Finding, *, alone: bool) -> None:
        session, say, review = self._session, self._session.say, self._book.review
        kind = {Level.ERROR: "held", Level.WARNING: "look"}.get(finding.level, "tidied")
        title, advice = headline(finding, session.lang)
        case = next(iter(review.cases(finding.code, [entry.id])), None)
        with box("line"):
            text(say(f"people.grid_{kind}"), f"standing {kind}")
            with box("grow"):
                text(title).props["title"] = advice
                if case and case.has_repair:
                    with box("line wrap").style("gap: 0 8px"):
                        how = "person.applied" if case.is_applied else "person.suggested"
                        text(say(how, text=finding.suggested), "soft small")
                        button(
                            say("person.accept"),
                            partial(self._apply, partial(review.accept, finding.code, [entry.id])),
                            "inline",
                        )
                elif alone:
                    text(advice, "soft small")
